"""A bank carries its scale constant and its population wherever it goes."""
from pathlib import Path

import numpy as np
import pytest

from itembank.scoring import B3, ANSWERS, eaps, near, saved, score_arguments

STATED = "id,a,b,scale_constant,population_mean,population_sd\n" + "".join(
    f"{row},1.7,0.5,1.5\n" for row in B3.splitlines()[1:])
AS_OPTIONS = "--scale", 1.7, "--prior-mean", 0.5, "--prior-sd", 1.5


@pytest.fixture
def expected(tailor):
    return near(*eaps(tailor, B3, ANSWERS, *AS_OPTIONS))


def pilot_answers(sd):
    random = np.random.default_rng(1)
    theta = random.normal(0, sd, (1500, 1))
    right = random.logistic(size=(1500, 8)) < theta - np.linspace(-2, 2, 8)
    return "id," + ",".join(f"q{i + 1}" for i in range(8)) + "\n" + "".join(
        f"p{i}," + ",".join(map(str, row)) + "\n" for i, row in enumerate(right.astype(int)))


def test_the_same_constant_again_is_harmless_and_another_is_refused(tailor, expected):
    assert eaps(tailor, STATED, ANSWERS) == expected
    assert eaps(tailor, STATED, ANSWERS, "--scale", 1.7) == expected
    other = score_arguments(STATED, ANSWERS, "--scale", 1)
    assert "D = 1.7, not 1" in tailor.error(*other, status=2)
    assert "D = 1.7" in tailor.error("bank", "import", "x.db", "bank.csv", "--scale", 1, status=2)


def test_a_named_prior_replaces_the_population(tailor):
    assert eaps(tailor, STATED, ANSWERS, "--prior-mean", 0, "--prior-sd", 1) == eaps(
        tailor, B3, ANSWERS, "--scale", 1.7)


def test_scores_do_not_depend_on_the_constant_of_the_calibration(tailor):
    saved("pilot.csv", pilot_answers(1))
    for name, scale in (("one.csv", 1), ("other.csv", 1.7)):
        tailor("calibrate", "pilot.csv", "--model", "2pl", "--prior", "none",
               "--scale", scale, "--out", name)
    scores = near(*eaps(tailor, Path("one.csv"), ANSWERS))
    assert eaps(tailor, Path("other.csv"), ANSWERS) == scores
    again = score_arguments(Path("one.csv"), ANSWERS, "--scale", 1.7)
    assert "D = 1," in tailor.error(*again, status=2)
    tailor("calibrate", "pilot.csv", "--model", "2pl", "--anchors", "other.csv", "--free", "q8",
           "--out", "again.csv")
    assert eaps(tailor, Path("again.csv"), ANSWERS) == scores
    tailor("bank", "link", "one.csv", "other.csv", "--out", "linked.csv")
    assert eaps(tailor, Path("linked.csv"), ANSWERS) == scores


def test_a_rasch_bank_keeps_its_variance(tailor):
    answers = pilot_answers(3 ** 0.5)
    tailor("calibrate", saved("pilot.csv", answers), "--model", "rasch", "--out", "rasch.csv")
    header, first = (line.split(",") for line in Path("rasch.csv").read_text().splitlines()[:2])
    sd = float(first[header.index("population_sd")])
    assert sd == pytest.approx(3 ** 0.5, abs=0.15)
    bare = "".join(",".join(line.split(",")[:3]) + "\n"
                   for line in Path("rasch.csv").read_text().splitlines())
    assert eaps(tailor, Path("rasch.csv"), ANSWERS) == eaps(tailor, bare, ANSWERS, "--prior-sd", sd)


def test_it_survives_an_exam_file(tailor, expected):
    tailor("bank", "import", "x.db", saved("stated.csv", STATED + "q4,1,0,,,\n"))
    tailor("bank", "retire", "x.db", "q4")
    tailor("exam", "design", "x.db", "--reset")
    assert eaps(tailor, Path("x.db"), ANSWERS) == expected
    assert "D = 1.7" in tailor.error("exam", "design", "x.db", "--scale", 1, status=2)
    tailor("bank", "export", "x.db", "--out", "out.csv")
    assert eaps(tailor, Path("out.csv"), ANSWERS) == expected
    assert tailor.json("bank", "import", "x.db", "out.csv")["unchanged"] == 3


def test_a_link_takes_the_targets_population(tailor, expected):
    tailor("bank", "link", saved("plain.csv", B3), saved("stated.csv", STATED), "--shift-only",
           "--merge", "--out", "linked.csv")
    assert eaps(tailor, Path("linked.csv"), ANSWERS) == expected


def test_an_import_converts_to_the_stored_constant(tailor):
    tailor("bank", "import", "x.db", saved("old.csv", "id,a,b\nq1,2.04,-1\n"))
    tailor("bank", "import", "x.db", saved("new.csv", "id,a,b,scale_constant\n"
                                           "q2,0.8,0,1.7\nq3,1.5,1,1.7\n"))
    assert eaps(tailor, Path("x.db"), ANSWERS) == near(*eaps(tailor, B3, ANSWERS, "--scale", 1.7))
    assert "old.csv does not say" in tailor.error("bank", "import", "y.db", "old.csv", "new.csv")


@pytest.mark.parametrize("old, new, cause", [("1,1.7,0.5", "1,1,0.5", "a bank has one"),
                                             ("0,1.7,0.5", "0,1.7,0.4", "another population"),
                                             (",1.5\n", ",0\n", "an SD from")])
def test_rows_that_disagree_are_refused(tailor, old, new, cause):
    assert cause in tailor.error(*score_arguments(STATED.replace(old, new, 1), ANSWERS))


@pytest.mark.parametrize("bank", [
    '"","items.a1","items.d","items.g","items.u","means","F1"\n"q1",1,1,0,1,0.5,4\n',
    "1\tq1\t1\t1\t2\t2\t1.0\t1.0\n0\tGroup1\t1\t1\t0\t0.5\t4.0\n",
], ids=["mirt", "flexmirt"])
def test_other_programs_populations_are_read(tailor, bank):
    answers = "id,q1\np,1\n"
    assert eaps(tailor, bank, answers) == eaps(tailor, "id,a,b\nq1,1,-1\n", answers,
                                               "--prior-mean", 0.5, "--prior-sd", 2)
