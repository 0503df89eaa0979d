"""Priors learned from the items, and a bank that knows how little a small pilot taught it."""
from statistics import fmean

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import read_rows
from itembank.exam.exams import EXAM, write_rows

TEST = ["--estimator", "eap", "--min-items", 20, "--max-items", 20, "--examinees", 1000]


def write_pilot(rng, theta, a, b, each=None, turned=()):
    """2PL answers to `each` random items, with those of `turned` scored the wrong way round."""
    right = rng.random((len(theta), len(a))) < 1 / (1 + np.exp(-a * (theta[:, None] - b)))
    right[:, list(turned)] ^= True
    given = rng.random(right.shape).argsort(axis=1) < (each or len(a))
    np.savetxt("pilot.csv", np.where(given, right.astype(int).astype(str), ""), fmt="%s",
               delimiter=",", header=",".join(f"q{n}" for n in range(len(a))), comments="")
    return right


def standard(rng, people):
    theta = rng.normal(size=people)
    return (theta - theta.mean()) / theta.std()


def column(fit, key):
    return np.array([item[key] for item in fit["items"]], float)


@pytest.mark.parametrize("model", ["2pl", "3pl", "grm"])
def test_intervals_cover_after_a_small_pilot(tailor, model):
    coverage = {"learned": [], "weak": []}
    for seed in range(2, 8):
        tailor("bank", "generate", "--model", model, "--items", 100, "--seed", seed, "--slope",
               ["lognormal:0.3,0.3", "uniform:0.5,2.5"][seed % 2], "--out", "true.csv")
        tailor("pilot", "true.csv", "--examinees", 100, "--seed", seed, "--out", "pilot.csv")
        for prior, found in coverage.items():
            tailor("calibrate", "pilot.csv", "--model", model, "--prior", prior, "--force",
                   *(["--categories", 5] if model == "grm" else []), "--out", "bank.csv")
            found.append(tailor.json("simulate", "bank.csv", "--true-bank", "true.csv",
                                     *TEST)["coverage"])
    assert fmean(coverage["weak"]) < 0.925 <= fmean(coverage["learned"]) <= 0.97


@pytest.mark.parametrize("mean_slope, mean_difficulty", [(0.7, -1), (2.5, 0.7)])
def test_the_people_set_the_scale(tailor, mean_slope, mean_difficulty):
    """Many items and few people, with items far from what the priors start at."""
    rng = np.random.default_rng(1)
    a, b = mean_slope * rng.uniform(0.5, 1.5, 400), rng.normal(mean_difficulty, 0.7, 400)
    write_pilot(rng, standard(rng, 100), a, b)
    fit = tailor.json("calibrate", "pilot.csv", "--model", "2pl", "--out", "bank.csv")
    assert fit["prior"] == "learned"
    assert fit["learned_a_mean"] == approx(a.mean(), rel=0.06)
    assert fit["learned_a_sd"] == approx(a.std(), rel=0.25)
    assert fit["learned_b_mean"] == approx(mean_difficulty, abs=0.1)
    scores = np.array([float(row["theta"])
                       for row in tailor.csv("score", "bank.csv", "pilot.csv")])
    assert (scores.mean(), scores.std()) == approx((0, 1), abs=0.06)


def test_estimates_are_near_exact_posterior_means(tailor):
    """Against sums over draws from the true prior, with the abilities known."""
    rng = np.random.default_rng(2)
    theta, draws = standard(rng, 100), (rng.normal(1.5, 0.35, 8000), rng.normal(size=8000))
    right = write_pilot(rng, theta, draws[0][:200], draws[1][:200])
    logits = draws[0][:, None] * (theta - draws[1][:, None])
    weights = np.exp(logits @ right - np.logaddexp(0, logits).sum(axis=1)[:, None])
    weights /= weights.sum(axis=0)
    means = draws[0] @ weights
    sds = np.sqrt(draws[0] ** 2 @ weights - means ** 2)
    tailor("calibrate", "pilot.csv", "--model", "2pl", "--out", "bank.csv")
    bank = read_rows("bank.csv")
    assert np.sqrt(np.mean((np.array([float(row["a"]) for row in bank]) - means) ** 2)) < 0.1
    assert fmean(float(row["uncertainty_slope"]) for row in bank) == approx(sds.mean(), rel=0.15)


def test_default_depends_on_the_items_and_on_stated_priors(tailor):
    def prior(items, *options):
        rng = np.random.default_rng(3)
        write_pilot(rng, standard(rng, 300), np.ones(items), rng.normal(size=items))
        fit = tailor.json("calibrate", "pilot.csv", "--model", "2pl", "--out", "b.csv", *options)
        return fit["prior"], "uncertainty_level" in read_rows("b.csv")[0]

    assert (prior(19), prior(20)) == (("weak", True), ("learned", True))
    assert prior(8, "--prior", "learned") == ("learned", True)
    assert prior(20, "--prior", "weak") == ("weak", False)
    assert prior(20, "--prior-a", "lognormal:0,0.5") == ("weak", True)
    for options in (["--prior-a", "normal:1,1"], ["--method", "jml"], ["--dimensions", 2]):
        assert "learned" in tailor.error("calibrate", "pilot.csv", "--model", "2pl", "--prior",
                                         "learned", *options, status=2)


