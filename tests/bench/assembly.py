"""tailor assemble on TestDesign's problems, and a simulated panel beside mstR's recorded rate."""
import json

from engine.selection.blueprint_checker import published

from .harness import Bench
from .simulation import yardstick

# Examinees a second on a 1-3-3 panel of 10-item modules, where the yardstick's W1 rate was 6,700.
MSTR_RATE, MSTR_YARDSTICK = 71, 6700


def assemble(bench: Bench, name: str, *arguments: object, seconds: float = 0) -> dict[str, float]:
    timing = bench.tailor("assemble", *arguments, "--format", "json", repeats=1)
    result: dict[str, float] = json.loads(timing.output)
    if "distance" in result:
        outcome = f"{result['distance']:.3f} from the target"
    else:
        share = result["gap"] / result["information"]
        outcome = f"{result['information']:.4f}, " + (f"gap {share:.2%}" if share else "optimal")
    bench.figure(f"{name}: {outcome}", timing.cpu, "s", at_most=seconds or None)
    return result


def panel(bench: Bench) -> None:
    bank = bench.shared("workloads/bank-3pl-1000.csv")
    assemble(bench, "1,000 items, a 1-3-3 panel", bank, "--max-items", 30, "--stages", "1,3,3",
             "--save", "panel.ini")
    mstr = MSTR_RATE * yardstick(bench, bank, "ml") / MSTR_YARDSTICK
    people = 100000 if bench.quick else 1000000
    for estimator in ("eap", "ml"):
        one, two = (bench.tailor("simulate", bank, "--design", "panel.ini", "--examinees", people,
                                 "--estimator", estimator, "--threads", threads, "--format", "csv",
                                 repeats=3 if threads == 1 else 1) for threads in (1, 2))
        if one.output != two.output:
            raise RuntimeError("the number of threads changed a panel's results")
        bench.figure(f"Simulating that panel by {estimator.upper()}", people / one.cpu, "people/s",
                     "mstR, scaled", mstr, at_least=2000)
    bench.figure("Simulating that panel: memory", two.megabytes, "MB", at_most=512)


def run(bench: Bench) -> None:
    shared = bench.shared("blueprints").parent
    science, reading = (published(shared, name)[0] for name in ("science", "reading"))
    for name, problem, optimum in (("Science", science, 44.9133), ("Reading", reading, 32.4287)):
        if abs(assemble(bench, f"{name}, one form", *problem)["information"] - optimum) > 5e-5:
            raise RuntimeError(f"{name} misses the published optimum of {optimum}")
    for at, target in (("-1,0,1", "8,10,8"), ("-2,-1,0,1,2", "3,7,10,7.5,3.5")):
        result = assemble(bench, f"Science, five forms for {target}", *science, "--forms", 5,
                          "--at", at, "--information", target, "--tolerance", 0.1, seconds=10)
        if not result["met"] or result["overlap"]:
            raise RuntimeError("five science forms miss their target")
    assemble(bench, "Science, five forms", *science, "--forms", 5)
    assemble(bench, "Science, a 1-3-3 panel", *science, "--stages", "1,3,3")
    if not bench.quick:
        assemble(bench, "Reading, a 1-3-3 panel", *reading, "--stages", "1,3,3")
        assemble(bench, "10,000 items, ten forms of 40",
                 bench.shared("workloads/bank-3pl-10000.csv"), "--max-items", 40, "--forms", 10)
    panel(bench)
