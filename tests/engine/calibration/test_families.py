"""Mixed formats, partial credit, rating scales, nominal items and weights: against the peers'
answers in tests/reference, and on real data."""
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import (Item, abilities, answer, log_likelihood, make_items,
                                        numbered, read_rows, write_answers)
from itembank.exam.exams import EXAM, fixed, knows, pick, question, questions, sit, store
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


def ratings(seed, people, locations, steps=(1.0, -0.2, -0.8)):
    rng = np.random.default_rng(seed)
    items = [Item(np.ones(1), np.array(steps) - b, partial_credit=True) for b in locations]
    return answer(rng, items, abilities(rng, people))


def steps_of(item):
    steps = numbered(item, "b")
    return steps - steps.mean()


def test_rating_scale_errors_match_a_numerical_hessian(tailor):
    answers = ratings(1, 300, [-0.6, 0, 0.3, 0.8])
    fit = tailor.json("calibrate", write_answers("answers.csv", answers), "--model", "rsm")
    b = np.array([numbered(item, "b") for item in fit["items"]])
    assert fit["parameters"] == 7

    # Four first steps, two distances to the later steps, and the variance.
    def value(x):
        items = [Item(np.ones(1), -first - np.r_[0, x[4:6]], partial_credit=True)
                 for first in x[:4]]
        return log_likelihood(items, answers, np.array([[x[6]]]))

    at = np.r_[b[:, 0], b[0, 1:] - b[0, 0], fit["latent_variance"]]
    moves = 1e-3 * np.eye(7)
    hessian = np.array([[value(at + p + q) - value(at + p - q) - value(at - p + q)
                         + value(at - p - q) for p in moves] for q in moves]) / 4e-6
    covariance = np.linalg.inv(-hessian)
    for j, item in enumerate(fit["items"]):
        last = np.eye(7)[j] + np.eye(7)[5]
        assert item["b1_se"] == approx(np.sqrt(covariance[j, j]), rel=0.005)
        assert item["b3_se"] == approx(np.sqrt(last @ covariance @ last), rel=0.005)


@pytest.mark.parametrize("method", ["em", "jml"])
def test_a_category_that_one_item_lacks_takes_the_shared_step(tailor, method):
    answers = ratings(2, 200, [-0.5, 0, 0.5, 0.2, 2])
    answers[:, 4] = np.minimum(answers[:, 4], 2)
    fit = tailor.json("calibrate", write_answers("answers.csv", answers), "--model", "rsm",
                      "--method", method)
    assert fit["converged"] and "unused" not in str(fit.get("warnings"))
    assert steps_of(fit["items"][4]) == approx(steps_of(fit["items"][0]), abs=1e-6)


@pytest.mark.parametrize("method", ["em", "jml"])
def test_new_ratings_take_the_steps_of_their_anchors(tailor, method):
    write_answers("answers.csv", ratings(3, 1500, [-0.5, 0, 0.5, 0.2] * 3 + [0.7]))
    Path("anchors.csv").write_text("id,b1,b2,b3\n" + "".join(
        f"I{j},{b + 0},{b + 1.2},{b + 1.8}\n" for j, b in enumerate([-0.5, 0, 0.5, 0.2] * 3)))
    new = tailor.json("calibrate", "answers.csv", "--model", "rsm", "--anchors", "anchors.csv",
                      "--method", method)["items"][12]
    assert steps_of(new) == approx([-1, 0.2, 0.8], abs=1e-6)
    assert numbered(new, "b").mean() == approx(1.7, abs=0.12)


@pytest.mark.parametrize("model", ["2pl,gpcm", "rasch,rsm", "2pl,nominal"])
def test_counts_of_patterns_give_the_fit_of_their_people(tailor, model):
    rng = np.random.default_rng(4)
    answers = answer(rng, make_items(rng, 3, "2pl") + make_items(rng, 2, "gpcm"),
                     abilities(rng, 600))
    Path("counts.csv").write_text("I0,I1,I2,I3,I4,freq\n" + "".join(
        ",".join(map(str, [*pattern, count])) + "\n"
        for pattern, count in zip(*np.unique(answers, axis=0, return_counts=True))))
    people = tailor.json("calibrate", write_answers("answers.csv", answers), "--model", model)
    counted = tailor.json("calibrate", "counts.csv", "--model", model, "--weights", "freq")
    assert counted["log_likelihood"] == approx(people["log_likelihood"], abs=1e-3)
    for one, other in zip(counted["items"], people["items"]):
        assert one == approx(other, abs=2e-3)


