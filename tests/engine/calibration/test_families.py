"""Mixed formats, partial credit, rating scales, nominal items and weights: against the peers'
answers in tests/reference, and on real data."""
import pytest
from pytest import approx

from engine.calibration.samples import read_rows
from support.program import REFERENCE

EXPECTED = read_rows(REFERENCE / "families-expected.csv")


def figures_of(fit):
    """Each item's row, with its categories' figures as slope0, slope0_se and so on."""
    items = {item["id"]: {"b1": item.get("b"), "b1_se": item.get("b_se"), **item}
             for item in fit["items"]}
    for row in fit.get("categories", []):
        for name in "slope", "intercept":
            items[row["id"]][f"{name}{row['category']}"] = row[name]
            items[row["id"]][f"{name}{row['category']}_se"] = row[f"{name}_se"]
    return items


@pytest.mark.parametrize("data, options",
                         dict.fromkeys((row["data"], row["options"]) for row in EXPECTED))
def test_estimates_and_standard_errors_match_the_peer(tailor, data, options):
    whole, *figures = [row for row in EXPECTED if (row["data"], row["options"]) == (data, options)]
    fit = tailor.json("calibrate", REFERENCE / f"family-{data}-responses.csv", "--prior", "none",
                      "--items", "q*", *options.split())
    assert fit["converged"]
    assert fit["log_likelihood"] == approx(float(whole["value"]), abs=0.01)
    items = figures_of(fit)
    assert set(items) == {row["item"] for row in figures}
    for row in figures:
        tolerance = {"rel": 0.01} if row["figure"].endswith("_se") else {"abs": 0.005}
        assert items[row["item"]][row["figure"]] == approx(float(row["value"]), **tolerance), row
