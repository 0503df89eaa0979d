"""tailor assemble against brute force on small banks, and against the published problems."""
import itertools
import math
import random
from pathlib import Path

import pytest

from engine.selection.blueprint_checker import Checker, published
from itembank.exam.exams import write_rows

POINTS = -1, 0, 1


def information(item, theta):
    chance = 1 / (1 + math.exp(-item["a"] * (theta - item["b"])))
    return item["a"] ** 2 * chance * (1 - chance)


def rule(kind, condition="", low="", high="", what="Item"):
    return {"TYPE": kind, "WHAT": what, "CONDITION": condition, "LB": low, "UB": high}


class Problem:
    """A small random bank and blueprint, written to files, with every test that meets it."""

    def __init__(self, seed, size, length, passages=False):
        draw = random.Random(seed)
        self.items = {f"q{n}": {"id": f"q{n}", "a": round(draw.uniform(0.6, 2.2), 3),
                                "b": round(draw.gauss(0, 1), 3)} for n in range(size)}
        attributes = [{"ID": name, "LEVEL": str(draw.randint(1, 3)),
                       "MINUTES": f"{draw.uniform(1, 3):.1f}",
                       **({"STID": f"p{n // 3}"} if passages else {})}
                      for n, name in enumerate(self.items)]
        pair = 'ID %in% c("{}", "{}")'
        rules = [rule("Number", "", length, length), *draw.sample([
            rule("Number", "LEVEL >= 2", 1, length - 1),
            rule("Sum", "MINUTES", 1, 2.1 * length),
            rule("Enemy", pair.format(*draw.sample(list(self.items), 2))),
            rule("AllOrNone", pair.format(*draw.sample(list(self.items), 2))),
            rule("Include", f'ID == "q{draw.randrange(size)}"'),
            rule("Exclude", f'ID == "q{draw.randrange(size)}"')], 3)]
        rules += [rule("Number", "Per Stimulus", 2, 3)] * passages
        rules = [{"CONSTRAINT_ID": f"C{n}", **row} for n, row in enumerate(rules)]
        self.checker = Checker(rules, attributes)
        self.arguments = [write_rows("bank.csv", list(self.items.values())),
                          "--attributes", write_rows("attributes.csv", attributes),
                          "--blueprint", write_rows("rules.csv", rules)]
        self.tests = [frozenset(test) for test in itertools.combinations(self.items, length)
                      if not self.checker.broken(test)]
        self.required = frozenset(self.items).intersection(*self.tests)

    def curve(self, test):
        return [sum(information(self.items[item], theta) for item in test) for theta in POINTS]


def modules_of(result):
    modules = {}
    for row in result["items"]:
        modules.setdefault((row["form"], row.get("module")), []).append(row["item"])
    return modules


def routes_of(result, form=1):
    stages = {}
    for (own, name), items in modules_of(result).items():
        if own == form:
            stages.setdefault(name[0], []).append(items)
    return [sum(route, []) for route in itertools.product(*stages.values())]


@pytest.mark.parametrize("seed", range(16))
def test_one_form_has_the_most_information(tailor, seed):
    problem = Problem(seed, 12, 4 + seed % 2, passages=seed >= 8)
    if not problem.tests:
        assert "no form" in tailor.error("assemble", *problem.arguments)
        return
    result = tailor.json("assemble", *problem.arguments)
    [form] = modules_of(result).values()
    assert set(form) == max(problem.tests, key=lambda test: sum(problem.curve(test)))
    assert not problem.checker.broken(form)
    assert result["information"] == pytest.approx(sum(problem.curve(form)), abs=1e-5)
    assert result["finished"] and result["gap"] == 0
    assert result["required_items"] == len(problem.required)


@pytest.mark.parametrize("seed", range(8))
def test_a_target_is_met_or_approached_as_closely_as_can_be(tailor, seed):
    problem = Problem(seed, 12, 4)
    target = (1.0, 1.5, 1.0)

    def distance(test):
        return max(abs(have - want) for have, want in zip(problem.curve(test), target))

    closest = min(map(distance, problem.tests))
    result = tailor.json("assemble", *problem.arguments, "--information", "1,1.5,1",
                         "--save", "form.ini", status=int(closest > 0.05))
    assert Path("form.ini").exists() == result["met"]
    [form] = modules_of(result).values()
    assert frozenset(form) in problem.tests
    assert result["distance"] == pytest.approx(distance(form), abs=1e-5)
    assert result["met"] == (closest <= 0.05)
    assert distance(form) <= max(closest, 0.05) + 1e-5
    assert result["met"] or "out of reach" in result["warnings"][0]


@pytest.mark.parametrize("seed", range(18))
def test_parallel_forms_are_the_best_within_their_overlap(tailor, seed):
    count, overlap = 2 + seed % 2, seed % 3
    problem = Problem(seed, 9 if count == 3 else 12, 3 if count == 3 else 4, passages=seed >= 12)
    curves = {test: problem.curve(test) for test in problem.tests}

    def allowed(forms):
        return all(len(one & other - problem.required) <= overlap
                   for one, other in itertools.combinations(forms, 2))

    def value(forms):
        return sum(map(min, zip(*(curves[form] for form in forms))))

    values = list(map(value, filter(
        allowed, itertools.combinations_with_replacement(problem.tests, count))))
    command = "assemble", *problem.arguments, "--forms", count, "--overlap", overlap
    if not values:
        assert ("cannot supply" if problem.tests else "no form") in tailor.error(*command)
        return
    result = tailor.json(*command)
    forms = list(map(frozenset, modules_of(result).values()))
    assert len(forms) == count and allowed(forms)
    assert value(forms) == pytest.approx(max(values), abs=1e-4)
    assert result["finished"]


