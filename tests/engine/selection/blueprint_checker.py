"""Counts tests against a constraint table, sharing nothing with the engine."""
import csv
import re
from collections import Counter
from pathlib import Path


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def typed(row):
    def value(text):
        try:
            return float(text)
        except ValueError:
            return text
    return {name.upper(): value(text) for name, text in row.items()}


def matching(condition, table):
    """The keys of the rows that meet a condition in R, which is close enough to Python."""
    code = re.sub(r"%in% c\((.*?)\)", r"in [\1]", condition).replace("&", " and ")
    compiled = compile(code.replace("|", " or "), "condition", "eval")
    return {key for key, row in table.items() if eval(compiled, {}, row)}


class Checker:
    def __init__(self, rules, items, passages=()):
        self.items = {row["ID"]: row for row in map(typed, items)}
        self.passages = {row["STID"]: row for row in map(typed, passages)}
        self.rules = [(rule["CONSTRAINT_ID"], self.compile(rule))
                      for rule in rules if rule.get("ONOFF") != "OFF"]

    def passages_of(self, test):
        return [self.items[item]["STID"] for item in test if self.items[item].get("STID")]

    def compile(self, rule):
        kind, condition = rule["TYPE"], rule["CONDITION"]
        of_items = rule["WHAT"] == "Item"
        table = self.items if of_items else self.passages
        low, high = float(rule["LB"] or "-inf"), float(rule["UB"] or "inf")

        def chosen(test):
            return test if of_items else list(dict.fromkeys(self.passages_of(test)))

        def column(test):
            return [table[key][condition] for key in chosen(test)]

        if kind == "Order":
            return lambda test: column(test) == sorted(column(test))
        if kind == "Sum":
            return lambda test: low - 1e-9 <= sum(column(test)) <= high + 1e-9
        if condition == "Per Stimulus":
            return lambda test: all(low <= count <= high
                                    for count in Counter(self.passages_of(test)).values())
        if condition.isidentifier():
            values = {row[condition] for row in table.values()}
            return lambda test: all(low <= column(test).count(value) <= high for value in values)
        matches = matching(condition or "True", table)
        allowed = {"Include": [len(matches)], "Exclude": [0], "Enemy": [0, 1],
                   "AllOrNone": [0, len(matches)]}.get(kind)
        if allowed:
            return lambda test: len(matches.intersection(chosen(test))) in allowed
        return lambda test: low <= len(matches.intersection(chosen(test))) <= high

    def broken(self, test):
        """What the test breaks: the ids of rows, an item given twice, or a passage reopened."""
        broken = [name for name, holds in self.rules if not holds(test)]
        units = [self.items[item].get("STID") or item for item in test]
        runs = [unit for unit, before in zip(units, [None, *units]) if unit != before]
        if len(set(test)) < len(test):
            broken.append("repeat")
        return broken + ["reopened"] * (len(set(runs)) < len(runs))


def published(shared: Path, name: str):
    """The command's arguments and the checker for TestDesign's science or reading problem."""
    folder, size = shared / "blueprints", {"science": 1000, "reading": 303}[name]
    rules = folder / f"constraints_{name}_{size}.csv"
    tables = ([shared / "samples" / "testdesign_itemattrib_science_1000.csv"] if name == "science"
              else [folder / "itemattrib_reading_303.csv", folder / "stimattrib_reading_303.csv"])
    arguments = [shared / "samples" / f"testdesign_itempool_{name}_{size}.csv",
                 "--blueprint", rules,
                 *(word for table in tables for word in ("--attributes", table)),
                 "--estimator", "eap"]
    return arguments, Checker(read(rules), *map(read, tables))


def delivered(folder):
    """Each examinee's items, from the folder that simulate wrote."""
    return [row["items"].split() for row in read(Path(folder) / "examinees.csv")]
