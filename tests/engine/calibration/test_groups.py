"""Forms with common items, given to groups that differ in ability."""
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import (MISSING, Item, abilities, answer, fitted_items,
                                        log_likelihood, make_items, write_answers)
from engine.calibration.test_one_dimension import derivatives, values
from engine.calibration import pilots

HALF = 1500


def two_forms(model="2pl", gap=1.5, missing=0.0, count=18):
    rng = np.random.default_rng(5)
    items = make_items(rng, count, model)
    theta = abilities(rng, 2 * HALF)
    theta[HALF:] = gap + (0.8 if gap else 1) * theta[HALF:]
    answers = answer(rng, items, theta, missing)
    answers[:HALF, 2 * count // 3:] = answers[HALF:, :count // 3] = MISSING
    write_answers("pilot.csv", answers)
    return items, answers


def add_groups(groups=("lo",) * HALF + ("hi",) * HALF):
    lines = Path("pilot.csv").read_text().splitlines(True)
    Path("pilot.csv").write_text("".join(f"{g},{line}" for g, line in zip(["g", *groups], lines)))


def calibrate(*options, model="2pl"):
    return ["calibrate", "pilot.csv", "--model", model, *options]


def in_group(items, answers, mean, sd, **options):
    moved = [Item(np.multiply(item.slopes, sd), item.intercepts + item.slopes[0] * mean, item.lower)
             for item in items]
    return log_likelihood(moved, answers, **options)


@pytest.mark.parametrize("model", ["rasch", "1pl", "2pl", "grm"])
def test_groups_recover_the_items_and_their_populations(tailor, model):
    items, answers = two_forms(model, missing=0.03)
    add_groups()
    fit = tailor.json(*calibrate("--group", "g", model=model))
    low, high = fit["groups"]
    assert (low["name"], low["mean"], high["people"]) == ("lo", 0, HALF)
    assert (high["mean"] / low["sd"], high["sd"] / low["sd"]) == approx((1.5, 0.8), abs=0.15)
    found = fitted_items(fit)
    assert fit["log_likelihood"] == approx(
        in_group(found, answers[:HALF], 0, low["sd"])
        + in_group(found, answers[HALF:], high["mean"], high["sd"]), abs=0.02)
    gaps = np.array([np.mean(true.intercepts / true.slopes
                             - own.intercepts / own.slopes / low["sd"])
                     for true, own in zip(items, found)])
    assert np.abs(gaps.reshape(3, 6).mean(axis=1)).max() < 0.2


def test_errors_match_the_numerical_hessian(tailor):
    _, answers = two_forms(count=6, gap=0.7)
    add_groups()
    fit = tailor.json(*calibrate("--group", "g"))
    halves = [np.unique(half, axis=0, return_counts=True) for half in np.split(answers, 2)]

    def total(x):
        items = [Item([x[j]], np.array([-x[j] * x[6 + j]])) for j in range(6)]
        return sum(in_group(items, patterns, *own, weights=counts)
                   for (patterns, counts), own in zip(halves, [(0, 1), x[12:]]))

    def vector(end):
        return np.hstack([values(fit, "a" + end), values(fit, "b" + end),
                          fit["groups"][1]["mean" + end], fit["groups"][1]["sd" + end]])

    gradient, hessian = derivatives(total, vector(""))
    assert np.abs(gradient).max() < 0.02
    assert vector("_se") == approx(np.sqrt(np.diag(np.linalg.inv(-hessian))), rel=0.01)


def test_anchors_free_the_first_group_and_few_others_join_it(tailor):
    items, _ = two_forms()
    add_groups(["", "rare"] + ["lo"] * (HALF - 2) + ["hi"] * HALF)
    Path("bank.csv").write_text("id,a,b\n" + "".join(
        f"{item.name},{item.slopes[0]},{1 - item.intercepts[0] / item.slopes[0]}\n"
        for item in items[6:12]))
    groups = tailor.json(*calibrate("--group", "g", "--anchors", "bank.csv"))["groups"]
    assert [group["people"] for group in groups] == [HALF, HALF]
    assert [group["mean"] for group in groups] == approx([1, 2.5], abs=0.12)


def test_common_items_show_no_false_dif(tailor):
    two_forms()
    add_groups()
    fit = tailor.json(*calibrate("--group", "g", "--dif", "hi"))
    assert len(fit["dif"]) >= 6 and not any(row["flag"] for row in fit["dif"])
    assert tailor.json(*calibrate("--group", "g", "--dif", "lo"))["groups"][0]["name"] == "hi"


@pytest.mark.parametrize("missing", [0, 0.05])
def test_unequal_forms_need_their_groups(tailor, missing):
    two_forms(gap=0.6, missing=missing)
    for options in ([], ["--method", "gibbs"]):
        message = tailor.error(*calibrate(*options))
        assert "--group" in message and "--equivalent-groups" in message
    tailor(*calibrate("--equivalent-groups"))
    add_groups("FM" * HALF)
    assert "different forms" in tailor.error(*calibrate("--group", "g"))
    assert "--group needs" in tailor.error(*calibrate("--group", "g", "--method", "jml"), status=2)
    two_forms(gap=0, missing=missing)
    tailor(*calibrate())


@pytest.mark.parametrize("by_total", [True, False])
def test_multistage_test_is_one_population(tailor, by_total):
    rng = np.random.default_rng(6)
    answers = answer(rng, make_items(rng, 18, "2pl"), abilities(rng, 3000))
    score = answers[:, 6:12] @ (np.ones(6) if by_total else rng.lognormal(0, 1, 6))
    high = score > np.median(score)
    answers[high, :6] = answers[~high, 12:] = MISSING
    write_answers("pilot.csv", answers)
    assert tailor.json(*calibrate())["latent_variance"] == 1


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_adaptive_answers_keep_their_slopes_positive(tailor, seed):
    rng = np.random.default_rng(seed)
    a, b = rng.lognormal(0.2, 0.3, 100), rng.normal(size=100)
    complete = pilots.answer(rng, pilots.curve(rng.normal(size=1500), a, b))
    given = pilots.adaptive(complete, a, b, 15)
    write_answers("pilot.csv", np.nan_to_num(given, nan=MISSING).astype(int))
    rows = tailor.json(*calibrate())["items"]
    assert min(row["a"] for row in rows if row["answers"] >= 150) > 0
