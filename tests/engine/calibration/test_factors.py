"""Item factor analysis, against brute force and known truth."""
import copy

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import (abilities, answer, congruences, correlations, fitted_items,
                                        log_likelihood, make_items, numbered, read_rows,
                                        write_answers)


def ratings(model, dimensions, people=1000, each=5, correlation=0.4, **options):
    rng = np.random.default_rng(4)
    items = make_items(rng, each * dimensions, model, dimensions, **{"slope": 1.7, **options})
    answers = answer(rng, items, abilities(rng, people, dimensions, correlation), 0.05)
    write_answers("ratings.csv", answers)
    with open("scales.csv", "w") as file:
        file.write("id,factor\n" + "".join(f"I{j},T{j % dimensions}\n" for j in range(len(items))))
    return items, answers


def matrix(fit, stem):
    return np.array([numbered(item, stem) for item in fit["items"]])


@pytest.mark.parametrize("model, link", [("2pl", "logit"), ("2pl", "probit"), ("grm", "logit"),
                                         ("grm", "probit"), ("gpcm", "logit"), ("3pl", "logit"),
                                         ("4pl", "probit")])
def test_fit_is_a_maximum_of_the_likelihood(tailor, model, link):
    _, answers = ratings(model, 2, each=8, probit=link == "probit", slope=1.2)
    fit = tailor.json("calibrate", "ratings.csv", "--model", model, "--link", link,
                      "--dimensions", 2, "--rotation", "oblimin")
    items, covariance = fitted_items(fit), correlations(fit)

    def log_posterior(candidate):
        prior = sum(4 * np.log(item.lower) + 16 * np.log(1 - item.lower) for item in candidate
                    if item.lower > 0)
        return log_likelihood(candidate, answers, covariance, points=49) + prior

    exact = log_likelihood(items, answers, covariance, points=49)
    assert fit["log_likelihood"] == approx(exact, abs=0.01 + fit["log_likelihood_error"])
    best = log_posterior(items)
    for sign in (-1, 1):
        moves = [copy.deepcopy(items) for _ in range(3)]
        moves[0][3].slopes[1] += 0.04 * sign
        moves[1][3].intercepts[len(items[3].intercepts) // 2] += 0.04 * sign
        moves[2][3].lower += 0.01 * sign
        assert all(log_posterior(moved) < best for moved in moves[:3 if items[3].lower else 2])


def test_stated_error_covers_the_truth_in_four_dimensions(tailor):
    _, answers = ratings("grm", 4, people=250, each=4, slope=1.2)
    for seed in (1, 2, 3):
        fit = tailor.json("calibrate", "ratings.csv", "--model", "grm", "--pattern", "scales.csv",
                          "--seed", seed)
        exact = log_likelihood(fitted_items(fit), answers, correlations(fit), points=19)
        assert 0 < fit["log_likelihood_error"] < 0.1
        assert fit["log_likelihood"] == approx(exact, abs=4 * fit["log_likelihood_error"])


def test_eight_factors_are_recovered(tailor):
    items, _ = ratings("grm", 8, people=700, each=4, slope=2)
    fit = tailor.json("calibrate", "ratings.csv", "--model", "grm", "--dimensions", 8,
                      "--rotation", "oblimin")
    assert fit["converged"] and fit["log_likelihood_error"] < 0.2
    assert congruences(matrix(fit, "a"), np.array([item.slopes for item in items])).min() > 0.9
    assert correlations(fit)[np.triu_indices(8, 1)].mean() == approx(0.4, abs=0.08)


def test_rotations_optimise_their_criteria_and_keep_the_fit(tailor):
    ratings("grm", 3)
    fits = {rotation: tailor.json("calibrate", "ratings.csv", "--model", "grm", "--dimensions", 3,
                                  "--rotation", rotation)
            for rotation in ("none", "varimax", "oblimin")}
    loadings = {rotation: matrix(fit, "loading") for rotation, fit in fits.items()}
    common = loadings["none"] @ loadings["none"].T
    for rotation, fit in fits.items():
        implied = loadings[rotation] @ correlations(fit) @ loadings[rotation].T
        assert implied == approx(common, abs=1e-7)
        assert matrix(fit, "communality")[:, 0] == approx(np.diag(common))
        assert matrix(fit, "mdisc") == approx(matrix(fits["none"], "mdisc"))
        assert (matrix(fit, "a").sum(axis=0) > 0).all()
        assert (np.diff((loadings[rotation] ** 2).sum(axis=0)) <= 0).all()

    def quartimin(pattern):
        return np.sum((pattern ** 2).sum(axis=1) ** 2 - (pattern ** 4).sum(axis=1))

    rng = np.random.default_rng(0)
    for _ in range(50):
        nudge = np.eye(3) + 0.01 * rng.standard_normal((3, 3))
        turned = loadings["varimax"] @ np.linalg.qr(nudge)[0]
        assert (turned ** 2).var(axis=0).sum() <= (loadings["varimax"] ** 2).var(axis=0).sum()
        lengths = np.sqrt(np.diag(nudge @ correlations(fits["oblimin"]) @ nudge.T))
        bent = loadings["oblimin"] @ np.linalg.inv(nudge) * lengths
        assert quartimin(bent) >= quartimin(loadings["oblimin"])


def test_confirmatory_fit_gives_a_bank_with_its_correlations(tailor):
    items, _ = ratings("grm", 3, people=2000, correlation=0.6)
    fit = tailor.json("calibrate", "ratings.csv", "--model", "grm", "--pattern", "scales.csv",
                      "--out", "bank.csv")
    assert [factor["name"] for factor in fit["factors"]] == ["T0", "T1", "T2"]
    assert fit["parameters"] == 15 * 4 + 3
    first = fit["factors"][0]
    assert 0.01 < first["correlation2_se"] < 0.04
    assert first["correlation2"] == approx(0.6, abs=3 * first["correlation2_se"])
    truth = np.array([item.slopes for item in items])
    assert ((matrix(fit, "a") == 0) == (truth == 0)).all()
    z = [(row[f"a{j % 3 + 1}"] - truth[j, j % 3]) / row[f"a{j % 3 + 1}_se"]
         for j, row in enumerate(fit["items"])]
    assert 0.5 < np.std(z) < 1.6
    stored = read_rows("bank.csv")[0]["trait_correlation"].split()
    assert list(map(float, stored)) == approx(correlations(fit)[np.tril_indices(3, -1)], abs=1e-6)


def test_bank_of_several_factors_is_scored_simulated_and_anchored(tailor):
    ratings("grm", 2)
    first = tailor.json("calibrate", "ratings.csv", "--model", "grm", "--pattern", "scales.csv",
                        "--out", "bank.csv")
    assert len(tailor.csv("score", "bank.csv", "ratings.csv")) == 1000
    assert tailor.json("simulate", "bank.csv", "--examinees", 20)["examinees"] == 20
    again = tailor.json("calibrate", "ratings.csv", "--model", "grm", "--pattern", "scales.csv",
                        "--anchors", "bank.csv", "--free", "I0,I1")
    assert matrix(again, "a") == approx(matrix(first, "a"), abs=0.01)
    assert correlations(again) == approx(correlations(first), abs=0.01)


def test_rasch_factors_have_free_variances(tailor):
    ratings("rasch", 2, people=3000, each=8, slope=1.5)
    fit = tailor.json("calibrate", "ratings.csv", "--model", "rasch", "--pattern", "scales.csv")
    for factor in fit["factors"]:
        assert factor["variance"] == approx(2.25, abs=3 * factor["variance_se"])


def test_bifactor_pattern_needs_uncorrelated_factors(tailor, tmp_path):
    ratings("grm", 3, correlation=0.5)
    rows = "".join(f"I{j},1,{int(j % 3 == 0)},{int(j % 3 == 1)},{int(j % 3 == 2)}\n"
                   for j in range(15))
    (tmp_path / "marks.csv").write_text("id,general,x,y,z\n" + rows)
    command = ["calibrate", "ratings.csv", "--model", "grm", "--pattern", "marks.csv"]
    assert "--uncorrelated" in tailor.error(*command, status=2)
    fit = tailor.json(*command, "--uncorrelated")
    assert correlations(fit) == approx(np.eye(4))
    assert (matrix(fit, "loading")[:, 0] ** 2).sum() / matrix(fit, "communality").sum() == approx(
        0.5, abs=0.1)


def test_item_missing_from_the_pattern_is_named(tailor, tmp_path):
    ratings("2pl", 2)
    (tmp_path / "scales.csv").write_text("id,factor\nI0,a\nI1,a+b\n")
    assert "item I2 is on no factor" in tailor.error("calibrate", "ratings.csv", "--model", "2pl",
                                                     "--pattern", "scales.csv")


def test_heywood_cases_are_named(tailor):
    _, answers = ratings("2pl", 2)
    write_answers("ratings.csv", np.hstack([answers, answers[:, :1]]))
    fit = tailor.json("calibrate", "ratings.csv", "--model", "2pl", "--dimensions", 2)
    assert [item["id"] for item in fit["items"] if item["status"] == "heywood"] == ["I0", "I10"]
    assert "Heywood" in fit["warnings"][0] and "I0, I10" in fit["warnings"][0]


def test_comparison_and_pictures(tailor, tmp_path):
    ratings("grm", 2)
    fit = tailor.json("calibrate", "ratings.csv", "--model", "grm", "--dimensions", "1-3",
                      "--report", "report.html", "--surface", "I3")
    one, two, _ = fit["comparison"]
    assert fit["dimensions"] == 2 and two["df"] == 9 and two["p"] < 1e-6
    assert two["chi_squared"] == approx(2 * (two["log_likelihood"] - one["log_likelihood"]))
    assert two["aic"] == approx(2 * two["parameters"] - 2 * two["log_likelihood"])
    assert two["bic"] == approx(np.log(1000) * two["parameters"] - 2 * two["log_likelihood"])
    page = (tmp_path / "report.html").read_text()
    for title in ("Loadings", "Item vectors", "Response surfaces of I3", "Category 3"):
        assert title in page
