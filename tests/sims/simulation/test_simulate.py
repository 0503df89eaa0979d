import itertools
import signal
from pathlib import Path

import numpy as np
import pytest

from sims.banks import column, generate, rows
from support.program import REFERENCE

FILES = ["examinees.csv", "items.csv", "conditional.csv", "report.html"]


@pytest.mark.parametrize("isa", ["avx512", "avx2", "portable"])
@pytest.mark.parametrize("case", ["2pl-ml", "3pl-eap", "grm-map"])
def test_whole_tests_match_catr(tailor, case, isa):
    prefix = REFERENCE / f"path-{case}"
    tailor("simulate", f"{prefix}-bank.csv", "--responses", f"{prefix}-responses.csv",
           "--estimator", case.split("-")[1], "--se", 0.35, "--min-items", 3, "--max-items", 25,
           "--max-step", 8, "--out", "run", env={"TAILOR_ISA": isa})
    ours, theirs = rows("run/examinees.csv"), rows(f"{prefix}-expected.csv")
    assert [(row["id"], row["items"]) for row in ours] == [(r["id"], r["items"]) for r in theirs]
    assert column(ours, "theta") == pytest.approx(column(theirs, "theta"), abs=1e-3)
    assert column(ours, "se") == pytest.approx(column(theirs, "se"), abs=1e-3)


def test_a_real_bank_runs_as_it_is_and_keeps_stop_reasons_apart(tailor, shared):
    result = tailor.json("simulate", shared / "samples" / "catR_tcals.txt", "--estimator", "eap")
    reasons = {row["reason"]: row["share"] for row in result["stop_reasons"]}
    assert set(reasons) == {"se", "max_items"} and 0.1 < reasons["max_items"] < 0.25
    assert "from -2.40 to 1.04" in result["warnings"][0]


@pytest.mark.parametrize("options", [
    [], ["--estimator", "wle", "--balance", "a=0.3,b=0.7"], ["--exposure", "randomesque"],
    ["--exposure", "progressive"], ["--exposure", "eligibility", "--exposure-bands", "0"],
    ["--select", "kl", "--min-gain", 0.004]])
def test_threads_do_not_change_a_byte(tailor, options):
    bank = generate(tailor, "--items", 300, "--model", "3pl,grm", "--areas", "a,b")
    outputs = [tailor("simulate", bank, *options, "--examinees", 5000, "--threads", threads,
                      "--out", f"run{threads}", "--format", "json").stdout for threads in (1, 2, 5)]
    assert outputs[0] == outputs[1] == outputs[2]
    for name in FILES:
        assert len({Path(f"run{threads}", name).read_bytes() for threads in (1, 2, 5)}) == 1
    assert tailor("simulate", bank, *options, "--examinees", 5000, "--seed", 2,
                  "--format", "json").stdout != outputs[0]


@pytest.mark.parametrize("estimator", ["ml", "map", "eap", "wle"])
def test_score_gives_a_simulated_examinee_the_same_estimate(tailor, estimator):
    bank = generate(tailor, "--items", 200, "--model", "3pl,gpcm,grm")
    options = ["--estimator", estimator, "--examinees", 3000]
    tailor("simulate", bank, *options, "--out", "run")
    simulated = rows("run/examinees.csv")[:12]
    ids = [row["id"] for row in rows(bank)]
    lines = ["id," + ",".join(ids)]
    for person in simulated:
        steps = tailor.csv("simulate", bank, *options, "--examinee", person["id"])
        assert " ".join(step["item"] for step in steps) == person["items"]
        answers = {step["item"]: step["answer"] for step in steps}
        lines.append(",".join([person["id"], *(answers.get(item, "") for item in ids)]))
    Path("answers.csv").write_text("\n".join(lines) + "\n")
    scored = tailor.csv("score", bank, "answers.csv", "--estimator", estimator)
    for name in ("theta", "se", "length"):
        assert column(scored, name) == column(simulated, name)


@pytest.mark.parametrize("exposure", ["none", "stratified"])
def test_groups_and_single_examinees_get_the_same_tests(tailor, exposure):
    bank = generate(tailor, "--items", 150, "--model", "2pl,grm")
    thetas = np.random.default_rng(1).normal(size=3002)
    # A prior of one's own, even the usual one, makes each examinee go alone.
    for name, extra in (("together", ("", "")), ("alone", (",prior_mean,prior_sd", ",0,1"))):
        Path("people.csv").write_text(f"theta{extra[0]}\n" + "".join(
            f"{theta}{extra[1]}\n" for theta in thetas))
        tailor("simulate", bank, "--abilities", "people.csv", "--exposure", exposure, "--out", name)
    assert rows("together/examinees.csv") == rows("alone/examinees.csv")


