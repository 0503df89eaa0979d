"""The item review: each statistic beside the fastest of mirt, TAM and R, and what it all costs."""
import numpy as np

from bench.harness import PEERS, Bench
from engine.calibration.pilots import curve, write_answers, write_bank
from support.program import PROGRAM

TIMER = PROGRAM.parent / "tests" / "review_timer"
NAMES = {"classical": "Proportions, item-rest correlations and alpha", "options": "Options",
         "s_x2": "S-X²", "q3": "Q3", "m2": "M2", "mantel_haenszel": "Mantel–Haenszel"}
CASES = [("2pl", 2000, 30), ("2pl", 10000, 50), ("gpcm", 2000, 15)]


def simulate(bench: Bench, model: str, people: int, items: int) -> list[str]:
    """Writes answers.csv, and returns the key's file if it has one."""
    random = np.random.default_rng(people)
    theta = random.normal(size=people)
    a, b = random.uniform(0.8, 1.8, items), random.uniform(-1.5, 1.5, items)
    luck = random.random((people, items))
    if model == "2pl":
        answers = np.where(luck < curve(theta, a, b), 1, random.integers(2, 5, luck.shape))
    else:
        answers = sum(luck < curve(theta, a, b + step) for step in (-1.2, -0.4, 0.4, 1.2))
    write_answers(1.0 * answers, bench.folder / "answers.csv")
    write_bank(bench.folder / "key.csv", a=a, key=[1] * items)
    return ["key.csv"] if model == "2pl" else []


def run(bench: Bench) -> None:
    rscript = bench.peer("RSCRIPT_MIRT") and bench.peer("RSCRIPT_TAM")
    for model, people, items in CASES[:1] if bench.quick else CASES:
        key = simulate(bench, model, people, items)
        bench.note(f"{people:,} people and {items} {model} items, once the model is fitted")
        peers: dict[str, tuple[float, str]] = {}
        lines = bench.time(rscript, PEERS / "review.R", "answers.csv", model).output if rscript \
            else ""
        for statistic, peer, seconds in map(str.split, lines.splitlines()):
            found = (1000 * float(seconds), peer)
            peers[statistic] = min(found, peers.get(statistic, found))
        for statistic, seconds in map(
                str.split, bench.time(TIMER, "answers.csv", model, *key).output.splitlines()):
            peer_time, peer = peers.get(statistic, (None, ""))
            bench.figure(NAMES[statistic], 1000 * float(seconds), "ms", peer, peer_time,
                         at_least=20 if peer else None)
        command = ["calibrate", "answers.csv", "--model", model, *(["--key"] + key if key else [])]
        bench.figure("The whole command", 1000 * bench.tailor(*command).cpu, "ms")
        bench.figure("With --fit", 1000 * bench.tailor(*command, "--fit").cpu, "ms")