def mixed_answers(people=400):
    rng = np.random.default_rng(5)
    return answer(rng, make_items(rng, 5, "2pl") + make_items(rng, 2, "gpcm"),
                  abilities(rng, people))


@pytest.mark.parametrize("options, status, cause", [
    ("--model gpcm,2pl", 2, "one for binary items and then one for the others"),
    ("--model I5=grm", 2, "--model needs one model"),
    ("--model 2pl,gpmc", 2, "rsm or nominal, not 'gpmc'"),
    ("--model 2pl,gpcm,I9=grm", 2, "'I9', which is no item"),
    ("--model 2pl,gpcm,I5=3pl", 1, "item I5"),
    ("--model 2pl", 1, "2pl,gpcm"),
    ("--model 1pl,gpcm", 2, "cannot be mixed"),
    ("--model 2pl,gpcm --method jml", 2, "cannot mix 2pl with gpcm"),
    ("--model 2pl,nominal --dimensions 2", 2, "one dimension"),
])
def test_models_that_do_not_suit_are_refused(tailor, options, status, cause):
    write_answers("answers.csv", mixed_answers())
    assert cause in tailor.error("calibrate", "answers.csv", *options.split(), status=status)


def test_one_stray_code_does_not_make_an_item_partial_credit(tailor):
    answers = mixed_answers()
    answers[7, 1] = 2
    write_answers("answers.csv", answers)
    assert "I1=gpcm" in tailor.error("calibrate", "answers.csv", "--model", "2pl,gpcm")
    assert tailor.json("calibrate", "answers.csv", "--model", "2pl,gpcm,I1=gpcm")["converged"]


def test_a_key_says_which_way_is_up_for_nominal_items(tailor):
    """The commonest answer to each item is a lure for the weak."""
    rng, keys = np.random.default_rng(6), [2, 0, 1, 1, 2, 0]
    theta = abilities(rng, 700)
    logits = np.stack([np.roll(theta * [1.2, -0.6, -0.2] + [-1, 0.6, -0.3], key, axis=1)
                       for key in keys], axis=1)
    chosen = (logits + rng.gumbel(size=logits.shape)).argmax(axis=2)
    names = ",".join(f"I{j}" for j in range(6))
    Path("answers.csv").write_text(names + "\n" + "".join(
        ",".join("ABC"[k] for k in row) + "\n" for row in chosen))
    Path("key.csv").write_text(names + "\n" + ",".join("ABC"[k] for k in keys) + "\n")
    fit = tailor.json("calibrate", "answers.csv", "--key", "key.csv", "--model", "nominal",
                      "--out", "bank.csv", "--fit")
    assert "miskeyed" not in str(fit.values()).replace("'miskeyed': False", "")
    slopes = np.reshape([row["slope"] for row in fit["categories"]], (6, 3))
    assert list(slopes.argmax(axis=1)) == keys
    scores = tailor.csv("score", "bank.csv", "answers.csv", "--answers", "raw")
    assert np.corrcoef([float(row["theta"]) for row in scores], theta[:, 0])[0, 1] > 0.6


def write_options(wrong_key):
    """Six items whose right option is B; the key file gives I2 another."""
    rng = np.random.default_rng(8)
    logits = abilities(rng, 600)[:, :, None] * np.tile([-0.2, 1.3, 0.1, -0.6], (6, 1))
    chosen = (logits + [0, 1, 0, 0] + rng.gumbel(size=logits.shape)).argmax(axis=2)
    names = ",".join(f"I{j}" for j in range(6))
    Path("answers.csv").write_text(names + "\n" + "".join(
        ",".join("ABCD"[k] for k in row) + "\n" for row in chosen))
    Path("key.csv").write_text(f"{names}\nB,B,{wrong_key},B,B,B\n")
    return "calibrate", "answers.csv", "--key", "key.csv"


@pytest.mark.parametrize("options", ["nominal", "2pl,I3=nominal", "2pl --anchors bank.csv",
                                     "nominal --drift bank.csv"])
def test_nominal_items_get_the_options_chosen_with_or_without_a_review(tailor, options):
    command = write_options("B")
    tailor(*command, "--model", "nominal", "--ignore", "I0", "--out", "bank.csv")
    plain, reviewed = (tailor.json(*command, "--model", *options.split(), *extra)
                       for extra in ([], ["--fit"]))
    assert plain["log_likelihood"] == reviewed["log_likelihood"]
    assert [row["option"] for row in plain["categories"] if row["id"] == "I3"] == list("ABCD")


