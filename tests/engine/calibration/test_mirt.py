"""Fits to synthetic data against mirt's: see tests/reference."""
import pytest
from pytest import approx

from engine.calibration.samples import read_rows
from support.program import REFERENCE

EXPECTED = read_rows(REFERENCE / "fit-expected.csv")


@pytest.mark.parametrize("case", dict.fromkeys(row["case"] for row in EXPECTED))
def test_estimates_and_standard_errors_match_mirt(tailor, case):
    whole, *figures = [row for row in EXPECTED if row["case"] == case]
    fit = tailor.json("calibrate", REFERENCE / f"fit-{case}-responses.csv", "--prior", "none",
                      "--model", whole["model"], "--dimensions", whole["dimensions"])
    one_trait = whole["dimensions"] == "1"
    assert fit["converged"]
    assert fit["log_likelihood"] == approx(float(whole["value"]), abs=0.01 if one_trait else 0.5)
    items = {item["id"]: item for item in fit["items"]}
    assert set(items) == {row["item"] for row in figures}
    for row in figures:
        tolerance = {"abs": 0.01 if one_trait else 0.05}
        if row["figure"].endswith("_se"):
            tolerance = {"rel": 0.01}
        assert items[row["item"]][row["figure"]] == approx(float(row["value"]), **tolerance), row
