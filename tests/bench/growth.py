"""Every command, model, estimator and format: small, at the usual size, and at ten times that."""
import shlex
from dataclasses import dataclass
from pathlib import Path

from support.program import PROGRAM

from .data import write_answers
from .harness import Bench

HEADER = ("Job", "Usual size", "A tenth, s", "Usual, s", "Ten times, s", "Growth", "Peak MB")
# Ten times the work may take this many times as long before it counts as a miss, once it is long
# enough to time.
MOST_GROWTH = 20
SHORTEST = 0.1

MODELS = ["1pl", "2pl", "3pl", "4pl", "grm", "gpcm"]
ESTIMATORS = ["ml", "map", "eap", "wle"]
FORMATS = ["text", "csv", "json", "html"]
CRITERIA = ["nearest", "likelihood-information", "posterior-information", "kl", "posterior-kl",
            "variance", "random"]
EXPOSURES = ["randomesque", "progressive", "stratified", "sympson-hetter", "eligibility",
             "priced"]
RULES = ["--se 0 --min-gain 0.005", "--se 0 --theta-change 0.02", "--cut 0 --classify interval",
         "--cut 0 --classify sprt", "--cut 0 --classify glr", "--balance a=0.4,b=0.3,c=0.2,d=0.1"]


@dataclass
class Job:
    """In the line, N is the size, and @KIND:MODEL:COUNT an input that Inputs makes."""
    line: str
    usual: int
    unit: str


class Inputs:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    def bank(self, path: Path, model: str, items: int) -> None:
        name, _, traits = model.partition("x")
        self.bench.tailor("bank", "generate", "--model", name, "--dimensions", traits or 1,
                          "--items", items, "--areas", "a,b,c,d", "--seed", 77, "--out", path,
                          repeats=1)

    def answers(self, path: Path, model: str, people: int) -> None:
        write_answers(self.find(f"@bank:{model}:30"), people, path, seed=77)

    def abilities(self, path: Path, model: str, people: int) -> None:
        path.symlink_to(self.find(f"@answers:{model}:{people}").with_suffix(".theta"))

    def exam(self, path: Path, _: str, sessions: int) -> None:
        self.bench.tailor("demo", "--save", "demo.csv", repeats=1)
        self.bench.tailor("bank", "import", path, "demo.csv", "--max-items", 15, repeats=1)
        self.bench.time("bash", "-c", f"""for n in $(seq {sessions}); do
            shuf -r -n 15 -e '{{"choice":'{{1,2,3}}'}}' | "$0" take "$1" --examinee p$n --ui json
            done >/dev/null""", PROGRAM, path)

    def find(self, name: str) -> Path:
        kind, model, count = name[1:].split(":")
        path = self.bench.folder / f"{kind}-{model}-{count}.csv"
        if not path.exists():
            getattr(self, kind)(path, model, int(count))
        return path

    def words(self, line: str, size: int) -> list[object]:
        words = shlex.split(line.replace("N", str(size)))
        return [self.find(word) if word.startswith("@") else word for word in words]


def score_jobs() -> list[Job]:
    def job(model: str, options: str) -> Job:
        return Job(f"score @bank:{model}:30 @answers:{model}:N {options}", 20000, "people")

    return [*(job(model, f"--estimator {name}") for model in MODELS for name in ESTIMATORS),
            *(job("3pl", f"--format {name}") for name in FORMATS),
            *(Job(job("2plx3", f"--estimator {name}").line, 2000, "people")
              for name in ESTIMATORS[:3]),
            Job(job("3pl", "--explain").line, 500, "people")]


def simulate_jobs() -> list[Job]:
    def job(model: str, options: str, usual: int = 10000) -> Job:
        return Job(f"simulate @bank:{model}:500 --examinees N {options}", usual, "examinees")

    return [*(job(model, f"--estimator {name}") for model in MODELS for name in ESTIMATORS),
            *(job("3pl", f"--select {name}", 2000) for name in CRITERIA),
            *(job("3pl", f"--exposure {name}") for name in EXPOSURES),
            *(job("3pl", rule) for rule in RULES),
            *(job("3pl", f"--format {name}") for name in FORMATS[1:]),
            job("3pl", "--out report"), job("2plx3", "--estimator map", 500),
            job("2plx3", "--estimator eap", 100),
            Job("simulate @bank:3pl:N", 2000, "items"),
            Job("simulate @bank:3pl:3000 --se 0 --examinees 1000 --max-items N", 50, "per test"),
            Job("simulate @bank:3pl:30 --responses @answers:3pl:N", 10000, "people"),
            Job("tune @bank:3pl:500 --target-rmse 0.33 --examinees N", 10000, "examinees")]


def calibrate_jobs() -> list[Job]:
    def job(model: str, options: str, usual: int = 5000) -> Job:
        name = model.partition("x")[0]
        return Job(f"calibrate @answers:{model}:N --model {name} --force {options}",
                   usual, "people")

    return [*(job(model, "") for model in MODELS),
            *(job("2pl", options) for options in (
                "--link probit", "--method jml", "--fit", "--report report.html",
                "--method conditional --abilities @abilities:2pl:N")),
            job("3pl", "--method gibbs", 1000), job("grmx3", "--dimensions 3", 2000),
            Job("study sampling --sittings N", 10000, "sittings"),
            Job("study invariance --tests N", 500, "tests"),
            Job("study recovery --lengths 20 --replications 3 --sizes N", 2000, "people")]


def bank_jobs() -> list[Job]:
    lines = ["generate --items N", "check @bank:3pl:N", "import new-N.db @bank:3pl:N",
             "export @bank:3pl:N --as mirt", "link @bank:3pl:N @bank:3pl:N",
             *(f"show @bank:3pl:N --format {name}" for name in FORMATS)]
    return [Job(f"bank {line}", 2000, "items") for line in lines]


def exam_jobs() -> list[Job]:
    lines = ["results {}", "results {} --answers", "verify {}", "rescore {} --dry-run",
             "watch {} --format json", "exam backup {} copy-N.db"]
    return [Job(line.format("@exam:demo:N"), 50, "sessions") for line in lines]


def title_of(job: Job) -> str:
    """The line with each input shown as its model."""
    words = [word.split(":")[1].upper() if word.startswith("@") else word
             for word in job.line.split()]
    return f"`{' '.join(dict.fromkeys(words))}`"


def run(bench: Bench) -> None:
    inputs = Inputs(bench)
    bench.note("CPU seconds of the whole process on one thread. Response files have 30 items, and "
               "simulated banks 500; X3 marks three traits. Growth is from usual to ten times.")
    for job in score_jobs() + simulate_jobs() + calibrate_jobs() + bank_jobs() + exam_jobs():
        sizes = [job.usual // 10, job.usual, job.usual * (1 if bench.quick else 10)]
        timings = {size: bench.tailor(*inputs.words(job.line, size), repeats=1)
                   for size in set(sizes)}
        small, usual, large = (timings[size].cpu for size in sizes)
        missed = large > SHORTEST and large > MOST_GROWTH * usual
        bench.missed += missed
        bench.row(HEADER, title_of(job), f"{job.usual:,} {job.unit}",
                  *(f"{seconds:.3f}" for seconds in (small, usual, large)),
                  f"{large / usual:.1f}×{', **missed**' if missed else ''}",
                  round(timings[sizes[2]].megabytes))
