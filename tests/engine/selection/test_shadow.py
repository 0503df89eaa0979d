"""Shadow tests beside every other part of a design, simulated and live, on a synthetic bank."""
import itertools
import math
import random
from collections import Counter

import pytest

from engine.selection.blueprint_checker import Checker, delivered, read
from itembank.exam.exams import (EXAM, Host, answering, ids, questions, sit, store, write_answers,
                                 write_rows)

HEADINGS = ["CONSTRAINT_ID", "TYPE", "WHAT", "CONDITION", "LB", "UB"]
CONTENT = [("Number", "Item", "LEVEL", 2, 5), ("Number", "Item", 'STYLE == "essay"', 1, 2),
           ("Number", "Item", 'STYLE == "grid" & LEVEL >= 2', 2, 4),
           ("Enemy", "Item", 'ID %in% c("q1", "q2", "q3")', "", ""),
           ("AllOrNone", "Item", 'ID %in% c("q4", "q5")', "", "")]
TIMED = ("Sum", "Item", "MINUTES", 15, 19.5)
PASSAGES = [("Number", "Stimulus", "", 2, 2), ("Number", "Item", "Per Stimulus", 2, 4)]


def length(shortest, longest=None):
    return ("Number", "Item", "", shortest, longest or shortest)


def make_bank(count=120, passages=0):
    draw, bank = random.Random(5), questions(count)
    for number, row in enumerate(bank):
        row.update(level=draw.randint(1, 3), style=draw.choice(["essay", "grid", "grid", "choice"]),
                   minutes=round(draw.uniform(0.5, 3), 2), area="xyz"[number % 3])
        if passages:
            row["passage"] = f"P{number // 6}" if number < 6 * passages else ""
    write_rows("bank.csv", bank)
    return bank


def blueprint(bank, *rules):
    """Writes rules.csv, and returns its checker."""
    rows = [dict(zip(HEADINGS, (f"R{number}", *map(str, rule))))
            for number, rule in enumerate(rules, 1)]
    write_rows("rules.csv", rows)
    items = [{"STID": row.get("passage", ""), **{name: str(row[name]) for name in row}}
             for row in bank]
    return Checker(rows, items, [{"STID": row["STID"]} for row in items if row["STID"]])


def simulate(tailor, *options, examinees=200):
    result = tailor.json("simulate", "bank.csv", "--blueprint", "rules.csv", "--threads", 1,
                         *(["--examinees", examinees] if examinees else []), "--out", "run",
                         *options)
    return result, delivered("run")


def gave_way(result, rule):
    return sum(row["items"] for row in result.get("relaxed", []) if row["rule"] == rule)


def information(row, theta):
    chance = 1 / (1 + math.exp(-row["a"] * (theta - row["b"])))
    return row["a"] ** 2 * chance * (1 - chance)


def test_each_item_is_the_best_of_the_best_whole_test(tailor):
    bank = make_bank(14)
    checker = blueprint(bank, length(5), ("Number", "Item", "LEVEL", 1, 2), *CONTENT[3:],
                        ("Sum", "Item", "MINUTES", 7, 9))
    rows = {row["id"]: row for row in bank}
    allowed = [set(test) for test in itertools.combinations(rows, 5) if not checker.broken(test)]
    for theta in -2, 0, 1.5:
        steps = tailor.json("simulate", "bank.csv", "--blueprint", "rules.csv", "--estimator",
                            "eap", "--trace", "--distribution", theta)["steps"]
        given, aim = set(), 0
        for step in steps:
            value = {item: information(row, aim) for item, row in rows.items()}
            best = max((test for test in allowed if given <= test),
                       key=lambda test: sum(map(value.get, test)))
            assert step["item"] == max(best - given, key=value.get)
            given, aim = given | {step["item"]}, step["theta"]
        assert len(given) == 5


@pytest.mark.parametrize("options", [
    *(f"--estimator {name}" for name in ("ml", "map", "eap", "wle")),
    *(f"--select {name}" for name in ("nearest", "likelihood-information", "kl", "posterior-kl",
                                      "posterior-information", "variance", "random")),
    "--select cut --cut 0.5 --classify sprt", "--exposure randomesque", "--exposure stratified",
    "--exposure progressive", "--start-items q40,q2"])
