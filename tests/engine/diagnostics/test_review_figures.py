"""The review's statistics against mirt, R and brute force."""
import csv
import itertools
from pathlib import Path

import numpy as np
import pytest

from engine.calibration.pilots import (GRID, column, curve, log_likelihoods, pilot, write_answers,
                                       write_bank)

REFERENCE = Path(__file__).parents[2] / "reference"
PRIOR = np.exp(-GRID ** 2 / 2) / np.exp(-GRID ** 2 / 2).sum()


def review(tailor, model, *options):
    return tailor.json("calibrate", "answers.csv", "--model", model, "--prior", "none", "--fit",
                       *options)


def read_answers(case):
    return np.genfromtxt(REFERENCE / f"fit-{case}-responses.csv", delimiter=",", skip_header=1)


@pytest.mark.parametrize("case", ["rasch", "2pl", "3pl", "grm", "gpcm", "2pl-missing"])
def test_figures_match_mirt_and_r(tailor, case):
    answers = read_answers(case)
    write_answers(answers, site=np.where(np.arange(len(answers)) % 3 == 2, "focal", "other"))
    result = review(tailor, case.split("-")[0], "--group", "site", "--dif", "focal",
                    "--equivalent-groups")
    figures = {"": result}
    for row, matched in zip(result["statistics"], result["mantel_haenszel"]):
        figures[row["id"]] = {**row, **matched}
    with open(REFERENCE / "review-expected.csv") as file:
        expected = [row for row in csv.DictReader(file) if row["case"] == case]
    assert len(expected) > 10
    for row in expected:
        assert figures[row["item"]][row["figure"]] == pytest.approx(
            float(row["value"]), rel=2e-3, abs=5e-4), row


def category_curves(model, slope, intercepts, lower=0.0, mean=0.0, sd=1.0):
    """Categories by nodes."""
    z = slope * (mean + sd * GRID) + np.array(intercepts)[:, None]
    if model in ("gpcm", "pcm", "rsm"):
        odds = np.exp(np.vstack([0 * GRID, np.cumsum(z, axis=0)]))
        return odds / odds.sum(axis=0)
    return -np.diff(np.vstack([GRID * 0 + 1, lower + (1 - lower) / (1 + np.exp(-z)), GRID * 0]),
                    axis=0)


def every_pattern(curves):
    """Each pattern of answers, and its probability."""
    patterns = np.array(list(itertools.product(*(range(len(item)) for item in curves))))
    likelihoods = np.prod([item[patterns[:, j]] for j, item in enumerate(curves)], axis=0)
    return patterns, likelihoods @ PRIOR


def m2_by_brute_force(answers, curves_of, parameters):
    def margins(patterns):
        top = int(answers.max())
        pairs = itertools.combinations(patterns.T, 2)
        return np.array([item == k for item in patterns.T for k in range(1, top + 1)]
                        + [one * other for one, other in pairs], float)

    patterns, probabilities = every_pattern(curves_of(parameters))
    values = margins(patterns)
    expected = values @ probabilities
    covariance = (values * probabilities) @ values.T - np.outer(expected, expected)
    slopes = np.array([values @ (every_pattern(curves_of(parameters + step))[1]
                                 - every_pattern(curves_of(parameters - step))[1])
                       for step in 1e-5 * np.eye(len(parameters))]).T / 2e-5
    complement = np.linalg.qr(slopes, mode="complete")[0][:, len(parameters):]
    gaps = complement.T @ (margins(answers).mean(axis=1) - expected)
    return (len(answers) * gaps @ np.linalg.solve(complement.T @ covariance @ complement, gaps),
            len(gaps))


def intercepts_of(result, steps):
    keys = [f"intercept{k + 1}" for k in range(steps)] if steps > 1 else ["intercept"]
    return np.array([column(result["items"], key) for key in keys]).T


def test_m2_with_guessing_matches_brute_force(tailor):
    answers = read_answers("3pl")
    write_answers(answers)
    result = review(tailor, "3pl")
    fitted = np.array([column(result["items"], key) for key in ("a", "intercept", "c")]).T
    expected = m2_by_brute_force(
        answers, lambda x: [category_curves("3pl", a, [d], c) for a, d, c in x.reshape(-1, 3)],
        fitted.ravel())
    assert (result["m2"], result["m2_df"]) == pytest.approx(expected, rel=3e-3)


def test_m2_frees_the_population_and_not_the_anchors(tailor):
    _, a, b, answers = pilot(3, 900, 7, mean=0.4, sd=1.2)
    write_answers(answers)
    write_bank("bank.csv", a=a[:4], b=b[:4])
    result = review(tailor, "2pl", "--anchors", "bank.csv")
    fitted = np.array([column(result["items"], key) for key in ("a", "intercept")]).T

    def curves_of(x):
        items = [*fitted[:4], *x[2:].reshape(-1, 2)]
        return [category_curves("2pl", slope, [d], mean=x[0], sd=x[1]) for slope, d in items]

    start = np.r_[result["latent_mean"], result["latent_variance"] ** 0.5, fitted[4:].ravel()]
    assert (result["m2"], result["m2_df"]) == pytest.approx(
        m2_by_brute_force(answers, curves_of, start), rel=2e-3)