def test_figures_follow_from_the_examinees(tailor):
    bank = generate(tailor, "--items", 120)
    result = tailor.json("simulate", bank, "--examinees", 400, "--estimator", "eap", "--cut", 0.3,
                         "--se", 0.4, "--out", "run")
    people = rows("run/examinees.csv")
    truth, theta, se, length = (np.array(column(people, name))
                                for name in ("true_theta", "theta", "se", "length"))
    tests = [set(person["items"].split()) for person in people]
    shared = np.mean([len(a & b) for a, b in itertools.combinations(tests, 2)])
    given = {row["id"]: sum(row["id"] in test for test in tests) for row in rows(bank)}
    expected = {
        "examinees": 400, "mean_length": length.mean(), "bias": np.mean(theta - truth),
        "mean_length_se": length.std(ddof=1) / 20, "bias_se": np.std(theta - truth, ddof=1) / 20,
        "rmse": np.sqrt(np.mean((theta - truth) ** 2)), "mean_se": se.mean(),
        "coverage": np.mean(abs(theta - truth) <= 1.959964 * se), "overlap": shared / length.mean(),
        "reliability": np.corrcoef(theta, truth)[0, 1] ** 2, "max_exposure": 1,
        "unused_items": sum(count == 0 for count in given.values()),
        "length_p95": np.sort(length)[379], "false_pass": np.mean((theta >= 0.3) & (truth < 0.3)),
        "false_fail": np.mean((theta < 0.3) & (truth >= 0.3))}
    assert {key: result[key] for key in expected} == pytest.approx(expected, abs=1e-6)
    assert {row["id"]: int(row["given"]) for row in rows("run/items.csv")} == given
    middle = next(row for row in rows("run/conditional.csv") if float(row["theta"]) == 0)
    assert float(middle["mean_length"]) == pytest.approx(length[abs(truth) < 0.25].mean())


def test_monte_carlo_errors_match_the_spread_between_seeds(tailor):
    bank = generate(tailor, "--items", 200, "--model", "2pl")
    runs = [tailor.json("simulate", bank, "--estimator", "eap", "--examinees", 1500, "--seed", seed)
            for seed in range(40)]
    for key in ("mean_length", "rmse", "bias", "coverage", "reliability", "overlap"):
        stated = np.mean([run[f"{key}_se"] for run in runs])
        assert 0.6 < np.std([run[key] for run in runs], ddof=1) / stated < 1.5, key
    # Under its own prior the posterior SD is calibrated, so these two must agree.
    assert np.mean([run["rmse"] - run["mean_se"] for run in runs]) == pytest.approx(0, abs=0.004)


def test_examinees_from_a_grid_and_a_distribution(tailor):
    bank = generate(tailor, "--items", 100)
    result = tailor.json("simulate", bank, "--grid", "-1:1:0.5", "--examinees", 500)
    assert [(row["theta"], row["examinees"]) for row in result["conditional"]] == [
        (theta, 100) for theta in (-1, -0.5, 0, 0.5, 1)]
    for spec, mean, sd in (("uniform:1,2", 1.5, 12 ** -0.5), ("normal:-1,0.5", -1, 0.5)):
        tailor("simulate", bank, "--distribution", spec, "--examinees", 4000, "--out", "run")
        truth = column(rows("run/examinees.csv"), "true_theta")
        assert (np.mean(truth), np.std(truth)) == pytest.approx((mean, sd), abs=0.025)


def test_a_replay_offers_only_what_was_answered(tailor):
    Path("bank.csv").write_text("id,a,b\nq 1,1.2,-1\nq2,0.8,0\nq3,1.5,1\n")
    Path("answers.csv").write_text("id,q 1,q2,q3\nall,1,1,0\none,1,,\nnone,NA,NA,NA\n")
    result = tailor.json("simulate", "bank.csv", "--responses", "answers.csv", "--estimator", "eap",
                         "--out", "run")
    people = rows("run/examinees.csv")
    assert [(row["id"], row["length"], row["stop_reason"]) for row in people] == [
        (name, length, "bank_exhausted") for name, length in (("all", "3"), ("one", "1"),
                                                              ("none", "0"))]
    assert people[1]["items"] == "q%201" and people[2]["true_theta"] == ""
    assert column(people[:2], "theta") == pytest.approx([0.2143, 0.2691], abs=1e-3)
    assert result["rmse"] == 0 and any("without any answer" in w for w in result["warnings"])


def test_a_trace_shows_why_an_item_won(tailor):
    Path("bank.csv").write_text("id,a,b,c\nflat,1,0,0\nsteep,2,0.8,0\nguessed,2,0.8,0.35\n")
    first = tailor.json("simulate", "bank.csv", "--trace")["steps"][0]
    assert (first["item"], round(first["value"], 4)) == ("steep", 0.5591)
    assert first["why"] == "most information; others: flat 0.2500, guessed 0.1329"


def test_a_trace_under_shared_exposure_is_that_examinees_test(tailor):
    options = [generate(tailor, "--items", 200), "--exposure", "progressive", "--examinees", 300]
    tailor("simulate", *options, "--out", "run")
    steps = tailor.csv("simulate", *options, "--examinee", 250)
    assert " ".join(step["item"] for step in steps) == rows("run/examinees.csv")[249]["items"]


