"""Reading: each layout of responses, and large banks, timed as whole commands."""
import random
import sys
from pathlib import Path

import openpyxl

from bench.harness import PEERS, Bench

HEADER = ("Input", "Answers or items", "CPU seconds", "Nanoseconds each", "Peak MB")
PATTERNS = 1000
SCORING = ("--estimator", "map", "--threads", 1, "--format", "csv")


def item_ids(count: int, total: int) -> list[str]:
    return [f"I{number:0{len(str(total))}}" for number in range(1, count + 1)]


def write_wide(path: Path, people: int, ids: list[str], given: int, blank: str) -> None:
    draw = random.Random(1)
    rows = []
    for _ in range(PATTERNS):
        cells = [blank] * len(ids)
        for column in draw.sample(range(len(ids)), given):
            cells[column] = draw.choice("01")
        rows.append(",".join(cells))
    with path.open("w") as out:
        print("id", *ids, sep=",", file=out)
        out.writelines(f"p{person},{rows[person % PATTERNS]}\n" for person in range(people))


def write_long(path: Path, people: int, ids: list[str], given: int) -> None:
    draw = random.Random(1)
    tails = [["", *(f",{item},{draw.choice('01')}\n" for item in draw.sample(ids, given))]
             for _ in range(PATTERNS)]
    with path.open("w") as out:
        out.write("id,item,resp\n")
        out.writelines(f"p{person}".join(tails[person % PATTERNS]) for person in range(people))


def time_score(bench: Bench, name: str, count: int) -> None:
    timing = bench.tailor("score", "bank.csv", "answers.csv", *SCORING)
    bench.row(HEADER, name, count, timing.cpu, 1e9 * timing.cpu / count, timing.megabytes)


def time_workbook(bench: Bench) -> None:
    draw = random.Random(1)
    # Not write_only: that omits the size of the sheet, and openpyxl would read it twice.
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["id", *item_ids(59, 2000)])
    for person in range(20_000):
        sheet.append([f"p{person}", *draw.choices((0, 1), k=59)])
    book.save(bench.folder / "answers.xlsx")
    ours = bench.tailor("score", "bank.csv", "answers.xlsx", *SCORING)
    peer = bench.time(sys.executable, PEERS / "read_workbook.py", "answers.xlsx")
    seconds, cells = peer.output.split()
    assert int(cells) == 20_001 * 60 and ours.output.count("\n") == 20_001
    bench.figure("A workbook of 20,000 × 60, scored too", ours.cpu, "s", "openpyxl",
                 float(seconds), at_least=5)


def compare_with_release(bench: Bench) -> None:
    released = bench.peer("TAILOR_RELEASED")
    if not released:
        return
    answers = bench.folder / "answers.csv"
    for layout in ("wide", "long"):
        if layout == "wide":
            write_wide(answers, 200_000, item_ids(50, 2000), 50, "")
        else:
            write_long(answers, 200_000, item_ids(2000, 2000), 30)
        command = ("score", "bank.csv", answers, *SCORING)
        # In turns, so that a change in the machine's load falls on both.
        ours, theirs = zip(*((bench.tailor(*command, repeats=1).cpu,
                              bench.time(released, *command).cpu) for _ in range(9)))
        bench.figure(f"CSV of 200,000 people, {layout}", min(ours), "s", "the last release",
                     min(theirs), at_least=1)


def run(bench: Bench) -> None:
    answers = bench.folder / "answers.csv"
    bench.tailor("bank", "generate", "--items", 2000, "--model", "2pl", "--out", "bank.csv")
    time_workbook(bench)
    compare_with_release(bench)
    bench.note("`tailor score`, reading included.")
    ids = item_ids(2000, 2000)
    for people in (10_000, 100_000) if bench.quick else (100_000, 1_000_000):
        for name, columns, given, blank in (("wide, 50 items", 50, 50, ""),
                                            ("wide, 30 of 50 items, with NA", 50, 30, "NA"),
                                            ("wide, 30 of 2,000 items", 2000, 30, "")):
            write_wide(answers, people, ids[:columns], given, blank)
            time_score(bench, f"{people:,} people, {name}", people * given)
        write_long(answers, people, ids, 30)
        time_score(bench, f"{people:,} people, long, 30 of 2,000 items", people * 30)
    for items in (1000, 10_000, 100_000):
        bench.tailor("bank", "generate", "--items", items, "--out", "bank.csv", repeats=1)
        write_wide(answers, 1, item_ids(5, items), 5, "")
        time_score(bench, "a 3PL bank and one person", items)
