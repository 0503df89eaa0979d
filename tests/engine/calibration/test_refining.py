"""Calibrating an exam file again refines what it knows, on the scale that it has."""
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import read_rows
from itembank.exam.exams import EXAM, answering, fixed, pick, questions, sit, store


def sit_all(people, answer):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: sit(f"p{n}", answer(f"p{n}")), people))


def recalibrate(tailor, *options):
    fit = tailor.json("calibrate", EXAM, "--model", "2pl", "--out", "new.csv", *options)
    return fit, read_rows("new.csv")


def numbers(rows, key):
    return np.array([float(row[key]) for row in rows])


@pytest.mark.parametrize("all_right", [False, True])
def test_small_class_leaves_every_item_working(tailor, all_right):
    truth = questions(30)
    store(tailor, truth, *fixed(8))
    sit_all(range(6), lambda name: (lambda event: pick(event, True)) if all_right
            else answering(name, truth))
    fit, bank = recalibrate(tailor)
    assert fit["refined_items"] >= 8 and "pilot" not in bank[0]
    assert numbers(bank, "b") == approx(numbers(truth, "b"), abs=0.1)
    assert numbers(bank, "a") == approx(numbers(truth, "a"), abs=0.15)
    if not all_right:
        command = ["calibrate", EXAM, "--model", "rasch", "--prior", "weak", "--out", "x.csv"]
        assert "working" in tailor.error(*command)
        tailor(*command, "--anchors", "none", "--force")


def test_vague_item_moves_on_the_banks_scale_and_answers_count_once(tailor):
    """The bank's scale has its people at a mean of 1."""
    truth = questions(12)
    truth[0].update(a=1.5, b=0)
    stored = [{**row, "b": row["b"] + 1, "uncertainty_slope": 0.1, "uncertainty_level": 0.1}
              for row in truth]
    stored[0].update(b=2.2, uncertainty_slope=0.3, uncertainty_level=1.5)
    store(tailor, stored, *fixed(12))
    sit_all(range(60), lambda name: answering(name, truth))
    fit, first = recalibrate(tailor)
    assert fit["latent_mean"] == approx(1, abs=0.35)
    assert numbers(first, "b")[1:] == approx(numbers(stored, "b")[1:], abs=0.2)
    assert numbers(first, "b")[0] == approx(1, abs=0.45)
    assert 0.2 < numbers(first, "uncertainty_level")[0] < 0.5

    tailor("bank", "import", EXAM, "new.csv")
    assert recalibrate(tailor)[1] == first
    sit_all(range(60, 80), lambda name: answering(name, truth))
    later = numbers(recalibrate(tailor)[1], "uncertainty_level")[0]
    assert later / numbers(first, "uncertainty_level")[0] == approx((60 / 80) ** 0.5, abs=0.07)


def test_freed_item_with_too_few_answers_stays_as_it_was(tailor):
    truth = questions(6)
    store(tailor, truth, *fixed(6))
    sit_all(range(8), lambda name: answering(name, truth))
    _, bank = recalibrate(tailor, "--free", "q1")
    assert "pilot" not in bank[0] and float(bank[0]["b"]) == truth[0]["b"]