def test_chance_is_no_miskey_but_a_wrong_key_is(tailor):
    rng = np.random.default_rng(4)
    a, b = rng.lognormal(0, 0.3, 300), rng.normal(size=300)
    a[:3], b[:3] = 1.8, 0
    write_pilot(rng, standard(rng, 400), a, b, each=30, turned=range(3))

    def held_for_falling(*options):
        fit = tailor.json("calibrate", "pilot.csv", "--model", "2pl", "--force", *options)
        return [item["id"] for item in fit["items"]
                if item["status"] != "estimated" and (item["a"] or 0) < 0]

    assert held_for_falling() == ["q0", "q1", "q2"]
    assert len(held_for_falling("--prior", "weak")) > 3


def test_ratings_worded_in_reverse_keep_their_slopes(tailor):
    rows = [{"id": f"r{n}", "model": "GRM", "a": sign * 1.6, "b1": -sign, "b2": 0, "b3": sign}
            for n, sign in enumerate([1, 1, -1] * 8)]
    tailor("pilot", write_rows("true.csv", rows), "--examinees", 300, "--out", "pilot.csv")
    fit = tailor.json("calibrate", "pilot.csv", "--model", "grm")
    assert column(fit, "a") == approx([row["a"] for row in rows], abs=0.55)


def uncertain_bank(**uncertainty):
    return write_rows("bank.csv", [
        {"id": f"q{n}", "a": 1.5, "b": b, "uncertainty_pivot": 0,
         **{f"uncertainty_{part}": sd for part, sd in uncertainty.items()}}
        for n, b in enumerate(np.linspace(-1, 1, 9))])


def score(tailor, bank):
    write_rows("answers.csv", [{f"q{n}": int(n < 6) for n in range(9)}])
    row = tailor.csv("score", bank, "answers.csv", "--estimator", "eap")[0]
    return float(row["theta"]), float(row["se"])


def test_score_averages_over_the_items_errors(tailor):
    rng, theta = np.random.default_rng(5), np.linspace(-4, 4, 161)
    posterior = np.exp(-theta ** 2 / 2)
    for n, b in enumerate(np.linspace(-1, 1, 9)):
        logits = 1.5 * (theta - b) + rng.normal(0, 0.9, (5000, 1)) \
            + rng.normal(0, 0.3, (5000, 1)) * theta
        posterior *= (1 / (1 + np.exp(-logits if n < 6 else logits))).mean(axis=0)
    mean = np.average(theta, weights=posterior)
    exact = mean, np.sqrt(np.average((theta - mean) ** 2, weights=posterior))
    assert score(tailor, uncertain_bank(level=0.9, slope=0.3)) == approx(exact, abs=0.015)
    assert score(tailor, uncertain_bank())[1] < exact[1] - 0.03


def test_error_of_the_scale_adds_to_the_se_where_it_matters(tailor):
    theta, se = score(tailor, uncertain_bank())
    assert score(tailor, uncertain_bank(level=0.03, origin=0.02, unit=0.01)) == (theta, se)
    assert score(tailor, uncertain_bank(level=0.03, origin=0.2, unit=0.1)) == approx(
        (theta, np.sqrt(se ** 2 + 0.2 ** 2 + (0.1 * theta) ** 2)), abs=1e-4)
    assert "uncertainty_level" in tailor.error("bank", "show", uncertain_bank(level=-1))


def test_selection_prefers_the_better_known_item(tailor):
    write_rows("bank.csv", [{"id": "vague", "a": 1.6, "b": 0, "uncertainty_level": 1},
                            {"id": "known", "a": 1.5, "b": 0, "uncertainty_level": 0.1}])
    write_rows("answers.csv", [{"vague": 0, "known": 1}])
    run = tailor.json("simulate", "bank.csv", "--max-items", 1, "--min-items", 1, "--trace",
                      "--responses", "answers.csv")
    assert [step["item"] for step in run["steps"]] == ["known"]


def test_uncertainty_survives_an_exam_file_and_a_link(tailor):
    given = uncertain_bank(slope=0.3, level=0.4, origin=0.1, unit=0.07)
    tailor("bank", "import", EXAM, given, "--min-items", 1, "--max-items", 9)
    tailor("bank", "export", EXAM, "--out", "again.csv")
    assert score(tailor, "again.csv") == score(tailor, EXAM) == score(tailor, given)

    write_rows("target.csv", [{"id": row["id"], "a": 0.75, "b": 2 * float(row["b"]) + 1}
                              for row in read_rows(given)])
    tailor("bank", "link", given, "target.csv", "--out", "linked.csv")
    linked = read_rows("linked.csv")[0]
    assert [float(linked[f"uncertainty_{part}"]) for part in ("slope", "level", "pivot", "origin")
            ] == approx([0.15, 0.4, 1, 0.2], abs=1e-3)
