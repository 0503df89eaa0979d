"""Input that would give a wrong bank is put right, named or refused."""
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import (MISSING, abilities, answer, make_items, numbered, read_rows,
                                        write_answers)


def sample(model, count=8, people=800, dimensions=1, spread=1):
    rng = np.random.default_rng(4)
    items = make_items(rng, count, model, dimensions)
    answers = answer(rng, items, spread * abilities(rng, people, dimensions, 0.3))
    write_answers("pilot.csv", answers)
    return answers


def calibrate(model, *options):
    return ["calibrate", "pilot.csv", "--model", model, *options]


def keep_rows(path, count):
    Path(path).write_text("".join(Path(path).read_text().splitlines(True)[:count + 1]))


def write_pattern(names, order):
    Path("scales.csv").write_text("id,factor\n" + "".join(f"I{j},{names[j]}\n" for j in order))


@pytest.mark.parametrize("option", ["--anchors", "--drift"])
def test_bank_shows_that_the_coding_is_in_doubt(tailor, option):
    answers = sample("grm")
    tailor(*calibrate("grm", "--out", "bank.csv"))
    write_answers("pilot.csv", np.maximum(answers, 1))
    assert "--coding 0 or" in tailor.error(*calibrate("grm", option, "bank.csv"))
    tailor(*calibrate("grm", option, "bank.csv", "--coding", 0))
    write_answers("pilot.csv", answers + 1)
    tailor(*calibrate("grm", option, "bank.csv"))


@pytest.mark.parametrize("option", ["--anchors", "--drift"])
def test_reversed_items_of_a_bank_must_be_turned(tailor, option):
    sample("grm")
    tailor(*calibrate("grm", "--reverse", "I2", "--out", "bank.csv"))
    assert "I2 is reversed" in tailor.error(*calibrate("grm", option, "bank.csv"), status=2)
    tailor(*calibrate("grm", option, "bank.csv", "--reverse", "I2"))


def test_rasch_bank_needs_no_slopes_and_only_anchors_are_freed(tailor):
    sample("rasch")
    Path("bank.csv").write_text("id,b\nI0,0\nI1,0.5\nI2,-1\n")
    command = calibrate("rasch", "--anchors", "bank.csv")
    assert tailor.json(*command)["anchored_items"] == 3
    assert len(tailor.json(*calibrate("rasch", "--drift", "bank.csv"))["drift"]) >= 3
    assert "no anchor" in tailor.error(*command, "--free", "I5", status=2)


def test_pattern_follows_the_anchors_traits(tailor):
    sample("2pl", count=12, dimensions=2)
    names = ["calm", "warm"] * 6
    write_pattern(names, range(12))
    command = calibrate("2pl", "--pattern", "scales.csv")
    tailor(*command, "--out", "bank.csv")
    keep_rows("bank.csv", 6)
    for order in (range(11, -1, -1), range(11, 5, -1)):
        write_pattern(names, order)
        fit = tailor.json(*command, "--anchors", "bank.csv")
        assert [int(numbered(row, "a").argmax()) for row in fit["items"]] == [0, 1] * 6
        assert [row["name"] for row in fit["factors"]] == ["calm", "warm"]
    write_pattern(["x", "y"] * 6, range(6, 12))
    assert "nothing shows" in tailor.error(*command, "--anchors", "bank.csv")
    write_pattern(["warm"] + names[1:], range(12))
    assert "anchors on 'warm'" in tailor.error(*command, "--anchors", "bank.csv")


def test_rasch_bank_of_several_traits_keeps_their_spread(tailor):
    sample("rasch", count=12, dimensions=2, spread=np.array([0.6, 1.5]))
    write_pattern("ab" * 6, range(12))
    command = calibrate("rasch", "--pattern", "scales.csv")
    fit = tailor.json(*command, "--out", "bank.csv")
    slopes = np.array([numbered(row, "a") for row in read_rows("bank.csv")])
    assert slopes[:2] ** 2 == approx(np.diag([row["variance"] for row in fit["factors"]]), rel=1e-3)
    keep_rows("bank.csv", 6)
    again = tailor.json(*command, "--anchors", "bank.csv")
    assert again["log_likelihood"] == approx(fit["log_likelihood"], abs=0.1)


@pytest.mark.parametrize("options", [[], ["--no-se"]])
def test_undetermined_items_become_pilots(tailor, options):
    answers = sample("2pl", count=12)
    answers[14:, 0] = answers[40:, 1] = MISSING
    order = np.argsort(answers[:40, 2:].sum(axis=1))
    answers[order, 1] = [0] * 8 + [1, 0, 0] * 4 + [0, 1, 1] * 4 + [1] * 8
    write_answers("pilot.csv", answers)
    command = calibrate("2pl", "--out", "bank.csv", *options)
    fit = tailor.json(*command)
    assert [row["status"] for row in fit["items"]] == ["undetermined"] * 2 + ["estimated"] * 10
    assert "I0, I1" in fit["warnings"][0]
    assert [row["pilot"] for row in read_rows("bank.csv")] == ["yes"] * 2 + ["no"] * 10
    tailor(*command, "--force")
    assert all(row["a"] for row in read_rows("bank.csv"))


def test_reverse_worded_item_is_named(tailor):
    answers = sample("grm")
    answers[:, 3] = 3 - answers[:, 3]
    write_answers("pilot.csv", answers)
    assert "--reverse): I3." in tailor.json(*calibrate("grm"))["warnings"][0]
    command = calibrate("grm", "--prior-a", "lognormal:0,0.5", "--out", "bank.csv")
    assert "--reverse): I3." in tailor.json(*command)["warnings"][0]
    assert read_rows("bank.csv")[3]["pilot"] == "yes"
    assert not tailor.json(*command, "--reverse", "I3").get("warnings")


@pytest.mark.parametrize("model, first, code", [("2pl", 0, 2), ("grm", 1, 0), ("grm", 1, 6)])
def test_stray_code_is_located(tailor, model, first, code):
    answers = sample(model) + first
    answers[699, 5] = code
    write_answers("pilot.csv", answers)
    message = tailor.error(*calibrate(model))
    assert "person 700, item I5" in message and "--missing" in message and "grm" not in message
    tailor(*calibrate(model, "--missing", code))


def test_column_of_groups_is_not_taken_for_ratings(tailor):
    answers = sample("2pl")
    answers[:, 0] += 1
    write_answers("pilot.csv", answers)
    assert "--group or --ignore" in tailor.error(*calibrate("2pl"))
    Path("pilot.csv").write_text("g,I0,I1\nF,0,1\nM,1,1\n")
    assert "--group or --ignore" in tailor.error(*calibrate("2pl"))


def test_blurred_likelihood_ratio_is_withheld(tailor):
    answers = sample("2pl", count=5)
    answers[:, 1] = answers[:, 0]
    answers[:, 3] = answers[:, 2]
    write_answers("pilot.csv", answers)
    fit = tailor.json(*calibrate("2pl", "--dimensions", "2-3", "--force"))
    assert fit["comparison"][1]["p"] is None
    assert "No test of 3 factors" in " ".join(fit["warnings"])