@pytest.mark.parametrize("seed", range(10))
def test_a_panel_is_the_best_whose_every_route_meets_the_blueprint(tailor, seed):
    problem = Problem(seed, 12 if seed >= 7 else 9, 4, passages=seed >= 7)
    tests, values = set(problem.tests), []
    pairs = list(map(frozenset, itertools.combinations(problem.items, 2)))
    for first in pairs:
        seconds = [pair for pair in pairs if first | pair in tests]
        for easy, hard in itertools.permutations(seconds, 2):
            units = [{problem.checker.items[item].get("STID", item) for item in module}
                     for module in (first, easy, hard)]
            if sum(map(len, units)) == len(set.union(*units)):
                values.append(problem.curve(first | easy)[0] + problem.curve(first | hard)[2])
    command = "assemble", *problem.arguments, "--stages", "1,2"
    if not values:
        assert "meets the rules" in tailor.error(*command)
        return
    result = tailor.json(*command)
    assert [problem.checker.broken(route) for route in routes_of(result)] == [[], []]
    assert result["information"] == pytest.approx(max(values), abs=1e-4)


def test_routing_divides_modules_where_their_curves_cross(tailor):
    problem = Problem(1, 60, 1)
    result = tailor.json("assemble", "bank.csv", "--max-items", 11, "--stages", "1,3")
    modules = list(modules_of(result).values())
    assert list(map(len, modules)) == [6, 5, 5, 5]
    for easier, harder, row in zip(modules[1:], modules[2:], result["modules"][2:]):
        one, other = (sum(information(problem.items[item], row["from"]) for item in module)
                      for module in (easier, harder))
        assert one == pytest.approx(other, abs=1e-3)


def test_an_order_holds_within_each_module(tailor):
    problem = Problem(1, 40, 1)
    write_rows("rules.csv", [rule("Number", "", 12, 12), rule("Order", "MINUTES")])
    result = tailor.json("assemble", *problem.arguments, "--stages", "1,2", "--save", "panel.ini")
    for module in modules_of(result).values():
        minutes = [problem.checker.items[item]["MINUTES"] for item in module]
        assert minutes == sorted(minutes)
    simulated = tailor.json("simulate", *problem.arguments, "--design", "panel.ini")
    assert simulated["blueprint_met"] == 1


def test_a_search_that_runs_out_of_work_states_its_gap(tailor):
    command = "assemble", "@demo", "--max-items", 10, "--forms", 6, "--effort", 0.01
    result = tailor.json(*command)
    assert not result["finished"]
    assert 0 < result["gap"] == pytest.approx(result["bound"] - result["information"], abs=1e-6)
    assert "limit on work" in tailor(*command).stdout
    assert tailor.json(*command) == result


def test_content_options_hold_without_a_blueprint(tailor):
    write_rows("bank.csv", [{"id": f"q{n}", "a": 2 - n / 10, "b": 0, "area": "xy"[n >= 8]}
                            for n in range(10)])
    rows = tailor.csv("assemble", "bank.csv", "--max-items", 4, "--exclude", "q0",
                      "--enemies", "q1+q2", "--area-min", "y=1")
    assert rows == [{"form": "1", "item": item} for item in ("q1", "q3", "q4", "q8")]


@pytest.mark.parametrize("options, message", [
    ("", "needs a length"),
    ("--max-items 300", "the bank has 216 items"),
    ("--max-items 9 --at 1,0", "must rise"),
    ("--max-items 9 --at 0,x", "'x'"),
    ("--max-items 9 --information 3,4", "2 values for 3 abilities"),
    ("--max-items 9 --tolerance 0.1", "needs a target"),
    ("--max-items 9 --stages 1,3 --at 0", "as many abilities"),
    ("--max-items 2 --stages 1,2,2", "cannot fill 3 stages"),
])
def test_a_bad_request_is_refused_with_its_cause(tailor, options, message):
    assert message in tailor.error("assemble", "@demo", *options.split(), status=2)


@pytest.mark.parametrize("name, optimum", [("science", 44.9133), ("reading", 32.4287)])
def test_the_published_optima(tailor, shared, name, optimum):
    arguments, checker = published(shared, name)
    result = tailor.json("assemble", *arguments, "--at", "-1,0,1")
    assert result["information"] == pytest.approx(optimum, abs=5e-5)
    assert [checker.broken(form) for form in modules_of(result).values()] == [[]]


def test_five_science_forms_share_only_required_items(tailor, shared):
    arguments, checker = published(shared, "science")
    result = tailor.json("assemble", *arguments, "--forms", 5, "--information", "8,10,8",
                         "--tolerance", 0.1)
    forms = list(modules_of(result).values())
    assert [checker.broken(form) for form in forms] == [[]] * 5
    assert all(abs(row["information"] - row["target"]) <= 0.100001 for row in result["curves"])
    # Two are named, and only one item can fill both standard 3's and its objectives' counts.
    assert len(set.intersection(*map(set, forms))) == result["required_items"] == 3
    assert len(set().union(*forms)) == 3 + 5 * 27
