"""tailor score: the reference cases, the known pitfalls, and its output."""
import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest

from support.program import REFERENCE
from ui.cli.inputs import B3, many_answers, write

CASES = ["2pl", "3pl", "4pl", "gpcm", "grm", "peaks", "sharp"]
WORKED = "id,a,b\ni1,1.0,-1\ni2,1.2,0\ni3,0.8,1\n"
TWO_PEAKS = "id,a,b,c\ni1,1.5,-2.5,.2\ni2,1,-1,.2\ni3,2,0,.2\ni4,2,0.5,.2\ni5,1,2.5,.2\n"


def files(bank, *rows):
    """Writes a bank, and people who answer its items in order."""
    ids = [line.split(",")[0].strip('"') for line in bank.splitlines()[1:]]
    lines = [f"id,{','.join(ids)}", *(f"p{n},{row}" for n, row in enumerate(rows, 1))]
    return write("bank.csv", bank), write("answers.csv", "\n".join(lines) + "\n")


def estimate(row):
    return float(row["theta"]), float(row["se"])


def near(theta, se):
    return pytest.approx((theta, se), abs=1e-3)


@pytest.mark.parametrize("case", CASES)
def test_reference_case(tailor, case):
    """Synthetic cases scored by catR 3.17 or, where there can be several peaks, a dense search."""
    stem = REFERENCE / f"score-{case}"
    with open(f"{stem}-expected.csv") as file:
        expected = list(csv.DictReader(file))
    assert expected
    scores = {}
    for estimator in {row["estimator"] for row in expected}:
        for row in tailor.csv("score", f"{stem}-bank.csv", f"{stem}-responses.csv",
                              "--estimator", estimator):
            scores[estimator, row["id"]] = estimate(row)
    for row in expected:
        theta, se = scores[row["estimator"], row["id"]]
        assert theta == pytest.approx(float(row["theta"]), abs=1e-3), row
        assert se == pytest.approx(float(row["se"]), rel=2e-3, abs=1e-3), row


def test_worked_example(tailor):
    inputs = files(WORKED, "1,0,1")
    [row] = tailor.csv("score", *inputs)
    assert list(row) == ["id", "theta", "se", "length", "flag"]
    assert (row["theta"], row["length"], row["flag"]) == ("0.3248463", "3", "")
    assert float(row["se"]) == pytest.approx(1.229569, abs=1e-6)

    text = tailor("score", *inputs, "--explain", "--start", "1").stdout
    for figure in "0.226676", "0.323937", "0.324846", "0.3248463", "1.229569", "D = 1":
        assert figure in text
    steps = tailor.json("score", *inputs, "--explain", "--start", "1")
    assert [step["next"] for step in steps[:3]] == [0.226676, 0.323937, 0.324846]


def test_explain_starts_where_the_textbook_does(tailor):
    steps = tailor.json("score", *files(WORKED, "1,0,1"), "--explain")
    assert steps[0]["theta"] == pytest.approx(math.log(2), abs=1e-6)
    assert not steps[0]["other_peak"]


def test_explain_says_when_another_peak_is_higher(tailor):
    text = tailor("score", *files(TWO_PEAKS, "0,1,1,1,0"), "--explain").stdout
    assert "lesser peak, at 0.12" in text and "-3.87" in text


@pytest.mark.parametrize("options, cause", [
    (["--explain", "--estimator", "eap"], "no iterations"), (["--start", "1"], "needs --explain"),
    (["--theta-min", "2", "--theta-max", "1"], "theta-min"), (["--max-items", "9"], "no effect")])
def test_contradictory_options(tailor, options, cause):
    assert cause in tailor.error("score", *files(B3, "1,1,0"), *options, status=2)


