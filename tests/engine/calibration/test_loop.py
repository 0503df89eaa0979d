"""From a pilot to a bank, through delivery, and back to new items on that bank's scale."""
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

from engine.calibration.samples import read_rows
from itembank.exam.exams import EXAM, answering, fixed, question, questions, sit, store, write_rows

SCALE = 1.7


def sit_all(people, truth):
    """Several at a time, as most of a session is spent waiting for the disk."""
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: sit(f"p{n}", answering(f"p{n}", truth)), range(people)))


def test_the_loop_closes(tailor):
    truth = questions(46)
    for row, a, b in zip(truth[40:], [1, 1.4, 1.8, 1.2, 1.6, 1], [-1, -0.5, 0, 0.3, 0.7, 1]):
        row.update(a=a, b=b)
    tailor("pilot", write_rows("true.csv", truth[:40]), "--examinees", 5000, "--out", "pilot.csv")
    tailor("calibrate", "pilot.csv", "--model", "2pl", "--scale", SCALE, "--out", "first.csv")

    wording = [{key: row[key] for key in row if key not in ("a", "b")} for row in truth]
    tailor("bank", "import", EXAM, "first.csv", write_rows("wording.csv", wording), *fixed(8),
           "--scale", SCALE, "--uncalibrated", "pilot", "--pilot-items", 6)
    sit_all(300, truth)

    fit = tailor.json("calibrate", EXAM, "--model", "2pl", "--out", "second.csv")
    refined = fit["refined_items"]
    assert (fit["people"], fit["anchored_items"] + refined, fit["scale"]) == (300, 40, SCALE)
    for item, row in zip(fit["items"][40:], truth[40:]):
        assert (item["id"], item["status"], item["answers"]) == (row["id"], "estimated", 300)
        assert item["a"] == approx(row["a"] / SCALE, abs=3 * item["a_se"]) and item["a_se"] < 0.25
        assert item["b"] == approx(row["b"], abs=3 * item["b_se"]) and item["b_se"] < 0.3

    first, second = read_rows("first.csv"), read_rows("second.csv")
    assert [float(row["a"]) for row in second[:40]] == approx(
        [float(row["a"]) for row in first], abs=0.03)
    assert [(row["text"], row["key"]) for row in second] == [(row["text"], "ABCD"[row["key"] - 1])
                                                             for row in truth]
    changes = tailor.json("bank", "import", EXAM, "second.csv", "--pilot-items", 0)
    assert (changes["changed"], changes["unchanged"]) == (6 + refined, 40 - refined)
    assert tailor.json("simulate", EXAM, "--examinees", 100)["bank_size"] == 46
    assert "D = 1.7" in tailor.error("calibrate", EXAM, "--model", "2pl", "--scale", 1, status=2)


def test_pilot_without_an_estimate_stays_a_pilot(tailor):
    truth = questions(8) + [question("easy", 1, -50), question("fair", 1, 0)]
    store(tailor, [{**row, "a": "", "b": ""} if n >= 8 else row for n, row in enumerate(truth)],
          *fixed(8), "--uncalibrated", "pilot", "--pilot-items", 2)
    assert "no session" in tailor.error("calibrate", EXAM, "--model", "1pl")
    sit_all(40, truth)
    tailor("calibrate", EXAM, "--model", "1pl", "--out", "new.csv")
    easy, fair = read_rows("new.csv")[8:]
    assert (easy["text"], easy["a"]) == ("Text of easy.", "") and float(fair["a"]) > 0
    assert tailor.json("bank", "import", EXAM, "new.csv", "--pilot-items", 1)["changed"] == 1


@pytest.mark.parametrize("options", ["--model 4pl", "--model gpcm", "--model grm --link probit",
                                     "--model 3pl --link probit --dimensions 2"])
def test_every_command_takes_the_bank(tailor, options):
    tailor("bank", "generate", "--items", 20, *options.split(), "--out", "true.csv")
    tailor("pilot", "true.csv", "--examinees", 2000, "--out", "pilot.csv")
    tailor("calibrate", "pilot.csv", *options.split(), "--force", "--out", "bank.csv")
    scores = [[float(row.get("theta") or row["theta1"])
               for row in tailor.csv("score", bank, "pilot.csv", "--estimator", "eap")]
              for bank in ("true.csv", "bank.csv")]
    assert "--dimensions" in options or np.corrcoef(scores)[0, 1] > 0.99
    assert tailor.json("simulate", "bank.csv", "--examinees", 50)["examinees"] == 50
    tailor("bank", "import", EXAM, "bank.csv")


def test_pilot_gives_each_person_a_random_form(tailor):
    write_rows("true.csv", questions(10))
    tailor("pilot", "true.csv", "--items", 3, "--examinees", 3000, "--out", "pilot.csv")
    given = np.array([[cell != "" for cell in list(row.values())[1:]]
                      for row in read_rows("pilot.csv")])
    assert (given.sum(axis=1) == 3).all() and given.mean(axis=0) == approx(0.3, abs=0.03)
    assert "only 10" in tailor.error("pilot", "true.csv", "--items", 11, status=2)


def test_reversed_anchor_must_be_turned(tailor):
    rows = [{"id": f"r{n}", "model": "GRM", "a": 1.5, "b1": -0.7, "b2": 0.7,
             "reversed": int(n == 0)} for n in range(6)]
    tailor("pilot", write_rows("true.csv", rows), "--out", "pilot.csv")
    command = ["calibrate", "pilot.csv", "--model", "grm", "--anchors", "true.csv", "--free", "r0"]
    assert "--reverse" in tailor.error(*command, status=2)
    tailor(*command, "--reverse", "r0", "--out", "bank.csv")
    first = read_rows("bank.csv")[0]
    assert float(first["a"]) == approx(1.5, abs=0.3) and first["reversed"] not in ("", "0", "no")
