"""Real data against mirt's fits, and the synthetic three-factor data against its truth."""
import json

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import congruences, numbered, read_rows


def column(fit, key):
    return [item[key] for item in fit["items"]]


@pytest.mark.parametrize("case", range(7))
def test_fits_match_mirt(tailor, shared, case):
    expected = json.loads((shared / "reference/calibration-expected.json").read_text())[case]
    fit = tailor.json("calibrate", shared / "reference" / expected["data"], "--prior", "none",
                      "--model", expected["model"], "--dimensions", expected["dimensions"])
    tolerance = 0.01 if expected["dimensions"] == 1 else 0.5
    assert fit["converged"]
    assert fit["log_likelihood"] == approx(expected["log_likelihood"], abs=tolerance)
    for key, tolerance in (("a", 0.01), ("b", 0.01), ("mdisc", 0.05)):
        if key in expected:
            assert column(fit, key) == approx(expected[key], abs=tolerance)


def test_probit_check(tailor, shared):
    fit = tailor.json("calibrate", shared / "reference/data-lsat7.csv", "--model", "2pl",
                      "--link", "probit")
    assert fit["log_likelihood"] == approx(-2658.785, abs=1e-3)
    assert (fit["g_squared"], fit["g_squared_df"]) == approx((31.66, 21), abs=0.01)
    assert column(fit, "a") == approx([0.5601, 0.6478, 0.9860, 0.4623, 0.4114], abs=2e-4)
    assert column(fit, "intercept") == approx([1.0843, 0.4852, 1.0462, 0.2956, 1.0888], abs=2e-4)


# From mirt 1.45.1 with SE = TRUE and TOL = 1e-6, for the first four items. The GPCM's steps are by
# the delta method on mirt's vcov, with which its printed error of a first step disagrees.
@pytest.mark.parametrize("data, model, expected", [
    ("lsat7", "rasch", {"b": [0.1004, 0.0812, 0.0913, 0.0787]}),
    ("lsat7", "2pl", {"a": [0.1772, 0.1688, 0.3211, 0.1341], "b": [0.264, 0.1093, 0.1154, 0.1301]}),
    ("sat12", "2pl", {"a": [0.1186, 0.1714, 0.1354, 0.1034],
                      "b": [0.1979, 0.0781, 0.1402, 0.2131]}),
    ("science", "grm", {"a": [0.1882, 0.1817, 0.4881, 0.1832],
                        "b1": [0.8142, 0.3045, 0.2591, 0.4481],
                        "b3": [0.231, 0.2343, 0.1118, 0.2313]}),
    ("science", "gpcm", {"a": [0.1741, 0.1453, 0.6711, 0.1432],
                         "b1": [0.651, 0.3037, 0.219, 0.4908],
                         "b3": [0.2742, 0.3009, 0.1137, 0.2882]}),
])
def test_standard_errors_match_mirt(tailor, shared, data, model, expected):
    fit = tailor.json("calibrate", shared / f"reference/data-{data}.csv", "--model", model,
                      "--prior", "weak")
    for key, errors in expected.items():
        assert column(fit, f"{key}_se")[:4] == approx(errors, rel=0.005)


@pytest.mark.parametrize("seed", [1, 2])
def test_scale_is_never_flipped(tailor, shared, seed):
    data = shared / "reference/data-lsat7.csv"
    tailor("calibrate", data, "--model", "2pl", "--seed", seed, "--out", "bank.csv")
    assert all(float(item["a"]) > 0 for item in read_rows("bank.csv"))
    thetas = [float(row["theta"]) for row in tailor.csv("score", "bank.csv", data)]
    perfect = [set(list(row.values())[1:]) == {"1"} for row in read_rows(data)]
    assert thetas[perfect.index(True)] == max(thetas)


def test_three_factors_are_counted_and_recovered(tailor, shared):
    fit = tailor.json("calibrate", shared / "workloads/c3-grm3f-5000x30.csv", "--model", "grm",
                      "--dimensions", "1-4", "--no-se")
    assert [row["converged"] for row in fit["comparison"]] == [True] * 4
    assert min(fit["comparison"], key=lambda row: row["bic"])["dimensions"] == 3
    assert fit["dimensions"] == 3
    truth = read_rows(shared / "workloads/c3-grm3f-5000x30-true.csv")
    slopes = np.array([numbered(row, "a") for row in truth])
    loadings = slopes / np.sqrt(1.702 ** 2 + (slopes ** 2).sum(axis=1, keepdims=True))
    found = np.array([numbered(item, "loading") for item in fit["items"]])
    assert congruences(found, loadings).min() >= 0.99


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_five_personality_scales_are_found(tailor, shared, rotation):
    fit = tailor.json("calibrate", shared / "samples/resp_wide_bfi500.csv", "--model", "grm",
                      "--dimensions", 5, "--rotation", rotation)
    assert fit["converged"] and fit["log_likelihood_error"] < 0.1
    sizes = np.abs([numbered(item, "loading") for item in fit["items"]])
    factor_of_scale = sizes.reshape(5, 5, 5).mean(axis=1).argmax(axis=1)
    assert sorted(factor_of_scale) == [0, 1, 2, 3, 4]
    assert (sizes.argmax(axis=1) == factor_of_scale.repeat(5)).sum() >= 22
