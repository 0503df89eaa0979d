import csv
from pathlib import Path

import numpy as np
import pytest
from scipy import special

from engine.calibration import chains
from engine.calibration.pilots import (GRID, adaptive, column, curve, log_likelihoods, pilot,
                                       write_answers, write_bank)

HERE = Path(__file__).parent
SMALL = HERE / "small.csv"


def gibbs(tailor, answers, model, *options, **more):
    return tailor.json("calibrate", answers, "--method", "gibbs", "--model", model, *options,
                       **more)


def moments(path):
    """Per parameter: its mean and its mean square, each with a Monte Carlo error."""
    return {name: np.array([chains.mean_and_error(draws ** power) for power in (1, 2)])
            for name, draws in chains.read_draws(path).items()}


def sample(tailor, answers, model, *options, **more):
    gibbs(tailor, answers, model, "--draws", "draws.csv", *options, **more)
    return moments("draws.csv")


def assert_agree(left, right):
    assert left.keys() == right.keys()
    z = np.array([(left[name][:, 0] - right[name][:, 0])
                  / np.hypot(left[name][:, 1], right[name][:, 1]) for name in left])
    assert abs(z).max() < 4 and np.sqrt((z ** 2).mean()) < 1.6, z


def stan_moments():
    """From bench/peers/cmdstan.py on small.csv, with 4 chains of 10,000 draws."""
    rows = list(csv.reader((HERE / "small_stan.csv").read_text().splitlines()))[1:]
    return {row[0]: np.array(row[1:], float).reshape(2, 2) for row in rows}


@pytest.mark.parametrize("sampler, ess, isa", [("grid", 6000, "best"), ("grid", 1000, "avx2"),
                                               ("grid", 1000, "portable"),
                                               ("augmentation", 400, "best")])
def test_the_samplers_agree_with_stan(tailor, sampler, ess, isa):
    found = sample(tailor, SMALL, "3pl", "--sampler", sampler, "--ess", ess,
                   env={"TAILOR_ISA": isa})
    assert_agree(found, stan_moments())


@pytest.mark.parametrize("model, options", [
    ("2pl", ["--prior-a", "normal:0,1", "--prior-b", "normal:0.5,1"]),
    ("3pl", ["--prior-c", "beta:1,1", "--prior-b", "normal:0,1"]),
    ("4pl", ["--prior-c", "beta:2,5", "--prior-d", "beta:5,2"]),
    ("3pl", ["--anchors", "anchors.csv"]),
])
def test_the_samplers_agree_with_each_other(tailor, model, options):
    _, a, b, answers = pilot(1, 30, 5, c=0.15, missing=0.15, mean=0.4)
    write_bank("anchors.csv", a=a[:3] + 0.5, b=b[:3], c=[0.1] * 3)
    write_answers(answers)
    assert_agree(sample(tailor, "answers.csv", model, *options, "--ess", 2000),
                 sample(tailor, "answers.csv", model, *options, "--sampler", "augmentation"))


def test_the_summaries_are_those_of_the_draws(tailor):
    result = gibbs(tailor, SMALL, "3pl", "--draws", "draws.csv", "--chains", 3)
    draws = chains.read_draws("draws.csv")
    assert result["converged"] and result["max_r_hat"] < 1.01 and result["min_ess"] >= 400
    assert len(draws) == len(result["posterior"]) == 15
    for row in result["posterior"]:
        own = draws[f"{row['id']}_{row['parameter']}"]
        assert own.shape == (3, result["draws"])
        assert [row[key] for key in ("mean", "sd", "lower", "upper", "r_hat")] == pytest.approx(
            [own.mean(), own.std(ddof=1), *np.quantile(own, [0.025, 0.975]), chains.r_hat(own)],
            abs=5e-4)
        assert row["ess"] == pytest.approx(chains.bulk_ess(own), rel=0.02)
        assert row["tail_ess"] == pytest.approx(chains.tail_ess(own), rel=0.05)
    assert result["items"][0]["a"] == pytest.approx(draws["q1_a"].mean(), abs=1e-5)


