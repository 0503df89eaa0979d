"""Scores and intervals as every interface reports them, against brute force."""
import json
import math
import pathlib
import random
import re

import numpy
import pytest

from itembank.exam.exams import (EXAM, always, answering, fixed, question, questions, sit, steps,
                                 store)

DROP = 3.841458820694124 / 2
FIGURES = "theta", "se", "score", "score_low", "score_high"


def log_chance(eta, right, guess=0):
    chance = guess + (1 - guess) / (1 + math.exp(-eta))
    return math.log(chance if right else 1 - chance)


def ends(height, step):
    """The T-scores between which the height is near its top; None at a bound."""
    grid = [-4 + n * step for n in range(round(8 / step) + 1)]
    heights = list(map(height, grid))
    level = max(heights) - DROP
    inside = [theta for theta, value in zip(grid, heights) if value >= level]
    return [None if end in (grid[0], grid[-1]) else pytest.approx(50 + 10 * end, abs=11 * step)
            for end in (inside[0], inside[-1])]


@pytest.mark.parametrize("estimator", ["ml", "wle", "map", "eap"])
@pytest.mark.parametrize("guess", [0, 0.25])
def test_the_interval_is_the_likelihood_ratio_interval(tailor, estimator, guess):
    rows = [{**row, "c": guess} for row in questions(30)]
    items = {row["id"]: row for row in rows}
    store(tailor, rows, *fixed(7), "--estimator", estimator, "--theta-min", -4, "--theta-max", 4)
    people = {"low": always(False), "high": always(True),
              **{name: answering(name, rows) for name in "abc"}}
    for name, answer in people.items():
        result = sit(name, answer)[1]
        marks = [(items[step["item"]], step["category"]) for step in steps(tailor, name)]

        def height(theta):
            return (sum(log_chance(item["a"] * (theta - item["b"]), mark, guess)
                        for item, mark in marks) - estimator.endswith("ap") * theta ** 2 / 2)

        listed = tailor.json("results", EXAM)[-1]
        for report in result, listed:
            assert [report["score_low"], report["score_high"]] == ends(height, 0.004), name


@pytest.mark.parametrize("estimator", ["ml", "map", "eap"])
@pytest.mark.parametrize("guess", [0, 0.2])
def test_a_traits_interval_maximises_over_the_other(tailor, estimator, guess):
    draw = random.Random(1)
    rows = [{"id": f"q{n}", "a1": draw.uniform(0.2, 2), "a2": draw.uniform(0.2, 2),
             "d1": draw.gauss(0, 1), "c": guess} for n in range(20)]
    marks = {row["id"]: int(row["d1"] + draw.gauss(0.5, 1) > 0) for row in rows}
    store(tailor, rows, *fixed(20), "--estimator", estimator)
    result = sit("ada", lambda event: {"choice": marks[event["id"]] + 1})[1]
    step = 0.01
    first, second = numpy.meshgrid(*[numpy.linspace(-4, 4, 801)] * 2, indexing="ij")
    heights = -(estimator != "ml") * (first ** 2 + second ** 2) / 2
    for row in rows:
        eta = row["a1"] * first + row["a2"] * second + row["d1"]
        chance = guess + (1 - guess) / (1 + numpy.exp(-eta))
        heights += numpy.log(chance if marks[row["id"]] else 1 - chance)
    for trait in 0, 1:
        profile = heights.max(axis=1 - trait)
        assert [result["trait_scores_low"][trait], result["trait_scores_high"][trait]] == ends(
            lambda theta: profile[round((theta + 4) / step)], step)


def test_an_interval_is_open_at_a_bound_in_words_too(tailor):
    store(tailor, questions())
    result = sit("ada", always(False))[1]
    assert result["flag"] == "lower_bound" and result["score_low"] is None
    assert result["score"] < result["score_high"] < 40
    words = f"95% interval {result['score_high']:.1f} or lower"
    assert words in tailor("results", EXAM, "--examinee", "ada").stdout
    store(tailor, [question(f"q{n}", 1, n / 5) for n in range(10)], "--replace")
    shown = tailor("take", EXAM, "--examinee", "bo", "--show-estimate", input="1\n" * 10).stdout
    intervals = [line for line in shown.splitlines() if "95% interval" in line]
    assert len(intervals) > 5 and all("or higher" in line for line in intervals)


@pytest.mark.parametrize("answered", [0, 1])
def test_a_test_that_is_too_short_has_no_score(tailor, answered):
    store(tailor, [question(f"q{n}", 1, n / 5) for n in range(5)], "--min-items", 4,
          "--allow-skip", "yes", "--omitted", "ignore", "--cut", "-1,1")
    result = sit("ada", lambda event: {"choice": 1} if event["number"] <= answered
                 else {"skip": True})[1]
    assert (result["flag"], result["decision"]) == ("too_short", "level 0")
    listed = tailor.json("results", EXAM)[0]
    for report in result, listed, tailor.json("results", EXAM, "--examinee", "ada"):
        assert [report[key] for key in FIGURES] == [None] * len(FIGURES)
    assert listed["original_theta"] is None
    assert [seat["theta"] for seat in tailor.json("watch", EXAM)["examinees"]] == [None]
    shown = tailor("take", EXAM, "--examinee", "bo", input="1\n" * answered + "/skip\n" * 5).stdout
    assert "T-score" not in shown and "There is no score" in shown


