"""Banks, and a host program for `take --ui json`."""
import contextlib
import csv
import json
import math
import random
import sqlite3
import subprocess

from support.program import PROGRAM, environment

EXAM = "exam.db"
B3 = [(1.2, -1), (0.8, 0), (1.5, 1)]


def question(name, a, b, key=1, **more):
    """A multiple-choice question whose right option reads "right"."""
    options = {f"option{n}": "right" if n == key else f"wrong {n}" for n in range(1, 5)}
    return {"id": name, "a": a, "b": b, "text": f"Text of {name}.", **options, "key": key, **more}


def questions(count=60, seed=1):
    draw = random.Random(seed)
    return [question(f"q{n}", round(draw.uniform(0.8, 2.2), 3), round(draw.gauss(0, 1.2), 3),
                     draw.randint(1, 4)) for n in range(1, count + 1)]


def three_questions():
    return [question(f"q{n}", a, b) for n, (a, b) in enumerate(B3, 1)]


def write_rows(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({key: None for row in rows for key in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def store(tailor, rows, *options):
    """Imports the rows into the exam file, and returns the report."""
    return tailor.json("bank", "import", EXAM, write_rows("bank.csv", rows), *options)


def fixed(length):
    return "--se", 0, "--min-items", 0, "--max-items", length, "--estimator", "eap"


def sql(statement, *values, path=EXAM):
    with contextlib.closing(sqlite3.connect(path, timeout=60)) as database, database:
        return database.execute(statement, values).fetchall()


def turn_back_clock(seconds):
    """Makes every session this much older."""
    sql("UPDATE sessions SET started_at = started_at - ?", seconds * 1000)
    sql("UPDATE answers SET shown_at = shown_at - ?1, answered_at = answered_at - ?1",
        seconds * 1000)


def pick(event, right):
    options = event["options"]
    return {"choice": options.index("right" if right else min(set(options) - {"right"})) + 1}


def knows(examinee, item):
    """An examinee with an ability of their own, who always answers an item the same way."""
    theta = random.Random(examinee).gauss(0, 1)
    chance = 1 / (1 + math.exp(-item["a"] * (theta - item["b"])))
    return random.Random(f"{examinee}/{item['id']}").random() < chance


def answering(examinee, rows):
    items = {row["id"]: row for row in rows}
    return lambda event: pick(event, knows(examinee, items[event["id"]]))


def write_answers(people, rows):
    return write_rows("answers.csv", [
        {"id": name, **{row["id"]: int(knows(name, row)) for row in rows}} for name in people])


class Host:
    """One `take --ui json` process. Leaving the block kills it."""

    def __init__(self, examinee, *options, exam=EXAM, **how):
        command = [PROGRAM, "take", exam, "--examinee", examinee, "--ui", "json", *options]
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, bufsize=0, env=environment(), **how)
        self.output = open(self.process.stdout.fileno(), "rb", closefd=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for stream in self.process.stdin, self.process.stdout, self.process.stderr:
            stream.close()

    def read(self):
        """The next event; None once the process has gone."""
        line = self.output.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    def send(self, reply):
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(reply).encode() + b"\n")

    def reply(self, reply):
        self.send(reply)
        return self.read()

    def end(self):
        """The exit status and the error message."""
        self.process.stdin.close()
        errors = self.process.stderr.read().decode()
        assert "Sanitizer" not in errors and "runtime error:" not in errors, errors
        return self.process.wait(), errors

    def finish(self, event, answer):
        """Answers from this event on. Returns the item events and the result."""
        asked = []
        while event and event["event"] == "item":
            asked.append(event)
            event = self.reply(answer(event))
        assert self.end() == (0, "")
        assert event["event"] == "result", event
        return asked, event


def sit(examinee, answer, *options, exam=EXAM):
    with Host(examinee, *options, exam=exam) as host:
        return host.finish(host.read(), answer)


def ids(events):
    return [event["id"] for event in events]


def always(right):
    return lambda event: pick(event, right)


def steps(tailor, examinee, *options):
    return tailor.json("results", EXAM, "--examinee", examinee, *options)["steps"]