def test_a_true_bank_shows_what_calibration_error_costs(tailor):
    bank = generate(tailor, "--items", 200, "--model", "2pl")
    Path("harder.csv").write_text("id,a,b\n" + "".join(
        f"{row['id']},{row['a']},{float(row['b']) + 0.5}\n" for row in reversed(rows(bank))))
    assert tailor.json("simulate", bank, "--true-bank", "harder.csv")["bias"] == pytest.approx(
        -0.5, abs=0.03)
    Path("short.csv").write_text("id,a,b\nother,1,0\n")
    assert "short.csv has no item" in tailor.error("simulate", bank, "--true-bank", "short.csv")


def test_designs_are_compared_with_paired_errors(tailor):
    bank = generate(tailor, "--items", 200, "--model", "2pl")
    Path("tight.ini").write_text("se = 0.3\n")
    Path("loose.ini").write_text("se = 0.32\n")
    first, second = tailor.json("simulate", bank, "--design", "tight.ini", "--design", "loose.ini",
                                "--examinees", 2500, "--out", "run")["designs"]
    tight, loose = (rows(f"run/{name}-examinees.csv") for name in ("tight", "loose"))
    assert all(a["items"].startswith(b["items"]) for a, b in zip(tight, loose))
    saved = np.array(column(loose, "length")) - column(tight, "length")
    assert second["length_difference"] == pytest.approx(saved.mean())
    assert second["length_difference_se"] == pytest.approx(saved.std(ddof=1) / 50)
    assert second["rmse_difference"] == pytest.approx(second["rmse"] - first["rmse"], abs=1e-6)
    assert second["rmse_difference_se"] < first["rmse_se"] / 2
    assert "loose" in Path("run/report.html").read_text()


def test_several_traits_are_simulated_and_scored_alike(tailor):
    bank = generate(tailor, "--items", 120, "--model", "grm", "--dimensions", 3,
                    "--correlation", 0.7)
    result = tailor.json("simulate", bank, "--estimator", "map", "--examinees", 1500,
                         "--out", "run")
    people = rows("run/examinees.csv")
    truth = [column(people, f"true_theta{trait}") for trait in (1, 2, 3)]
    assert np.corrcoef(truth)[np.triu_indices(3, 1)] == pytest.approx(0.7, abs=0.04)
    assert all(max(float(row[f"se{trait}"]) for trait in (1, 2, 3)) <= 0.3
               for row in people if row["stop_reason"] == "se")
    for trait in result["traits"]:
        assert trait["rmse"] == pytest.approx(trait["mean_se"], abs=0.025)
    assert "--grid" in tailor.error("simulate", bank, "--grid", "-1:1:1", status=2)


def test_markup_stays_text_in_the_page(tailor):
    Path("bank.csv").write_text('id,a,b,area\n<script>x</script>,1,0,"<img src=x>"\n=1+1,1,1,b\n')
    tailor("simulate", "bank.csv", "--examinees", 50, "--start-items", "<script>x</script>",
           "--out", "run")
    page = Path("run/report.html").read_text()
    assert "<script" not in page and "<img" not in page
    assert "&lt;script&gt;" in page and "&lt;img" in page
    assert rows("run/items.csv")[1]["id"] == "'=1+1"


@pytest.mark.parametrize("options, cause", [
    (["--examinees", 5, "--responses", "bank.csv"], "contradict"),
    (["--grid", "3:-3:1"], "FROM:TO:STEP"), (["--distribution", "normal:0"], "--distribution"),
    (["--min-items", 9, "--max-items", 8], "above max-items"), (["--trace"], "--trace"),
    (["--balance", "nowhere=1"], "no area 'nowhere'"), (["--examines", 5], "--examinees")])
def test_bad_usage_is_named_and_leaves_no_file(tailor, options, cause):
    bank = generate(tailor, "--items", 20)
    assert cause in tailor.error("simulate", bank, *options, "--out", "run", status=2)
    assert not Path("run").exists()


def test_long_work_shows_progress_and_ctrl_c_is_clean(tailor, terminal):
    screen = terminal("simulate", generate(tailor), "--examinees", "2e9", "--select", "kl",
                      "--threads", 1, "--out", "run")
    screen.wait_for("Simulating")
    screen.press("C-c")
    assert screen.wait() == 128 + signal.SIGINT and screen.restored()
    assert "Simulating" not in screen.screen() and not Path("run").exists()


def test_several_cuts_give_the_share_in_each_level_and_no_pass_rate(tailor):
    options = ["simulate", "@demo", "--cut", "-0.8,0.2,1.1", "--examinees", 2000]
    result = tailor.json(*options, "--out", "run")
    estimates = column(rows("run/examinees.csv"), "theta")
    levels = [sum(theta >= cut for cut in (-0.8, 0.2, 1.1)) for theta in estimates]
    assert [row["share"] for row in result["levels"]] == pytest.approx(
        [levels.count(level) / 2000 for level in range(4)])
    assert result["pass_rate"] is None and "pass" not in tailor(*options).stdout.lower()
