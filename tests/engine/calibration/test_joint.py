import csv
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from engine.calibration.pilots import (answer, column, curve, pilot, write_answers, write_bank,
                                       write_table)

HERE = Path(__file__).parent


def calibrate(tailor, method, model, *options, **more):
    return tailor.json("calibrate", "answers.csv", "--method", method, "--model", model, *options,
                       **more)


def deviance(answers, probabilities):
    probabilities = probabilities.clip(1e-12, 1 - 1e-12)
    return -np.nansum(answers * np.log(probabilities) + (1 - answers) * np.log1p(-probabilities))


@pytest.mark.parametrize("model", ["rasch", "1pl", "2pl", "3pl"])
def test_conditional_estimates_maximise_the_likelihood(tailor, model):
    theta, a, b, answers = pilot(1, 1500, 4, c=0.2 * (model == "3pl"), missing=0.2)
    write_answers(answers)
    write_table("theta.csv", {"theta": theta})
    result = calibrate(tailor, "conditional", model, "--abilities", "theta.csv", "--prior", "none")
    slopes = {"rasch": 0, "1pl": 1}.get(model, 4)
    floors = 4 * (model == "3pl")

    def curves(x):
        return curve(theta, x[4:4 + slopes] if slopes else 1, x[:4], x[8:] if floors else 0)

    best = optimize.minimize(lambda x: deviance(answers, curves(x)),
                             [*b, *a[:slopes], *[0.2] * floors], method="L-BFGS-B", tol=1e-14,
                             bounds=[(-5, 5)] * (4 + slopes) + [(0, 0.5)] * floors)
    assert result["log_likelihood"] == pytest.approx(-best.fun, abs=1e-4)
    assert column(result["items"], "b") == pytest.approx(best.x[:4], abs=2e-3)

    seen = ~np.isnan(answers)
    jacobian = optimize.approx_fprime(best.x, lambda x: curves(x)[seen], 1e-7)
    p = curves(best.x)[seen]
    errors = np.sqrt(np.diag(np.linalg.inv(jacobian.T / (p * (1 - p)) @ jacobian)))
    assert column(result["items"], "b_se") == pytest.approx(errors[:4], rel=0.01)


def test_abilities_are_matched_by_id(tailor):
    theta, _, _, answers = pilot(2, 200, 4)
    names = [f"p{i}" for i in range(200)]
    write_answers(answers, id=names)
    write_table("plain.csv", {"theta": theta})
    write_table("named.csv", {"id": names[::-1], "theta": theta[::-1]})
    write_table("short.csv", {"id": names[1:], "theta": theta[1:]})
    write_table("few.csv", {"theta": theta[1:]})
    plain, named = (calibrate(tailor, "conditional", "2pl", "--abilities", name)["items"]
                    for name in ("plain.csv", "named.csv"))
    assert plain == named
    command = ["calibrate", "answers.csv", "--model", "2pl", "--method", "conditional"]
    assert "short.csv: no ability for p0" in tailor.error(*command, "--abilities", "short.csv")
    assert "199 abilities for 200 people" in tailor.error(*command, "--abilities", "few.csv")
    assert "needs --abilities" in tailor.error(*command, status=2)


def test_rasch_estimates_match_tam(tailor):
    """rasch_tam.csv is from bench/peers/tam_jml.R on rasch.csv, which has missing answers."""
    expected = list(csv.DictReader((HERE / "rasch_tam.csv").read_text().splitlines()))
    items = tailor.json("calibrate", HERE / "rasch.csv", "--method", "jml", "--model", "rasch",
                        "--bias-correction", "no")["items"]
    assert column(items, "b") == pytest.approx(column(expected, "b"), abs=1e-3)
    assert column(items, "b_se") == pytest.approx(column(expected, "se"), abs=1e-3)


def abilities_given(answers, a, b, limit):
    theta = np.zeros(len(answers))
    for _ in range(60):
        p = np.where(np.isnan(answers), np.nan, curve(theta, a, b))
        step = np.nansum(a * (answers - p), axis=1) / np.nansum(a * a * p * (1 - p), axis=1)
        theta = (theta + step.clip(-0.5, 0.5)).clip(-limit, limit)
    return theta


