"""Marginal ML in one dimension, against brute force and known truth."""
import copy

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import (MISSING, Item, abilities, answer, fitted_items,
                                        log_likelihood, make_items, read_rows, write_adaptive,
                                        write_answers)


def pilot(model, people=800, count=8, missing=0.1, seed=1, **options):
    rng = np.random.default_rng(seed)
    items = make_items(rng, count, model, **options)
    answers = answer(rng, items, abilities(rng, people), missing)
    write_answers("pilot.csv", answers)
    return items, answers


def values(fit, key):
    return np.array([item[key] for item in fit["items"]], dtype=float)


def derivatives(function, point, step=1e-3):
    moves = step * np.eye(len(point))
    gradient = [(function(point + u) - function(point - u)) / (2 * step) for u in moves]
    hessian = np.zeros((len(point), len(point)))
    for i, u in enumerate(moves):
        for j, v in enumerate(moves[:i + 1]):
            hessian[i, j] = hessian[j, i] = (
                function(point + u + v) - function(point + u - v)
                - function(point - u + v) + function(point - u - v)) / (4 * step * step)
    return np.array(gradient), hessian


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("model", ["rasch", "1pl", "2pl", "3pl", "4pl", "grm", "gpcm"])
def test_fit_is_a_maximum_of_the_likelihood(tailor, model, link):
    if (model, link) == ("gpcm", "probit"):
        pilot(model)
        assert "no probit form" in tailor.error("calibrate", "pilot.csv", "--model", model,
                                                "--link", link, status=2)
        return
    _, answers = pilot(model, people=2000, probit=link == "probit")
    fit = tailor.json("calibrate", "pilot.csv", "--model", model, "--link", link, "--prior", "none")
    items, variance = fitted_items(fit), np.array([[fit["latent_variance"]]])
    best = log_likelihood(items, answers, variance, points=401)
    assert fit["log_likelihood"] == approx(best, abs=0.005)
    for shift in (-0.02, 0.02):
        moved = copy.deepcopy(items)
        moved[0].intercepts += shift
        assert log_likelihood(moved, answers, variance, points=401) < best
        assert log_likelihood(items, answers, variance + shift, points=401) < best


@pytest.mark.parametrize("model", ["1pl", "3pl"])
def test_errors_match_the_numerical_hessian(tailor, model):
    _, answers = pilot(model, people=3000, count=5, missing=0)
    fit = tailor.json("calibrate", "pilot.csv", "--model", model)
    keys = ["a", "b", "c"] if model == "3pl" else ["b", "a"]
    size = 15 if model == "3pl" else 6

    def log_posterior(x):
        a, b, c = x.reshape(3, 5) if model == "3pl" else ([x[5]] * 5, x[:5], np.zeros(5))
        items = [Item([a[j]], [-a[j] * b[j]], c[j]) for j in range(5)]
        prior = np.sum(4 * np.log(c) + 16 * np.log(1 - c)) if model == "3pl" else 0
        return log_likelihood(items, patterns, points=41, weights=counts) + prior

    patterns, counts = np.unique(answers, axis=0, return_counts=True)
    gradient, hessian = derivatives(log_posterior, np.hstack([values(fit, k) for k in keys])[:size])
    assert np.abs(gradient).max() < 0.02
    errors = np.hstack([values(fit, f"{key}_se") for key in keys])[:size]
    assert errors == approx(np.sqrt(np.diag(np.linalg.inv(-hessian))), rel=0.005)


def test_long_sharp_test_is_integrated_exactly(tailor):
    _, answers = pilot("2pl", people=1500, count=150, missing=0, slope=4)
    fit = tailor.json("calibrate", "pilot.csv", "--model", "2pl")
    exact = log_likelihood(fitted_items(fit), answers, points=1201)
    assert fit["log_likelihood"] == approx(exact, abs=0.01)
    assert fit["points"] > 100


def test_reverse_worded_items_get_negative_slopes(tailor):
    _, answers = pilot("grm", count=9, missing=0)
    answers[:, :4] = 3 - answers[:, :4]
    fit = tailor.json("calibrate", write_answers("pilot.csv", answers), "--model", "grm")
    signs = np.sign(values(fit, "a"))
    assert values(fit, "a").sum() > 0
    assert list(signs * signs[8]) == [-1] * 4 + [1] * 5


