"""People who sit an exam together, live and simulated."""
import contextlib
import csv
import math
import random
from collections import Counter

from itembank.exam.exams import EXAM, Host, pick, write_rows


def able_people(bank, count, prefix="p"):
    """Per name and item, whether someone from normal:1.5,0.5 gets it right."""
    draw = random.Random(prefix)
    abilities = {f"{prefix}{n}": draw.gauss(1.5, 0.5) for n in range(count)}
    return {name: {item["id"]: int(draw.random() * (1 + math.exp(item["a"] * (item["b"] - theta)))
                                   < 1) for item in bank} for name, theta in abilities.items()}


def sit_together(people, *options, in_turn=True):
    """All begin before any answers. They then answer in turn, or each to the end."""
    with contextlib.ExitStack() as stack:
        hosts, events = {}, {}
        for name in people:
            hosts[name] = stack.enter_context(Host(name, *options))
            events[name] = hosts[name].read()
        tests = {name: [] for name in people}
        while working := [name for name in people if events[name]["event"] == "item"]:
            for name in working if in_turn else working[:1]:
                event = events[name]
                tests[name].append(event["id"])
                events[name] = hosts[name].reply(pick(event, people[name].get(event["id"])))
        assert all(host.end() == (0, "") for host in hosts.values())
    return list(tests.values())


def highest_count(tests):
    return max(Counter(item for test in tests for item in test).values())


def replayed(tailor, people, *options):
    write_rows("answers.csv", [{"id": name, **answers} for name, answers in people.items()])
    tailor("simulate", EXAM, "--responses", "answers.csv", *options, "--out", "run")
    with open("run/examinees.csv") as file:
        return [row["items"].split() for row in csv.DictReader(file)]