@pytest.mark.parametrize("bank, answers, options, theta, se", [
    pytest.param('"",a1,d,g,u\n"i1",2,2,0,1\n"i2",1.5,1.5,0,1\n', "1,0", [], -0.4115, 0.7068,
                 id="an intercept is not a difficulty"),
    pytest.param(B3, "1,1,0", [], 0.2143, 0.7595, id="D = 1"),
    pytest.param(B3, "1,1,0", ["--scale", "1.7"], 0.2668, 0.6276, id="D is applied once"),
    pytest.param(B3, "1,,", [], 0.2691, 0.9103, id="not presented is not wrong"),
    pytest.param(B3, "1,,", ["--omissions", "wrong"], -0.2522, 0.7692, id="unless asked"),
    pytest.param("id,a,b\n" + "".join(f"i{n},4,0\n" for n in range(60)), ",".join("10" * 30), [],
                 0, 0.0650, id="the SE does not collapse"),
])
def test_posterior_mean(tailor, bank, answers, options, theta, se):
    [row] = tailor.csv("score", *files(bank, answers), "--estimator", "eap", *options)
    assert estimate(row) == near(theta, se)


def test_ratings_coded_from_one(tailor):
    bank = "id,model,a,b1,b2,b3,b4\nr1,GRM,1.5,-1.5,-0.5,0.5,1.5\n"
    command = "score", *files(bank, "3", "5"), "--estimator", "eap", "--coding", "1"
    middle, top = tailor.csv(*command, "--theta-min", "-8", "--theta-max", "8")
    assert estimate(middle) == near(0, 0.7398) and estimate(top) == near(0.9698, 0.8479)
    # The usual bounds of -4 and 4 cut off a little of this posterior.
    assert estimate(tailor.csv(*command)[1]) == near(0.9692, 0.8468)
    message = tailor.error("score", *files(bank, "3", "6"), "--coding", "1")
    assert "row 3" in message and "r1" in message


def test_an_unchosen_option_does_not_renumber_the_others(tailor):
    bank = "id,a,b,text,option1,option2,option3,option4,key\nq1,1,0,Which?,w,x,y,z,4\n"
    rows = tailor.csv("score", *files(bank, "1", "2", "4", "4"), "--answers", "raw")
    assert [row["flag"] for row in rows] == ["lower_bound"] * 2 + ["upper_bound"] * 2


def test_the_highest_peak_is_the_estimate(tailor):
    [row] = tailor.csv("score", *files(TWO_PEAKS, "0,1,1,1,0"))
    assert float(row["theta"]) == pytest.approx(-3.871, abs=1e-3)


def test_no_finite_maximum(tailor):
    [row] = tailor.json("score", *files("id,a,b,c\ni1,1,-1,.25\ni2,1,1,.25\n", "0,1"))
    assert (row["theta"], row["flag"]) == (-4, "lower_bound")
    inputs = files(B3, "1,1,1")
    for options, theta, flag in [([], 4, "upper_bound"), (["--estimator", "map"], 1.054, ""),
                                 (["--estimator", "wle"], 1.996, ""),
                                 (["--extreme", "log2n"], math.log(6), "extreme")]:
        [row] = tailor.json("score", *inputs, *options)
        assert (row["theta"], row["flag"]) == (pytest.approx(theta, abs=1e-3), flag)


def test_an_empty_row_is_kept_and_flagged(tailor):
    inputs = files(B3, "1,1,0", "NA,NA,NA")
    full, empty = tailor.csv("score", *inputs, "--estimator", "eap")
    assert estimate(full) == near(0.2143, 0.7595)
    assert (empty["length"], empty["flag"]) == ("0", "no_answers")
    empty = tailor.json("score", *inputs, "--cut", "0")[1]
    assert (empty["theta"], empty["se"], empty["decision"]) == (None, None, None)


def test_disordered_steps_are_valid_only_for_partial_credit(tailor):
    bank = "id,model,a,b1,b2\nr7,{},1,0.5,-0.5\n"
    assert "r7" in tailor.error("score", *files(bank.format("GRM"), "1"), "--coding", "0")
    [row] = tailor.json("score", *files(bank.format("GPCM"), "1"), "--coding", "0")
    weights = np.exp([0, -0.5, 0])
    assert row["se"] == pytest.approx((2 * weights[0] / weights.sum()) ** -0.5, abs=1e-6)


def test_partial_credit_information_has_the_scale_squared(tailor):
    inputs = files("id,model,a,b1,b2\nr1,GPCM,1.2,-0.5,0.6\n", "2")
    [row] = tailor.json("score", *inputs, "--scale", "1.702", "--coding", "0", "--theta-max", "0")
    assert (row["theta"], row["se"] ** -2) == (0, pytest.approx(1.642, abs=1e-3))