@pytest.mark.parametrize("items", [150, 750])
def test_adaptive_records_recover_their_items(tailor, items):
    """Past 650 items of the 2PL, each item's errors are found by themselves."""
    a, b = write_adaptive("long.csv", np.random.default_rng(2), 12000, items, 30)
    fit = tailor.json("calibrate", "long.csv", "--model", "2pl")
    rows = [row for row in fit["items"] if row["answers"] >= 300]
    numbers = [int(row["id"][1:]) for row in rows]
    for key, truth in (("a", a), ("b", b)):
        z = np.array([(row[key] - true) / row[f"{key}_se"]
                      for row, true in zip(rows, truth[numbers])])
        assert abs(z.mean()) < 0.5 and 0.8 < z.std() < 1.2
    assert any("approximate" in text for text in fit.get("warnings", [])) == (items > 650)


def write_anchors(items, scale=1.0):
    lines = [f"{item.name},{item.slopes[0] / scale},{-item.intercepts[0] / item.slopes[0]}\n"
             for item in items]
    with open("anchors.csv", "w") as file:
        file.writelines(["id,a,b\n", *lines, "unused,1,0\n"])


@pytest.mark.parametrize("model, scale", [("2pl", 1), ("2pl", 1.7), ("rasch", 1.7)])
def test_anchors_put_new_items_on_their_scale(tailor, model, scale):
    rng = np.random.default_rng(3)
    items = make_items(rng, 20, model, slope=1.7)
    write_answers("pilot.csv", answer(rng, items, 0.6 + 1.3 * abilities(rng, 5000)))
    write_anchors(items[:12], scale)
    fit = tailor.json("calibrate", "pilot.csv", "--model", model, "--anchors", "anchors.csv",
                      "--free", "I0", "--scale", scale, "--out", "bank.csv")
    assert fit["anchored_items"] == 11
    assert fit["latent_mean"] == approx(0.6, abs=3 * fit["latent_mean_se"])
    assert fit["latent_variance"] == approx(1.69, abs=3 * fit["latent_variance_se"])
    bank, anchors = read_rows("bank.csv"), read_rows("anchors.csv")
    assert [row["id"] for row in bank] == [item.name for item in items] + ["unused"]
    for row, item in zip(bank, items):
        assert float(row["a"]) * scale == approx(item.slopes[0], rel=0.12)
        assert float(row["b"]) == approx(-item.intercepts[0] / item.slopes[0], abs=0.1)
    assert [float(row["b"]) for row in bank[1:12]] == approx(
        [float(row["b"]) for row in anchors[1:12]], rel=1e-14)


def test_anchors_that_nobody_answered_are_refused(tailor):
    pilot("2pl")
    write_anchors([])
    assert "no one answered an anchor" in tailor.error("calibrate", "pilot.csv", "--model", "2pl",
                                                       "--anchors", "anchors.csv")


def test_priors_pull_and_follow_the_scale(tailor):
    pilot("3pl", people=300)
    fit = tailor.json("calibrate", "pilot.csv", "--model", "3pl", "--scale", 1.7, "--prior-a",
                      "lognormal:0,0.001", "--prior-b", "normal:0.5,0.001", "--prior-c",
                      "beta:430,1000")
    for key, centre in (("a", 1), ("b", 0.5), ("c", 0.3)):
        assert values(fit, key) == approx(centre, abs=0.05 if key == "c" else 0.005)


def test_constant_items_and_empty_rows_are_named_and_change_nothing(tailor):
    _, answers = pilot("2pl", missing=0)
    clean = tailor.json("calibrate", "pilot.csv", "--model", "2pl")
    padded = np.hstack([answers, np.tile([1, 0, MISSING], (len(answers), 1))])
    write_answers("pilot.csv", np.vstack([[MISSING] * 8 + [1, 0, MISSING], padded]))
    fit = tailor.json("calibrate", "pilot.csv", "--model", "2pl", "--out", "bank.csv")
    assert [item["status"] for item in fit["items"][8:]] == ["all_right", "all_wrong", "unanswered"]
    for words in ("everyone got it right: I8", "no one got it right: I9", "no one answered: I10",
                  "1 empty row"):
        assert words in " ".join(fit["warnings"])
    assert (fit["log_likelihood"], fit["bic"]) == approx((clean["log_likelihood"], clean["bic"]))
    assert [row["pilot"] for row in read_rows("bank.csv")] == ["no"] * 8 + ["yes"] * 3
    assert tailor.csv("score", "bank.csv", "pilot.csv")[1]["length"] == "8"


