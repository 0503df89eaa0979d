"""Reading: each layout of responses, and large banks, timed as whole commands."""
import random
from pathlib import Path

from bench.harness import Bench

HEADER = ("Input", "Answers or items", "CPU seconds", "Nanoseconds each", "Peak MB")
PATTERNS = 1000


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
    timing = bench.tailor("score", "bank.csv", "answers.csv", "--estimator", "map", "--threads", 1,
                          "--format", "csv")
    bench.row(HEADER, name, count, timing.cpu, 1e9 * timing.cpu / count, timing.megabytes)


def run(bench: Bench) -> None:
    bench.note("`tailor score`, reading included.")
    answers = bench.folder / "answers.csv"
    bench.tailor("bank", "generate", "--items", 2000, "--model", "2pl", "--out", "bank.csv")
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
