import itertools
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from engine.calibration.pilots import column, curve, write_bank

SMALL = ["study", "recovery", "--sizes", "200,400", "--lengths", "8", "--replications", 5]


def test_sampling_matches_the_exact_distribution_of_the_textbooks_estimate(tailor):
    a, b = np.array([1.0, 1.5, 0.7, 0.6, 1.8]), np.linspace(-0.5, 0.5, 5)
    patterns = np.array(list(itertools.product((0, 1), repeat=5)))
    chances = np.where(patterns, curve([0.5], a, b), 1 - curve([0.5], a, b)).prod(axis=1)
    estimates = [optimize.brentq(lambda theta: a @ (pattern - curve([theta], a, b)[0]), -9, 9)
                 for pattern in patterns[1:-1]]
    estimates = np.array([-np.log(10), *estimates, np.log(10)])
    mean = chances @ estimates
    result = tailor.json("study", "sampling", "--sittings", 40000)
    assert result["theoretical_se"] == pytest.approx(0.7829669, abs=1e-7)
    assert result["mean"] == pytest.approx(mean, abs=4 * result["mean_se"])
    assert result["sd"] == pytest.approx(np.sqrt(chances @ (estimates - mean) ** 2), rel=0.015)
    assert result["extreme"] == pytest.approx(chances[0] + chances[-1], abs=0.006)


def test_on_a_long_test_the_spread_is_the_theoretical_one(tailor):
    write_bank("form.csv", a=np.resize([0.8, 1.13, 1.57], 100), b=np.linspace(-2, 2, 100))
    result = tailor.json("study", "sampling", "form.csv", "--theta", -1, "--sittings", 4000)
    assert result["sd"] == pytest.approx(result["theoretical_se"], rel=0.05)
    assert result["coverage"] == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("model", ["1pl", "2pl", "3pl"])
def test_easy_and_hard_tests_centre_on_the_same_ability(tailor, model):
    rows = tailor.json("study", "invariance", "--model", model)["tests"]
    assert [row["level"] for row in rows] == ["easy", "medium", "hard"]
    assert column(rows, "mean") == pytest.approx(0.5, abs=0.13)
    assert column(rows, "sd") == pytest.approx(column(rows, "theoretical_se"), rel=0.3)


@pytest.mark.parametrize("method, model, parameters", [
    ("em", "2pl", "ab"), ("em", "grm", "ab"), ("em", "gpcm", "ab"), ("jml", "rasch", "b"),
    ("conditional", "2pl", "ab"), ("gibbs", "2pl", "ab")])
def test_errors_shrink_with_the_sample_as_each_method_claims(tailor, method, model, parameters):
    rows = tailor.json("study", "recovery", "--method", method, "--model", model, "--sizes",
                       "1600,400", "--lengths", 12, "--replications", 4, "--true-b", "uniform:-1,1"
                       )["results"]
    assert [(row["parameter"], row["people"]) for row in rows] == list(
        itertools.product(parameters, (400, 1600)))
    rmse = column(rows, "rmse")
    assert (rmse[1::2] < 0.8 * rmse[::2]).all()
    assert rmse == pytest.approx(column(rows, "claimed"), rel=0.45)


def test_a_small_version_of_the_papers_study(tailor):
    result = tailor.json("study", "recovery", "--preset", "paper", "--sizes", 1000, "--lengths",
                         20, "--replications", 2, "--priors", "b-narrow")
    assert (result["method"], result["model"], result["scale"]) == ("gibbs", "3pl", 1.7)
    assert [row["published"] for row in result["results"]] == [None, 0.4445, None]
    assert result["results"][1]["rmse"] < 0.4445 and result["not_converged"] == 0


def test_the_preset_has_54_conditions(tailor):
    result = tailor.json("study", "recovery", "--preset", "paper", "--method", "conditional",
                         "--replications", 1)
    assert result["conditions"] == 54
    assert sum(row["published"] is not None for row in result["results"]) == 18


def test_the_preset_leaves_out_priors_that_the_model_lacks(tailor):
    rows = tailor.json(*SMALL, "--preset", "paper", "--method", "em", "--model", "rasch")["results"]
    assert {row["priors"] for row in rows} == {"b-narrow", "b-wide"}


def test_the_scale_constant_does_not_change_rasch_recovery(tailor):
    plain, scaled = (tailor.json(*SMALL, "--model", "rasch", "--scale", scale)["results"]
                     for scale in (1, 1.7))
    assert column(scaled, "rmse") == pytest.approx(column(plain, "rmse"))


def test_shards_and_threads_give_the_same_result(tailor):
    whole = tailor.json(*SMALL, "--threads", 1)
    assert tailor.json(*SMALL, "--threads", 2) == whole
    for shard in ("3/3", "1/3", "2/3"):
        assert tailor(*SMALL, "--work", "fits", "--shard", shard).stdout == ""
    assert "Found 10 of 10" in tailor(*SMALL, "--work", "fits").stderr
    assert tailor.json(*SMALL, "--work", "fits") == whole


def test_other_settings_and_damaged_lines_are_never_reused(tailor):
    whole = tailor.json(*SMALL, "--work", "fits")
    assert "Found" not in tailor(*SMALL, "--work", "fits", "--shard", "2/2", "--seed", 2).stderr
    journal = Path("fits/1-of-1.fits")
    journal.write_text(journal.read_text().replace(" 8 ", " 9 ", 1)[:-40])
    assert "Found 8 of 10" in tailor(*SMALL, "--work", "fits").stderr
    assert "Found 10 of 10" in tailor(*SMALL, "--work", "fits").stderr
    assert tailor.json(*SMALL, "--work", "fits") == whole


def test_a_killed_study_resumes(tailor):
    study = [*SMALL, "--method", "gibbs", "--sweeps", 300]
    journal = Path("fits/1-of-1.fits")
    with subprocess.Popen(tailor.command(*study, "--work", "fits", "--threads", 1),
                          stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    resumed = tailor(*study, "--work", "fits")
    assert "Found" in resumed.stderr and resumed.stdout == tailor(*study).stdout


@pytest.mark.parametrize("options, words", [
    (["--shard", "1/2"], "--shard needs --work"),
    (["--shard", "3/2", "--work", "fits"], "K from 1 to N"),
    (["--sizes", "100,many"], "many"),
    (["--priors", "a=beta:1,1"], "normal or lognormal"),
    (["--priors", "wide"], "--priors wide"),
    (["--model", "rasch", "--priors", "a=normal:0,1"], "model rasch does not give"),
    (["--model", "2pl", "--priors", "c-wide"], "c-wide is for c"),
    (["--method", "gibbs", "--max-iterations", 10], "--max-iterations is too small"),
    (["--true-c", "0.2"], "--true-c needs"),
    (["--method", "jml", "--model", "grm"], "use the method em"),
    (["--sizes", "1e7", "--lengths", 1000], "at most"),
])
def test_bad_grids_are_refused(tailor, options, words):
    assert words in tailor.error(*SMALL, *options, status=2)