def test_every_method_meets_the_blueprint(tailor, options):
    checker = blueprint(make_bank(passages=8), length(10), *CONTENT, TIMED, *PASSAGES)
    _, tests = simulate(tailor, *options.split(), examinees=60)
    assert len(set(map(tuple, tests))) > 1 or "cut" in options
    assert not any(set(checker.broken(test)) - {"reopened" * ("start" in options)}
                   for test in tests)
    assert "start" not in options or all(test[:2] == ["q40", "q2"] for test in tests)


@pytest.mark.parametrize("criterion", ["d-optimal", "a-optimal"])
def test_several_traits_meet_the_blueprint(tailor, criterion):
    bank = make_bank()
    for number, row in enumerate(bank):
        slope, difficulty = row.pop("a"), row.pop("b")
        row.update(a1=slope * (number % 2), a2=slope * (1 - number % 2), d=-slope * difficulty)
    write_rows("bank.csv", bank)
    checker = blueprint(bank, length(10), *CONTENT)
    _, tests = simulate(tailor, "--estimator", "map", "--select", criterion, examinees=50)
    assert not any(map(checker.broken, tests))


def test_the_other_content_rules_become_rows(tailor):
    bank = make_bank(passages=8)
    checker = blueprint(bank, length(10), *CONTENT)
    favourites = [item for item, _ in Counter(sum(simulate(tailor)[1], [])).most_common(3)]
    area = {row["id"]: row["area"] for row in bank}
    result, tests = simulate(tailor, "--exclude", favourites[0], "--enemies",
                             "+".join(favourites[1:] * 2), "--area-min", "x=5", "--area-max", "y=1",
                             "--passage-items", 1)
    assert not gave_way(result, "whole_passage")
    for test in tests:
        counts = Counter(map(area.get, test))
        assert not checker.broken(test) and counts["x"] >= 5 and counts["y"] <= 1
        assert favourites[0] not in test and not set(favourites[1:]) <= set(test)
        assert max(Counter(checker.passages_of(test)).values(), default=0) <= 1
    for lengths in length(10), length(8, 14):
        blueprint(bank, lengths, *CONTENT)
        for test in simulate(tailor, "--balance", "x=0.55,y=0.25,z=0.2", "--se", 0.4)[1]:
            counts = Counter(map(area.get, test))
            assert all(abs(counts[name] - share * len(test)) < 1
                       for name, share in zip("xyz", (0.55, 0.25, 0.2)))


def test_items_come_in_order_even_where_the_counts_are_open(tailor):
    checker = blueprint(make_bank(), length(10), ("Order", "Item", "MINUTES", "", ""), *CONTENT)
    assert not any(map(checker.broken, simulate(tailor)[1]))


def test_passages_come_in_order_and_so_do_their_items(tailor):
    bank = make_bank(passages=20)
    rank = {f"P{number}": number * 7 % 5 for number in range(20)}
    write_rows("passages.csv", [{"STID": name, "RANK": rank[name]} for name in rank])
    checker = blueprint(bank, length(9), ("Number", "Item", "Per Stimulus", 2, 4))
    with open("rules.csv", "a") as file:
        file.write("R8,Order,Passage,RANK,,\nR9,Order,Item,LEVEL,,\n")
    for test in simulate(tailor, "--attributes", "passages.csv")[1]:
        assert not checker.broken(test)
        for one, other in itertools.pairwise(map(checker.items.get, test)):
            assert rank[one["STID"]] <= rank[other["STID"]]
            assert one["STID"] != other["STID"] or one["LEVEL"] <= other["LEVEL"]


@pytest.mark.parametrize("rule", ["--se 0.42", "--cut 0 --classify sprt", "--min-information 0.6"])
def test_a_rule_ends_a_test_only_once_the_blueprint_is_met(tailor, rule):
    checker = blueprint(make_bank(passages=20), length(3, 15), *CONTENT[:3],
                        ("Number", "Item", "Per Stimulus", 2, 3))
    _, tests = simulate(tailor, "--estimator", "eap", *rule.split())
    assert not any(map(checker.broken, tests))
    assert len(set(map(len, tests))) > 2
    assert min(map(len, simulate(tailor, "--se", 5)[1])) == 6


def test_tune_recommends_a_rule_that_meets_the_blueprint(tailor):
    checker = blueprint(make_bank(), length(2, 15), *CONTENT)
    for goal in 0.42, 0.9:
        tailor("tune", "bank.csv", "--blueprint", "rules.csv", "--estimator", "eap", "--examinees",
               2000, "--target-rmse", goal, "--save", "tuned.ini")
        result, tests = simulate(tailor, "--design", "tuned.ini", examinees=2000)
        assert not any(map(checker.broken, tests))
        assert result["rmse"] < goal + 0.02 and result["mean_length"] < 12