def test_only_the_seed_changes_the_result(tailor):
    one, two, other = (gibbs(tailor, SMALL, "2pl", "--threads", threads, "--seed", seed)
                       for threads, seed in ((1, 5), (2, 5), (2, 6)))
    assert one == two and one["items"] != other["items"]


def test_intervals_cover_a_truth_drawn_from_the_priors(tailor):
    rows = tailor.json("study", "recovery", "--method", "gibbs", "--model", "3pl", "--sizes", 100,
                       "--lengths", 10, "--replications", 40, "--sweeps", 500, "--chains", 2,
                       "--true-a", "lognormal:0,0.5", "--true-b", "normal:0,2",
                       "--true-c", "beta:5,17")["results"]
    assert 0.93 <= column(rows, "coverage").mean() <= 0.97


def test_a_long_sharp_test_is_integrated_finely_enough(tailor):
    _, a, b, answers = pilot(2, 200, 200)
    result = gibbs(tailor, write_answers(answers), "2pl", "--sweeps", 300, "--chains", 1,
                   "--force")
    found = [column(result["items"], key) for key in "ab"]
    prior = -GRID ** 2 / 2 - special.logsumexp(-GRID ** 2 / 2)
    exact = special.logsumexp(log_likelihoods(answers, curve(GRID, *found)) + prior, axis=1).sum()
    assert result["log_likelihood"] == pytest.approx(exact, abs=0.02)
    assert np.corrcoef(found[1], b)[0, 1] > 0.96


def test_anchors_put_adaptive_answers_on_their_scale(tailor):
    _, a, b, complete = pilot(3, 1500, 24, mean=0.6, sd=1.2)
    write_answers(adaptive(complete, a, b, 10))
    write_bank("anchors.csv", a=a[:16], b=b[:16])
    result = gibbs(tailor, "answers.csv", "2pl", "--anchors", "anchors.csv")
    assert column(result["items"], "b")[:16] == pytest.approx(b[:16])
    truth = [*np.column_stack([a, b])[16:].ravel(), 0.6, 1.2]
    z = (column(result["posterior"], "mean") - truth) / column(result["posterior"], "sd")
    assert abs(z).max() < 3.5


def test_the_scale_constant_only_divides_the_slopes(tailor):
    plain, scaled = (column(gibbs(tailor, SMALL, "2pl", "--scale", scale)["posterior"], "upper")
                     for scale in (1, 1.7))
    assert scaled * np.tile([1.7, 1], 5) == pytest.approx(plain)


def test_an_item_that_everyone_got_right_is_set_aside(tailor):
    answers = pilot(4, 80, 5)[3]
    answers[:, 1] = 1
    answers[7] = np.nan
    result = gibbs(tailor, write_answers(answers), "3pl")
    assert {row["id"] for row in result["posterior"]} == {"q1", "q3", "q4", "q5"}
    assert result["empty_people"] == 1


def test_chains_that_have_not_converged_write_no_bank(tailor):
    message = tailor.error("calibrate", SMALL, "--method", "gibbs", "--model", "3pl", "--sampler",
                           "augmentation", "--max-iterations", 400, "--out", "bank.csv")
    assert "not converged" in message and not Path("bank.csv").exists()


@pytest.mark.parametrize("options, words", [
    (["--model", "grm", "--method", "gibbs"], "use the method em"),
    (["--model", "2pl", "--method", "gibbs", "--link", "probit"], "probit"),
    (["--model", "2pl", "--chains", 2], "--chains needs --method gibbs"),
    (["--model", "2pl", "--draws", "draws.csv"], "--draws needs --method gibbs"),
    (["--model", "2pl", "--method", "gibbs", "--max-iterations", 10], "--max-iterations is too"),
    (["--model", "2pl", "--method", "gibbs", "--prior-a", "none"], "--prior-a is none"),
    (["--model", "3pl", "--method", "gibbs", "--prior-c", "none"], "--prior-c is none"),
    (["--model", "2pl", "--method", "gibbs", "--keep", 50], "cannot reach an ESS"),
])
def test_unsuitable_options_are_refused(tailor, options, words):
    assert words in tailor.error("calibrate", SMALL, *options, status=2)
