"""Shadow tests on TestDesign's science and reading problems, and live on a large blueprint."""
import json
import random
import statistics

from bench.delivery import time_sessions
from bench.harness import Bench
from bench.simulation import yardstick
from engine.selection.blueprint_checker import delivered, published
from itembank.exam.exams import questions, write_rows

# TestDesign 1.7.0's examinees per CPU-second, with or without a cap, and the yardstick's W1 rate on
# the machine that measured them.
TESTDESIGN = {"science": 6.0, "reading": 1.1}
THEIR_YARDSTICK = 6700


def published_problem(bench: Bench, name: str, people: int, scale: float) -> None:
    arguments, checker = published(bench.shared("blueprints").parent, name)
    command = ["simulate", *arguments, "--threads", 1, "--format", "json"]
    peer, people = TESTDESIGN[name] * scale, people // (10 if bench.quick else 1)

    free = bench.tailor(*command, "--examinees", people, repeats=1)
    bench.figure(f"{name}, {people:,} examinees: RMSE {json.loads(free.output)['rmse']:.3f}",
                 people / free.cpu, "people/s", "TestDesign", peer, at_least=1000)
    people = 1000 if bench.quick else 10000
    capped = bench.tailor(*command, "--examinees", people, "--max-exposure", 0.25, "--out", name,
                          repeats=1)
    bench.figure(f"{name}, {people:,} under a cap of 0.25, deriving its gates", people / capped.cpu,
                 "people/s", "TestDesign", peer, at_least=150)
    derived = bench.tailor(*command, "--examinees", people // 5, "--design",
                           f"{name}/simulated.ini", repeats=1)
    bench.figure(f"{name}, {people // 5:,} with those gates at hand", people // 5 / derived.cpu,
                 "people/s", "TestDesign", peer, at_least=150)
    bench.figure(f"{name}, capped tests that break a row",
                 sum(bool(checker.broken(test)) for test in delivered(bench.folder / name)),
                 "tests", at_most=0)
    bench.figure(f"{name}, memory", max(free.megabytes, capped.megabytes), "MB", at_most=512)


def large_blueprint(passages: bool) -> list[tuple[object, ...]]:
    """Two hundred rows for a test of 60 items."""
    rows: list[tuple[object, ...]] = [("Number", "Item", "", 60, 60),
                                      ("Sum", "Item", "minutes", 95, 105),
                                      ("Average", "Item", "words", 45, 55)]
    if passages:
        rows += [("Number", "Stimulus", "", 6, 6), ("Number", "Item", "Per Stimulus", 3, 5)]
    rows += [("Number", "Item", f"strand == {n}", 9, 11) for n in range(6)]
    rows += [("Number", "Item", f"format == {n}", 5, 9) for n in range(8)]
    rows += [("Number", "Item", f"objective == {n}", n % 2, 2) for n in range(60)]
    rows += [("Number", "Item", f"strand == {n // 3} & depth == {n % 3}", 2, 5) for n in range(18)]
    rows += [("Number", "Item", f"format == {n // 3} & depth == {n % 3}", 1, 4) for n in range(24)]
    return rows + [("Enemy", "Item", f"topic == {n}", "", "") for n in range(200 - len(rows))]


def live(bench: Bench, passages: bool) -> None:
    draw, bank = random.Random(3), questions(10000)
    for number, row in enumerate(bank):
        objective = draw.randrange(60)
        row.update(objective=objective, strand=objective // 10, format=draw.randrange(8),
                   depth=draw.randrange(3), topic=draw.randrange(100), words=draw.randint(10, 120),
                   minutes=round(draw.uniform(0.5, 3), 2),
                   passage=f"P{number // 10}" if passages and number < 3000 else "")
    headings = ("TYPE", "WHAT", "CONDITION", "LB", "UB")
    write_rows(bench.folder / "rules.csv",
               [{"CONSTRAINT_ID": f"C{number}", **dict(zip(headings, row))}
                for number, row in enumerate(large_blueprint(passages), 1)])
    exam = bench.folder / f"large{passages:d}.db"
    bench.tailor("bank", "import", exam, write_rows(bench.folder / "bank.csv", bank), "--blueprint",
                 "rules.csv", "--estimator", "eap", repeats=1)
    firsts, nexts = time_sessions(exam, bank, "examinee")
    name = "10,000 items, 200 rows" + ", 300 passages" * passages
    waits = [wait.cpu for wait in nexts]
    bench.figure(f"{name}: first question", statistics.median(wait.cpu for wait in firsts), "ms")
    bench.figure(f"{name}: next question, median", statistics.median(waits), "ms")
    bench.figure(f"{name}: next question, 99th percentile",
                 statistics.quantiles(waits, n=100)[98], "ms", at_most=50)


def run(bench: Bench) -> None:
    for passages in False, True:
        live(bench, passages)
    rate = yardstick(bench, bench.shared("workloads/bank-3pl-1000.csv"), "ml")
    bench.note(f"The yardstick runs W1 at {rate:,.0f} people/s, which scales TestDesign's rates.")
    for name, people in ("science", 100000), ("reading", 20000):
        published_problem(bench, name, people, rate / THEIR_YARDSTICK)