@pytest.mark.parametrize("method", ["progressive", "sympson-hetter", "eligibility", "priced"])
def test_a_cap_gives_way_only_for_what_the_blueprint_needs(tailor, method):
    checker = blueprint(make_bank(60), length(4), ("Number", "Item", "LEVEL", 1, 2),
                        ("Include", "Item", 'ID == "q9"', "", ""))
    result, tests = simulate(tailor, "--exposure", method, "--max-exposure", 0.25, examinees=2000)
    assert not any(map(checker.broken, tests))
    first, second = Counter(sum(tests, [])).most_common(2)
    assert first == ("q9", 2000) and second[1] < 0.28 * 2000
    assert 1400 <= gave_way(result, "max_exposure" if method == "priced" else "exposure") <= 2100


def test_a_blueprint_that_no_test_meets_is_refused(tailor):
    blueprint(make_bank(), length(5), *CONTENT)
    assert "bank check" in tailor.error("simulate", "bank.csv", "--blueprint", "rules.csv",
                                        status=2)


def test_missing_answers_cost_only_the_rows_that_need_them(tailor):
    bank = make_bank()
    checker = blueprint(bank, length(10), *CONTENT)
    offered = [bank, [row for row in bank if row["style"] != "essay"], bank[20:23]]
    write_rows("answers.csv", [{"id": number, **{row["id"]: 1 for row in rows}}
                               for number, rows in enumerate(offered)])
    _, tests = simulate(tailor, "--responses", "answers.csv", examinees=0)
    assert [checker.broken(test) for test in tests[:2]] == [[], ["R3"]]
    assert sorted(tests[2]) == ["q21", "q22", "q23"]


LIVE = {"fixed": ([length(10), *CONTENT, TIMED, *PASSAGES], []),
        "open": ([length(6, 14), *CONTENT, *PASSAGES], ["--se", 0.45]),
        "capped": ([length(5), CONTENT[1]], ["--max-exposure", 0.3])}


@pytest.mark.parametrize("case", LIVE)
def test_live_sessions_equal_simulated_ones_though_interrupted(tailor, case):
    bank, people = make_bank(60, passages=6), [f"p{number}" for number in range(6)]
    checker = blueprint(bank, *LIVE[case][0])
    store(tailor, bank, "--blueprint", "rules.csv", *LIVE[case][1])
    tailor("simulate", EXAM, "--responses", write_answers(people, bank), "--seed", 7,
           "--out", "run")
    for answered, (name, expected) in enumerate(zip(people, delivered("run"), strict=True)):
        answer, before = answering(name, bank), []
        with Host(name, "--seed", 7) as host:
            event = host.read()
            for _ in range(answered % 5):
                before.append(event)
                event = host.reply(answer(event))
        assert ids(before + sit(name, answer, "--seed", 7)[0]) == expected
        assert not checker.broken(expected)
    assert tailor.json("verify", EXAM)["sessions"] == len(people)


def test_retakes_repeat_only_what_they_must_and_pilots_do_not_count(tailor):
    bank = make_bank()
    checker = blueprint(bank, length(10), *CONTENT, ("Include", "Item", 'ID == "q9"', "", ""))
    pilots = [{**row, "id": f"new{number}", "a": "", "b": ""}
              for number, row in enumerate(bank[:4])]
    store(tailor, bank + pilots, "--blueprint", "rules.csv", "--uncalibrated", "pilot",
          "--pilot-items", 2, "--attempts", 2)
    answer = answering("ada", bank + [{**row, "a": 1, "b": 0} for row in pilots])
    attempts = [ids(sit("ada", answer)[0]) for _ in range(2)]
    scored = [[item for item in test if item.startswith("q")] for test in attempts]
    assert list(map(len, attempts)) == [12, 12] and not any(map(checker.broken, scored))
    assert set(scored[0]) & set(scored[1]) == {"q9"}
    assert tailor.json("verify", EXAM)["sessions"] == 2


def test_people_who_sit_at_once_all_meet_the_blueprint(tailor):
    checker = blueprint(make_bank(60, passages=6), length(5), CONTENT[1])
    _, tests = simulate(tailor, "--exposure", "progressive", "--max-exposure", 0.3, "--room", 100,
                        examinees=100)
    assert not any(map(checker.broken, tests))
    assert max(Counter(sum(tests, [])).values()) <= 30
    assert len(read("run/examinees.csv")) == 100
