"""The banks that ship with Tailor."""
import csv
import math
import re
from collections import Counter
from fractions import Fraction

import pytest

from itembank.banks.demo_answers import ANSWERS
from support.program import ROOT

BANKS = ROOT / "itembank" / "banks"


def rows_of(name):
    declaration, *table = (BANKS / name).read_text(encoding="utf-8").splitlines()
    assert "assigned (model-labelled) and not calibrated" in declaration
    return list(csv.DictReader(table))


def matches(option, answer):
    if callable(answer):
        return answer(option)
    if isinstance(answer, str):
        return option == answer
    number = re.match(r"\$?(-?[\d,./]+)", option)[1].replace(",", "")
    return math.isclose(Fraction(number), answer, abs_tol=1e-12)


def test_the_key_is_the_only_option_that_matches_the_worked_answer():
    rows = rows_of("demo.csv")
    assert [row["id"] for row in rows] == list(ANSWERS)
    for row in rows:
        right = [letter for number, letter in enumerate("ABCD", 1)
                 if matches(row[f"option{number}"], ANSWERS[row["id"]])]
        assert right == [row["key"]], row["id"]


def test_questions_are_many_distinct_and_evenly_keyed():
    rows = rows_of("demo.csv")
    assert len({row["text"] for row in rows}) == len(rows) >= 200
    assert set(Counter((row["area"], row["key"]) for row in rows).values()) == {9}


@pytest.mark.parametrize("theta", [-2, -1, 0, 1, 2])
def test_a_default_test_is_of_moderate_length(tailor, tmp_path, theta):
    (tmp_path / "abilities.csv").write_text("theta\n" + f"{theta}\n" * 300)
    summary = tailor.json("simulate", BANKS / "demo.csv", "--abilities", "abilities.csv")
    assert 15 <= summary["mean_length"] <= 25


def test_the_rating_scale_gives_short_tests(tailor):
    assert len(rows_of("worry.csv")) == 30
    summary = tailor.json("simulate", BANKS / "worry.csv", "--estimator", "eap", "--max-items", 12)
    assert summary["mean_length"] < 8 and summary["rmse"] < 0.32