@pytest.mark.parametrize("model", ["rasch", "1pl", "2pl"])
def test_joint_estimates_solve_the_likelihood_equations(tailor, model):
    answers = pilot(3, 1200, 40, missing=0.1)[3]
    write_answers(answers)
    result = calibrate(tailor, "jml", model, "--bias-correction", "no", "--threads", 2)
    assert result == calibrate(tailor, "jml", model, "--bias-correction", "no", "--threads", 1)
    a, b = (column(result["items"], key) for key in "ab")
    kept = answers[np.nanvar(answers, axis=1) > 0]
    assert result["people"] == len(kept)
    theta = abilities_given(kept, a, b, 4 if model == "2pl" else 20)
    residuals = np.nan_to_num(kept - curve(theta, a, b))
    assert abs(residuals.sum(axis=0)).max() < 0.02 and abs(theta.mean()) < 1e-3
    if model != "rasch":
        assert theta.std() == pytest.approx(1, abs=1e-3)
    if model == "2pl":
        assert abs(theta @ residuals).max() < 0.05


def test_the_bias_correction_brings_short_tests_closer(tailor):
    random = np.random.default_rng(4)
    b = np.linspace(-2, 2, 10)
    write_answers(answer(random, curve(random.normal(size=8000), 1, b)))
    raw, corrected = (column(calibrate(tailor, "jml", "rasch", "--bias-correction", word)["items"],
                             "b") for word in ("no", "yes"))
    assert corrected == pytest.approx(0.9 * raw)
    assert raw.std() / b.std() > 1.1 and corrected.std() / b.std() == pytest.approx(1, abs=0.04)


def test_extreme_people_and_items_are_set_aside_in_turn(tailor):
    rows = [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1], [1, 1, 1, 0]]
    write_answers(np.array(rows, float))
    result = calibrate(tailor, "jml", "rasch")
    assert (result["people"], result["estimated_items"]) == (4, 3)
    assert "everyone got it right: q1" in " ".join(result["warnings"])


@pytest.mark.parametrize("model", ["1pl", "2pl"])
def test_anchors_fix_the_joint_scale(tailor, model):
    _, a, b, answers = pilot(5, 1500, 50, mean=0.7)
    write_answers(answers)
    write_bank("anchors.csv", a=a[:40], b=b[:40])
    result = calibrate(tailor, "jml", model, "--anchors", "anchors.csv")
    assert result["latent_mean"] == pytest.approx(0.7, abs=0.1)
    assert abs(column(result["items"], "b") - b).mean() < 0.05


def test_the_joint_3pl_recovers_a_long_test(tailor):
    _, a, b, answers = pilot(6, 1000, 60, c=0.2)
    write_answers(answers)
    items = calibrate(tailor, "jml", "3pl", "--prior-a", "lognormal:0,0.3")["items"]
    assert np.sqrt(((column(items, "b") - b) ** 2).mean()) < 0.25


def test_a_slope_that_runs_away_is_named_and_not_written(tailor):
    theta, _, _, answers = pilot(7, 100, 3)
    answers[:, 1] = theta > 0
    write_answers(answers)
    write_table("theta.csv", {"theta": theta})
    result = calibrate(tailor, "conditional", "2pl", "--abilities", "theta.csv", "--out",
                       "bank.csv", status=1)
    assert not result["converged"] and not Path("bank.csv").exists()
    assert any("no finite estimate" in text and "q2" in text for text in result["warnings"])


@pytest.mark.parametrize("options", [["2pl"], ["rasch", "--anchors", "anchors.csv"]])
def test_a_bias_correction_that_cannot_be_made_is_refused(tailor, options):
    write_answers(pilot(1, 100, 6)[3])
    write_bank("anchors.csv", a=[1, 1], b=[0, 1])
    message = tailor.error("calibrate", "answers.csv", "--method", "jml", "--bias-correction",
                           "yes", "--model", *options, status=2)
    assert "--bias-correction needs the model rasch, 1pl, pcm or rsm" in message