def two_traits():
    draw = random.Random(2)
    rows = [question(f"{area}{n}", 0, 0, area=area, a1=first, a2=second, d1=draw.uniform(-1, 1))
            for area, first, second in [("algebra", 2, 0), ("reading", 0, 0.8)] for n in range(4)]
    return [{key: value for key, value in row.items() if key not in "ab"} for row in rows]


def test_each_trait_has_its_own_figures_by_name(tailor):
    rows = two_traits()
    store(tailor, rows, *fixed(8), "--estimator", "map", "--prior-correlation", 0.6,
          "--theta-min", -4, "--theta-max", 4)
    right = {"algebra0", "algebra1", "algebra3", "reading2"}
    result = sit("ada", lambda event: always(event["id"] in right)(event))[1]
    listed = tailor.json("results", EXAM)[0]
    assert listed["algebra_se"] < listed["reading_se"] == listed["se2"]
    assert result["trait_names"] == ["algebra", "reading"]
    for key in FIGURES:
        assert listed[key] == listed[f"algebra_{key}"] == pytest.approx(result[key])

    def height(first, second):
        return (sum(log_chance(row["a1"] * first + row["a2"] * second + row["d1"],
                               row["id"] in right) for row in rows)
                - (first ** 2 - 1.2 * first * second + second ** 2) / (2 * 0.64))

    assert [listed["reading_score_low"], listed["reading_score_high"]] == ends(
        lambda second: max(height(n / 25, second) for n in range(-40, 41)), 0.02)


@pytest.mark.parametrize("estimator", ["ml", "eap"])
def test_a_trait_without_answers_has_no_score(tailor, estimator):
    store(tailor, two_traits(), *fixed(8), "--estimator", estimator, "--prior-correlation", 0.6,
          "--allow-skip", "yes", "--omitted", "ignore")
    result = sit("ada", lambda event: {"skip": True} if "reading" in event["id"]
                 else always(event["id"] < "algebra2")(event))[1]
    assert result["traits"][1] is None and result["trait_flags"] == [None, "no_answers_reading"]
    listed = tailor.json("results", EXAM)[0]
    assert all(listed[f"reading_{key}"] is None and listed[f"algebra_{key}"] for key in FIGURES)
    assert "no_answers_reading" in listed["flags"]

    pathlib.Path("answers.csv").write_text("id,algebra0,algebra1\nada,1,0\nbo,,\n")
    ada, bo = tailor.csv("score", EXAM, "answers.csv", "--score-mean", 50, "--score-sd", 10)
    assert ada["score1"] and (ada["score2"], ada["flag"]) == ("", "no_answers_reading")
    assert (bo["score1"], bo["flag"]) == ("", "no_answers")


@pytest.mark.parametrize("key, end", [("1", "top"), ("2", "bottom")])
def test_an_examinee_is_not_given_the_score_of_a_bound(tailor, key, end):
    store(tailor, [question(f"q{n}", 1, n / 5) for n in range(6)], "--estimator", "ml")
    shown = tailor("take", EXAM, "--examinee", "ada", input=f"{key}\n" * 6).stdout
    assert f"T-score: at the {end} of what this test measures (95% interval" in shown


def test_a_score_just_short_of_a_cut_is_rounded_down_by_person_too(tailor):
    rows = questions(12)
    store(tailor, rows, *fixed(12), "--estimator", "eap", "--attempts", 2)
    tried = (sit(f"p{n}", answering(f"p{n}", rows))[1] for n in range(20))
    number, result = next((n, one) for n, one in enumerate(tried) if one["score"] * 10 % 1 > 0.6)
    tailor("exam", "design", EXAM, "--cut", result["theta"] + 1e-4)
    sit("ada", answering(f"p{number}", rows))
    lines = tailor("results", EXAM, "--by-person").stdout.splitlines()
    assert ["ada", f"{math.floor(result['score'] * 10) / 10:.1f}"] in map(str.split, lines)
    exact = tailor.csv("results", EXAM, "--by-person")[-1]["attempt1_score"]
    assert float(exact) == pytest.approx(result["score"])


@pytest.mark.parametrize("options", [(), ("--sections", "area")])
def test_take_gives_the_percent_of_results(tailor, options):
    rows = [{**row, "area": "xy"[n % 2]} for n, row in enumerate(questions(16))]
    store(tailor, rows, *fixed(4), "--estimator", "eap", *options)
    take = "take", EXAM, "--percent", "--examinee"
    shown = tailor(*take, "ada", input="1\n2\n" * 8).stdout
    lines = tailor(*take, "bo", "--ui", "json", input='{"choice":1}\n' * 8).stdout.splitlines()
    result = json.loads(lines[-1])
    listed = tailor.json("results", EXAM, "--percent")
    ada, bo = ([row["percent"] for row in listed if row["examinee"] == name]
               for name in ("ada", "bo"))
    assert re.findall(r"about (\d+)% of the marks", shown) == [f"{one:.0f}" for one in ada]
    assert [part["percent"] for part in result.get("sections", [result])] == pytest.approx(bo)
    assert "of the marks" not in tailor("take", EXAM, "--examinee", "cy", input="1\n" * 16).stdout
    tailor("exam", "design", EXAM, "--show-result", "no")
    assert "of the marks" not in tailor(*take, "di", input="1\n" * 16).stdout