@pytest.mark.parametrize("model", ["grm", "gpcm"])
@pytest.mark.parametrize("unused", [0, 2, 3])
def test_unused_category_keeps_its_place(tailor, model, unused):
    _, answers = pilot(model)
    answers[answers[:, 0] == unused, 0] = 1 if unused == 0 else unused - 1
    write_answers("pilot.csv", answers)
    fit = tailor.json("calibrate", "pilot.csv", "--model", model, "--categories", 4,
                      "--out", "b.csv")
    assert "unused category" in fit["warnings"][0] and "I0" in fit["warnings"][0]
    items = fitted_items(fit)
    assert fit["log_likelihood"] == approx(log_likelihood(items, answers), abs=0.005)
    shares = items[0].probabilities(abilities(np.random.default_rng(0), 20000)).mean(axis=0)
    assert shares[unused] * (answers[:, 0] != MISSING).sum() == approx(0.5, abs=0.2)
    write_answers("one.csv", np.array([[unused, 0, 1, 2, 3, 0, 1, 2]]))
    assert tailor.csv("score", "b.csv", "one.csv")[0]["length"] == "8"


def test_disconnected_design_needs_equivalent_groups(tailor):
    _, answers = pilot("2pl", count=10, missing=0)
    answers[:400, :5] = answers[400:, 5:] = MISSING
    command = ["calibrate", write_answers("pilot.csv", answers), "--model", "2pl"]
    message = tailor.error(*command)
    assert "disconnected" in message and "I0" in message and "I5" in message
    assert "disconnected" in tailor.json(*command, "--equivalent-groups")["warnings"][0]


def test_unconverged_fit_writes_no_bank(tailor, tmp_path):
    pilot("3pl")
    (tmp_path / "bank.csv").write_text("kept")
    command = ["calibrate", "pilot.csv", "--model", "3pl", "--max-iterations", 3,
               "--out", "bank.csv"]
    assert tailor.json(*command, "--report", "report.html", status=1)["converged"] is False
    assert (tmp_path / "bank.csv").read_text() == "kept"
    assert "not converged" in (tmp_path / "report.html").read_text()
    tailor(*command, "--force")
    assert len(read_rows("bank.csv")) == 8


def test_heywood_case_stays_out_of_the_bank(tailor):
    _, answers = pilot("2pl", missing=0)
    write_answers("pilot.csv", np.hstack([answers, answers.sum(axis=1, keepdims=True) > 4]))
    command = ["calibrate", "pilot.csv", "--model", "2pl", "--out", "bank.csv"]
    fit = tailor.json(*command)
    assert fit["items"][8]["status"] == "heywood" and "I8" in fit["warnings"][0]
    assert read_rows("bank.csv")[8]["pilot"] == "yes"
    tailor(*command, "--prior-a", "lognormal:0,0.3")
    assert float(read_rows("bank.csv")[8]["a"]) > 1


def test_report_draws_every_item_and_keeps_markup_as_text(tailor, tmp_path):
    pilot("2pl")
    data = tmp_path / "pilot.csv"
    data.write_text(data.read_text().replace("I0", "<script>x</script>", 1))
    tailor("calibrate", data, "--model", "2pl", "--items", "*", "--report", "report.html")
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") >= 8 and "Observed" in page
    assert "<script>x" not in page and "&lt;script&gt;x" in page


@pytest.mark.parametrize("options, status, words", [
    ("--model 2pl", 1, "need the model grm or gpcm"),
    ("--model grm --categories 3", 1, "--categories is 3"),
    ("--model grm --dimensions 13", 2, "from 1 to 12"),
    ("--model grm --dimensions 3-2", 2, "rising range"),
    ("--model grm --dimensions 8", 1, "too few for 8 factors"),
    ("--model grm --rotation oblimin", 2, "exploratory"),
    ("--model grm --prior-c beta:5,17", 2, "--prior-c"),
    ("--model grm --prior-a normal:1", 2, "normal:MEAN,SD"),
    ("--model grm --prior-a beta:2,2", 2, "only an asymptote"),
    ("--model grm --free I0", 2, "needs --anchors"),
    ("--model grm --dimensions 2 --surface I99", 2, "I99"),
    ("--model grm --out pilot.csv", None, "pilot.csv"),
])
def test_bad_requests_are_explained(tailor, tmp_path, options, status, words):
    pilot("grm")
    before = (tmp_path / "pilot.csv").read_bytes()
    done = tailor("calibrate", "pilot.csv", *options.split(), status=status)
    assert done.returncode != 0 and words in done.stderr
    assert (tmp_path / "pilot.csv").read_bytes() == before


def test_too_few_items_are_refused(tailor):
    pilot("2pl", count=2, missing=0)
    assert "too few items" in tailor.error("calibrate", "pilot.csv", "--model", "2pl")