@pytest.mark.parametrize("key", "ACD")
def test_a_nominal_items_wrong_key_is_found(tailor, key):
    command = *write_options(key), "--model", "nominal"
    assert [item["id"] for item in tailor.json(*command)["items"]
            if item["status"] == "miskeyed"] == ["I2"]
    flags = {row["option"]: row["flag"] or ""
             for row in tailor.json(*command, "--fit")["options"] if row["id"] == "I2"}
    assert flags == {"A": "", "B": "rival", "C": "", "D": "", key: "key"}


@pytest.mark.parametrize("model", ["pcm", "rsm", "pcm --method jml"])
def test_a_reversed_rating_is_found_where_its_slope_cannot_be_negative(tailor, model):
    answers = ratings(9, 400, np.linspace(-1, 1, 8))
    answers[:, 2] = 3 - answers[:, 2]
    write_answers("answers.csv", answers)
    for options, expected in ([], ["I2"]), (["--reverse", "I2", "--coding", "0-3"], []):
        fit = tailor.json("calibrate", "answers.csv", "--model", *model.split(), *options)
        assert [item["id"] for item in fit["items"] if item["status"] == "miskeyed"] == expected


def test_answers_that_contradict_their_anchors_are_blamed_on_them(tailor):
    Path("bank.csv").write_text("id,a,b\n" + "".join(f"I{j},2,0\n" for j in range(6)))
    write_answers("answers.csv", np.array([np.roll([0, 0, 0, 1, 1, 1], n) for n in range(60)]))
    output = tailor("calibrate", "answers.csv", "--model", "2pl", "--anchors", "bank.csv", status=1)
    assert "The anchors do not place these people" in output.stdout


@pytest.mark.parametrize("model, most", [("pcm", 12), ("gpcm", 14)])
def test_the_scale_of_a_long_test_takes_few_iterations(tailor, model, most):
    write_answers("answers.csv", ratings(3, 3000, np.linspace(-2, 0.5, 40)))
    fit = tailor.json("calibrate", "answers.csv", "--model", model, "--prior", "none")
    assert fit["converged"] and fit["iterations"] <= most


def test_a_missing_model_is_answered_with_the_models(tailor):
    assert "rasch, 1pl, 2pl" in tailor.error("calibrate", "answers.csv", status=2)


def test_an_exams_pilots_each_get_the_model_of_their_format(tailor):
    truth = questions(8) + [question("binary", 1.5, 0), question("choice", 1.5, 0, key=3)]
    items = {row["id"]: row for row in truth}
    rating = {"id": "rating", "text": "How well?", "option1": "a", "option2": "b", "option3": "c"}
    store(tailor, truth[:8] + [{**row, "a": "", "b": ""} for row in truth[8:]] + [rating],
          *fixed(8), "--uncalibrated", "pilot", "--pilot-items", 3)

    def take(n):
        def reply(event):
            if event["id"] == "rating":
                return {"choice": 1 + sum(knows(f"p{n}", question(step, 1.5, 0)) for step in "xy")}
            if knows(f"p{n}", items[event["id"]]):
                return pick(event, True)
            return {"choice": event["options"].index(sorted(event["options"])[1 + n % 3]) + 1}
        sit(f"p{n}", reply)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take, range(40)))
    fit = tailor.json("calibrate", EXAM, "--model", "2pl,gpcm,choice=nominal", "--force",
                      "--out", "new.csv")
    assert [(item["model"], item["answers"]) for item in fit["items"][8:]] == [
        ("2PL", 40), ("NRM", 40), ("GPCM", 40)]
    assert np.argmax([row["slope"] for row in fit["categories"]]) == 2
    assert tailor.json("bank", "import", EXAM, "new.csv", "--pilot-items", 0,
                       *fixed(11))["changed"] == 3
    take(40)
    tailor("verify", EXAM)
    again = tailor.json("calibrate", EXAM, "--model", "2pl,gpcm", "--free", "binary", "--force")
    assert sum(row["answers"] for row in again["categories"]) >= 1


@pytest.mark.parametrize("name, options, best", [
    ("resp_timss_mixed.csv", "--items M0* --model 3pl,gpcm", -10399.58),
    ("resp_timss_mixed.csv", "--items M0* --model pcm", -10807.64),
    ("resp_wide_raw_SAT12.csv", "--missing 8 --model nominal", -18928.48),
])
def test_real_data_reach_the_log_likelihood_of_the_peers(tailor, shared, name, options, best):
    """OpenMx's, or for partial credit mirt's on a grid that reaches ±12."""
    fit = tailor.json("calibrate", shared / "samples" / name, "--prior", "none", *options.split())
    assert fit["converged"] and fit["log_likelihood"] > best - 0.05
