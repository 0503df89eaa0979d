import pytest


@pytest.mark.parametrize("model, truth", [
    ("2pl", []),
    ("3pl", ["--true-c", "beta:5,17"]),
    ("4pl", ["--true-c", "beta:5,17", "--true-d", "beta:17,5"]),
])
def test_intervals_cover_93_to_97_percent_of_a_truth_from_the_priors(tailor, model, truth):
    rows = tailor.json("study", "recovery", "--method", "gibbs", "--model", model, "--sizes", 300,
                       "--lengths", 10, "--replications", 200, "--true-a", "lognormal:0,0.5",
                       "--true-b", "normal:0,2", *truth, timeout=1500)["results"]
    assert len(rows) == int(model[0])
    for row in rows:
        assert 0.93 <= row["coverage"] <= 0.97
        assert row["rmse"] == pytest.approx(row["claimed"], rel=0.1)
