"""tailor score, whole process, against mirt's fscores, which is timed without its reading."""
import numpy as np

from .data import write_answers
from .harness import PEERS, Bench

# mirt optimises person by person, so its rate for these is taken on fewer people.
PEER_PEOPLE = {"eap": 200000, "ml": 5000, "map": 5000, "wle": 2000}


def compare_with_mirt(bench: Bench, rscript: str, estimator: str) -> tuple[float, float]:
    """mirt's people per second, and the median distance between its estimates and Tailor's."""
    people = PEER_PEOPLE[estimator] // (10 if bench.quick else 1)
    answers = write_answers(bench.folder / "bank.csv", people, bench.folder / "fewer.csv")
    seconds = float(bench.time(rscript, PEERS / "fscores.R", "bank.csv", answers,
                               estimator.upper(), "mirt.csv").output)
    bench.tailor("score", "bank.csv", answers, "--estimator", estimator, "--out", "ours.csv")
    theirs, ours = (np.genfromtxt(bench.folder / name, float, delimiter=",", skip_header=1)[:, at]
                    for name, at in (("mirt.csv", 0), ("ours.csv", 1)))
    return people / seconds, float(np.nanmedian(abs(theirs - ours)))


def run(bench: Bench) -> None:
    people = 20000 if bench.quick else 200000
    bench.tailor("bank", "generate", "--items", 50, "--model", "3pl", "--out", "bank.csv")
    answers = write_answers(bench.folder / "bank.csv", people, bench.folder / "answers.csv")
    rscript = bench.peer("RSCRIPT_MIRT")
    distances = []
    for estimator in PEER_PEOPLE:
        timing = bench.tailor("score", "bank.csv", answers, "--estimator", estimator,
                              "--format", "csv", "--threads", 1)
        rate = None
        if rscript:
            rate, distance = compare_with_mirt(bench, rscript, estimator)
            distances.append(f"{estimator.upper()} {distance:.0e}")
        bench.figure(f"{estimator.upper()}, {people:,} people × 50 3PL items", people / timing.cpu,
                     "people/s", "mirt fscores", rate, at_least=5)
    bench.figure("Peak memory", timing.megabytes, "MB")
    if distances:
        bench.note("mirt's rates for ML, MAP and WLE are taken on 2,000 to 5,000 people. "
                   f"Median distance from its estimates: {', '.join(distances)}.")
