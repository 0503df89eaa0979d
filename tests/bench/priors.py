"""What a small pilot costs: calibrate by default, then test with that bank against the truth."""
import json
from statistics import fmean

from support.program import PROGRAM

from .harness import Bench

ITEMS = {"2pl": 200, "3pl": 200, "grm": 160}
# The true banks take turns. The priors are normal, so none of these is what they assume.
SLOPES = ["lognormal:0.2,0.3", "uniform:0.5,2.5", "lognormal:0.4,0.4", "normal:1.5,0.35"]
LEAST_COVERAGE = {100: 92.5, 300: 93.5}
TEST = ["--estimator", "eap", "--min-items", 20, "--max-items", 20]


def simulate(bench: Bench, program: object, bank: str) -> dict:
    return json.loads(bench.time(program, "simulate", bank, "--true-bank", "true.csv", *TEST,
                                 "--examinees", 2000, "--format", "json").output)


def flawless(bench: Bench) -> dict:
    """Tests with the true items on the scale that the pilot's people set, which no calibration
    that leaves the scale to them can beat."""
    bench.tailor("bank", "link", "true.csv", "bank.csv", "--out", "linked.csv", repeats=1)
    return simulate(bench, PROGRAM, "linked.csv")


def trial(bench: Bench, program: object, model: str) -> dict:
    """Calibrates pilot.csv, and simulates 20-item tests with the bank that comes out."""
    categories = ["--categories", 5] if model == "grm" else []
    fit = bench.time(program, "calibrate", "pilot.csv", "--model", model, *categories,
                     "--out", "bank.csv", "--format", "json")
    items = json.loads(fit.output)["items"]
    return {**simulate(bench, program, "bank.csv"),
            "withheld": sum(item["status"] != "estimated" for item in items)}


def honesty(bench: Bench, released: object, model: str, people: int) -> None:
    ours, theirs, best = [], [], []
    for seed in range(1, 5 if bench.quick else 13):
        bench.tailor("bank", "generate", "--model", model, "--items", ITEMS[model], "--seed", seed,
                     "--slope", SLOPES[seed % len(SLOPES)], "--out", "true.csv", repeats=1)
        bench.tailor("pilot", "true.csv", "--examinees", people, "--seed", seed,
                     "--out", "pilot.csv", repeats=1)
        ours.append(trial(bench, PROGRAM, model))
        if released:
            best.append(flawless(bench))
            theirs.append(trial(bench, released, model))

    def mean(trials: list[dict], key: str) -> float:
        return fmean(one[key] for one in trials)

    name = f"{model.upper()}, {people} people"
    bench.figure(f"{name}: coverage", 100 * mean(ours, "coverage"), "%",
                 at_least=LEAST_COVERAGE[people], at_most=97)
    bench.figure(f"{name}: items withheld", mean(ours, "withheld"), "items")
    if not theirs:
        return
    bench.figure(f"{name}: coverage, last release", 100 * mean(theirs, "coverage"), "%")
    bench.figure(f"{name}: items withheld, last release", mean(theirs, "withheld"), "items")
    bench.figure(f"{name}: RMSE below the last release's",
                 100 * (1 - mean(ours, "rmse") / mean(theirs, "rmse")), "%",
                 at_least=8 if people == 100 and model != "grm" else None)
    bench.figure(f"{name}: the same for the true items on the pilot's scale",
                 100 * (1 - mean(best, "rmse") / mean(theirs, "rmse")), "%")


def cost(bench: Bench, model: str, items: int, people: int, each: int) -> None:
    bench.tailor("bank", "generate", "--model", model, "--items", items, "--out", "true.csv",
                 repeats=1)
    bench.tailor("pilot", "true.csv", "--examinees", people, "--items", each, "--out", "pilot.csv",
                 repeats=1)
    learned, weak = (bench.tailor("calibrate", "pilot.csv", "--model", model, "--prior", prior,
                                  "--threads", 1, "--force").cpu for prior in ("learned", "weak"))
    bench.figure(f"Time against --prior weak: {model.upper()}, {people:,} people, {each} of "
                 f"{items} items", learned / weak, "times", at_most=3)


def run(bench: Bench) -> None:
    released = bench.peer("TAILOR_RELEASED")
    for model in ITEMS:
        cost(bench, model, ITEMS[model], 100, ITEMS[model])
        cost(bench, model, 40, 5000, 40)
        cost(bench, model, 1000, 2000, 30)
    for model in ITEMS:
        for people in LEAST_COVERAGE:
            honesty(bench, released, model, people)