def test_several_traits_match_integration(tailor):
    slopes, intercepts = np.array([[1.4, 0.2], [0.3, 1.1], [0.9, 0.9]]), np.array([0.5, -0.3, 0])
    bank = "id,a1,a2,d\n" + "".join(f"i{n},{a[0]},{a[1]},{d}\n"
                                    for n, (a, d) in enumerate(zip(slopes, intercepts)))
    [row] = tailor.json("score", *files(bank, "1,0,1"), "--estimator", "eap")
    nodes = np.stack(np.meshgrid(*[np.linspace(-3.99, 3.99, 400)] * 2), -1).reshape(-1, 2)
    right = 1 / (1 + np.exp(-(nodes @ slopes.T + intercepts)))
    weights = right[:, 0] * (1 - right[:, 1]) * right[:, 2] * np.exp(-(nodes ** 2).sum(1) / 2)
    covariance = np.cov(nodes.T, aweights=weights, bias=True)
    expected = [*np.average(nodes, 0, weights), *np.sqrt(np.diag(covariance)), covariance[0, 1]]
    found = [row[key] for key in ("theta1", "theta2", "se1", "se2", "cov1_2")]
    assert found == pytest.approx(expected, abs=1e-3)


def test_scaled_scores_and_decisions(tailor):
    low, high = tailor.json("score", *files(B3, "1,0,0", "1,1,0"), "--estimator", "eap",
                            "--cut", "-2,0", "--score-mean", "500", "--score-sd", "100")
    assert (low["decision"], high["decision"]) == (1, 2)
    assert high["score"] == pytest.approx(521.43, abs=0.1)


def test_a_whole_design_lends_its_scoring(tailor):
    design = write("design.ini", "estimator = eap\nscale = 1.7\nbalance = algebra=1\n")
    inputs = files(B3, "1,1,0")
    assert estimate(tailor.csv("score", *inputs, "--design", design)[0]) == near(0.2668, 0.6276)
    [row] = tailor.csv("score", *inputs, "--scale", "1", "--design", design)
    assert estimate(row) == near(0.2143, 0.7595)


def test_an_exam_file_brings_its_design_and_keeps_its_scale(tailor):
    bank, answers = files(B3, "1,1,0")
    tailor("bank", "import", "exam.db", bank, "--scale", "1.7", "--estimator", "eap")
    assert estimate(tailor.csv("score", "exam.db", answers)[0]) == near(0.2668, 0.6276)
    assert "scale 1.7" in tailor.error("score", "exam.db", answers, "--scale", "1", status=2)
    assert "exam file" in tailor.error("score", bank, answers, "--out", "exam.db", status=2)


@pytest.mark.parametrize("format", ["text", "csv", "json"])
def test_every_summary_shows_the_scale(tailor, format):
    done = tailor("score", *files(B3, "1,1,0"), "--scale", "1.7", "--format", format)
    assert "D = 1.7" in (done.stdout if format == "text" else done.stderr)


def test_order_is_kept_on_any_number_of_threads(tailor):
    command = "score", write("bank.csv", B3), many_answers(30000), "--format", "json"
    one, three = (tailor(*command, "--threads", n).stdout for n in (1, 3))
    assert one == three
    assert [row["id"] for row in json.loads(one)] == [f"p{n}" for n in range(30000)]


def test_answers_from_a_pipe_without_ids_are_numbered(tailor):
    rows = tailor.csv("score", write("bank.csv", B3), "-", input="i3,i1,i2\n0,1,1\n1,0,0\n")
    assert [row["id"] for row in rows] == ["1", "2"]


def test_a_bad_last_row_leaves_no_output(tailor):
    inputs = write("bank.csv", B3), many_answers(30000, last="late,1,7,0\n")
    done = tailor("score", *inputs, status=1)
    assert done.stdout == "" and "row 30002" in done.stderr
    write("scores.csv", "earlier")
    tailor("score", *inputs, "--out", "scores.csv", status=1)
    assert Path("scores.csv").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 3
