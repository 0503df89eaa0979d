"""tailor exam import and tailor report, whole process, for a cohort and one ten times as large."""
import contextlib
import csv
import shutil
import sqlite3

import numpy as np

from .harness import Bench, Timing

ITEMS, LENGTH = 300, 30


def write_bank(bench: Bench) -> tuple[np.ndarray, np.ndarray]:
    draw = np.random.default_rng(1)
    slopes, difficulties = draw.uniform(0.8, 2, ITEMS), draw.normal(size=ITEMS)
    with open(bench.folder / "bank.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow("id a b area text option1 option2 option3 option4 key".split())
        writer.writerows([f"q{n}", slopes[n], difficulties[n], f"topic {n % 5}", f"Question {n}?",
                          "one", "two", "three", "four", 1] for n in range(ITEMS))
    return slopes, difficulties


def write_answers(bench: Bench, people: int) -> None:
    slopes, difficulties = write_bank(bench)
    draw = np.random.default_rng(2)
    with open(bench.folder / "answers.csv", "w") as file:
        file.write("id,item,response\n")
        for person, theta in enumerate(draw.normal(size=people)):
            items = draw.choice(ITEMS, LENGTH, replace=False)
            right = draw.logistic(size=LENGTH) < slopes[items] * (theta - difficulties[items])
            options = np.where(right, 0, draw.integers(1, 4, LENGTH))
            file.writelines(f"p{person},q{item},{'ABCD'[option]}\n"
                            for item, option in zip(items.tolist(), options.tolist()))


def time_cohort(bench: Bench, people: int) -> Timing:
    exam = bench.folder / f"{people}.db"
    write_answers(bench, people)
    bench.tailor("bank", "import", exam, "bank.csv", "--se", 0, "--max-items", LENGTH,
                 "--estimator", "eap", "--score-cut", "45,55", repeats=1)
    imported = bench.tailor("exam", "import", exam, "answers.csv", "--answers", "raw", repeats=1)
    bench.figure(f"Import {people:,} sessions of {LENGTH} answers", imported.cpu, "s")
    with contextlib.closing(sqlite3.connect(exam)) as database, database:
        database.execute("INSERT INTO roster (examinee, full_name, group_name, pin_hash)"
                         " SELECT id, 'Name ' || id, 'group ' || (id % 4), '' FROM examinees")
    timing = bench.tailor("report", exam, "--out", "reports", "--threads", 1, repeats=1)
    shutil.rmtree(bench.folder / "reports")
    exam.unlink()
    return timing


def run(bench: Bench) -> None:
    people = 10000
    small = time_cohort(bench, people)
    bench.figure(f"Reports for {people:,} examinees", small.cpu, "s", at_most=5)
    bench.figure("Their peak memory", small.megabytes, "MB", at_most=256)
    if bench.quick:
        return
    large = time_cohort(bench, 10 * people)
    bench.figure("Time for ten times as many", large.cpu / small.cpu, "times", at_most=12)
    bench.figure("Memory for ten times as many", large.megabytes / small.megabytes, "times",
                 at_most=12)