def test_m2_counts_a_rating_scales_steps_once(tailor):
    answers = read_answers("grm")[:, :5]
    write_answers(answers)
    result = review(tailor, "rsm")
    fitted = intercepts_of(result, 3)

    def curves_of(x):
        return [category_curves("rsm", 1, level + np.r_[0, x[1:3]], sd=x[0]) for level in x[3:]]

    start = np.r_[result["latent_variance"] ** 0.5, fitted[0, 1:] - fitted[0, 0], fitted[:, 0]]
    assert (result["m2"], result["m2_df"]) == pytest.approx(
        m2_by_brute_force(answers, curves_of, start), rel=2e-3)


def test_s_x2_of_ratings_matches_brute_force(tailor):
    """With this many people, no cell that can occur needs merging."""
    random = np.random.default_rng(5)
    patterns, probabilities = every_pattern(
        [category_curves("grm", 1, [d + 0.7, d - 0.7]) for d in (-0.3, 0, 0.2, 0.4)])
    answers = 1.0 * random.choice(patterns, 20000, p=probabilities)
    write_answers(answers)
    result = review(tailor, "grm")
    probabilities = every_pattern([category_curves("grm", a, d) for a, d in zip(
        column(result["items"], "a"), intercepts_of(result, 2))])[1]
    for j, row in enumerate(result["statistics"]):
        observed, expected = np.zeros((2, 9, 3))
        np.add.at(observed, (answers.sum(axis=1).astype(int), answers[:, j].astype(int)), 1)
        np.add.at(expected, (patterns.sum(axis=1), patterns[:, j]), probabilities)
        expected *= (observed.sum(axis=1) / expected.sum(axis=1))[:, None]
        cells = expected > 0
        assert row["s_x2"] == pytest.approx(
            ((observed - expected)[cells] ** 2 / expected[cells]).sum(), rel=1e-3)
        assert row["s_x2_df"] == cells.sum() - 9 - 3


def test_mantel_haenszel_of_ratings_matches_its_definition(tailor):
    answers = read_answers("grm")
    focal = np.arange(len(answers)) % 2 == 0
    write_answers(answers, site=np.where(focal, "focal", "other"))
    result = review(tailor, "grm", "--group", "site", "--dif", "focal")
    sums = answers.sum(axis=1)
    for item, row in zip(answers.T, result["mantel_haenszel"]):
        strata = [(item[(sums == s) & ~focal], item[(sums == s) & focal]) for s in np.unique(sums)]
        strata = [(r, f, np.r_[r, f]) for r, f in strata if len(r) and len(f)]
        above, below = np.sum([[(r > k).sum() * (f <= k).sum() / len(both),
                                (r <= k).sum() * (f > k).sum() / len(both)]
                               for r, f, both in strata for k in range(3)], axis=0)
        gap = sum(f.sum() - len(f) * both.mean() for _, f, both in strata)
        variance = sum(len(r) * len(f) * both.var() / (len(both) - 1) for r, f, both in strata)
        assert (row["logits"], row["chi_square"]) == pytest.approx(
            (np.log(above / below), gap ** 2 / variance))
        if row["chi_square"] > 1:
            assert abs(row["logits"]) / row["se"] == pytest.approx(row["chi_square"] ** 0.5,
                                                                   rel=0.15)


def test_options_and_reliability_match_their_definitions(tailor):
    answers = pilot(4, 800, 8, missing=0.1)[3]
    chosen = np.where(answers == 1, 2, np.random.default_rng(0).choice([1, 3, 4], answers.shape))
    write_answers(np.where(np.isnan(answers), np.nan, chosen))
    write_bank("key.csv", a=[0] * 8, key=[2] * 8)
    result = review(tailor, "2pl", "--key", "key.csv")
    p = curve(GRID, *(column(result["items"], key) for key in "ab"))

    def posteriors(kept):
        weights = np.exp(log_likelihoods(answers[:, kept], p[:, kept])) * PRIOR
        return weights / weights.sum(axis=1, keepdims=True)

    means, squares = (posteriors(slice(None)) @ GRID ** power for power in (1, 2))
    assert result["reliability"] == pytest.approx(
        means.var() / (means.var() + (squares - means ** 2).mean()), abs=1e-4)
    assert len(result["options"]) == 32
    for row in result["options"]:
        j = int(row["id"][1:]) - 1
        answered = ~np.isnan(answers[:, j])
        ability = (posteriors(np.arange(8) != j) @ GRID)[answered]
        chose = chosen[answered, j] == int(row["option"])
        assert (row["flag"] == "key") == (row["option"] == "2")
        assert (row["people"], row["share"], row["mean_ability"], row["correlation"]) == \
            pytest.approx((chose.sum(), chose.mean(), ability[chose].mean(),
                           np.corrcoef(chose, ability)[0, 1]), abs=1e-3)
        fifths = [part.mean() for part in np.array_split(chose[np.argsort(ability)], 5)]
        assert [row[f"share{k + 1}"] for k in range(5)] == pytest.approx(fifths, abs=0.06)
