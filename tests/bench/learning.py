"""Starting without parameters: how good the scores become, and what learning them costs."""
import json
import math
import random
import sqlite3
from contextlib import closing
from statistics import fmean

from support.program import PROGRAM

from .harness import Bench

TRIAL = PROGRAM.parent / "tests" / "learning_trial"
TARGETS = {60: (0.87, 90), 300: (0.91, 93)}


def trials(bench: Bench, *conditions: object) -> dict[int, dict[str, float]]:
    """Means over the banks, by the number of people so far."""
    rows = [json.loads(line) for seed in range(1, 3 if bench.quick else 11)
            for line in bench.time(TRIAL, seed, max(TARGETS), *conditions).output.splitlines()]
    return {people: {key: fmean(row[key] for row in rows if row["people"] == people)
                     for key in rows[0]} for people in TARGETS}


def accuracy(bench: Bench) -> None:
    for people, mean in trials(bench, 0.6).items():
        name = f"{people} people"
        bench.figure(f"{name}: correlation with the truth", mean["correlation"], "",
                     at_least=TARGETS[people][0])
        bench.figure(f"{name}: coverage", 100 * mean["coverage"], "%", at_least=TARGETS[people][1])
        bench.figure(f"{name}: correlation under the true parameters", mean["true_parameters"], "")
        bench.figure(f"{name}: sound questions called faulty", mean["false_alarms"], "of 120")
    others: dict[str, list[float]] = {"useless ratings": [0], "rating scales": [0, 5],
                                      "a wide, steep bank": [0.9, 2, 0, 1.5]}
    for name, conditions in others.items():
        for people, mean in trials(bench, *conditions).items():
            bench.figure(f"{people} people, {name}: correlation of a fixed form",
                         mean["fixed_form"], "")
            bench.figure(f"{people} people, {name}: correlation", mean["correlation"], "",
                         at_least=mean["fixed_form"])
            bench.figure(f"{people} people, {name}: coverage", 100 * mean["coverage"], "%")
    for people, mean in trials(bench, 0.6, 2, 5).items():
        bench.figure(f"{people} people: wrong keys found", mean["faults_found"], "of 5")


def copy_rows(database: sqlite3.Connection, table: str, count: int, **changes: str) -> None:
    """Copies the table's rows for n = 2 to count, with these columns changed."""
    columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    database.execute(
        "WITH RECURSIVE each(n) AS (VALUES (2) UNION ALL SELECT n + 1 FROM each WHERE n < ?) "
        f"INSERT INTO {table} SELECT {', '.join(changes.get(name, name) for name in columns)} "
        f"FROM each, {table}", (count,))


def cost(bench: Bench, sessions: int) -> None:
    """One real session is copied, and each copy gets answers of its own."""
    draw = random.Random(1)
    items = [(draw.lognormvariate(0.2, 0.3), draw.gauss(0, 1.2)) for _ in range(120)]
    (bench.folder / "sheet.csv").write_text("Question,A,B,C,D,Correct answer\n" + "".join(
        f"Question {n}?,w,x,y,z,A\n" for n in range(len(items))))
    bench.tailor("bank", "import", "exam.db", "sheet.csv", repeats=1)
    bench.tailor("take", "exam.db", "--examinee", "first", "--ui", "json", repeats=1,
                 input=b'{"choice": 1}\n' * 25)
    answers = []
    for session in range(2, sessions + 1):
        theta = draw.gauss(0, 1)
        for position, item in enumerate(draw.sample(range(len(items)), 25), 1):
            a, b = items[item]
            right = draw.random() < 0.2 + 0.8 / (1 + math.exp(-a * (theta - b)))
            answers.append((session, position, item + 1, 1 if right else draw.randint(2, 4), right))
    with closing(sqlite3.connect(bench.folder / "exam.db")) as database, database:
        copy_rows(database, "examinees", sessions, id="n", name="'p' || n", folded="'p' || n")
        copy_rows(database, "sessions", sessions, id="n", examinee="n")
        copy_rows(database, "scores", sessions, session="n")
        copy_rows(database, "trait_scores", sessions, session="n")
        database.executemany(
            "INSERT INTO answers (session, position, version, code, shown_at, answered_at, choice,"
            " category) VALUES (?, ?, ?, 'answered', 0, 0, ?, ?)", answers)
    timing = bench.tailor("exam", "learn", "exam.db", "--format", "json", repeats=1)
    assert json.loads(timing.output)["changed"] == sessions
    bench.figure(f"exam learn on {sessions:,} sessions", timing.cpu, "s", at_most=5)


def run(bench: Bench) -> None:
    accuracy(bench)
    cost(bench, 1000 if bench.quick else 10_000)
