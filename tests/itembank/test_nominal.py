"""Nominal items in bank files, scoring and delivery."""
import csv

import numpy as np
import pytest

from itembank.exam.exams import EXAM, fixed, sit, store
from itembank.scoring import THETA, binary, brute_eap, eaps, near, partial, score_arguments

SLOPES = [[0.3, -1.0, 1.2, -0.5], [1.1, -0.2, -0.9], [-0.4, -0.6, -0.3, 1.3]]
INTERCEPTS = [[0.2, -0.8, 0.9, -0.3], [0.5, 0.1, -0.6], [0.1, -0.2, -0.3, 0.4]]
KEYS, WORST = [3, 1, 4], [2, 3, 2]
PATTERNS = [(0, 0, 0), (2, 0, 3), (1, 2, 1), (3, 1, 2)]
ANSWERS = "q1,q2,q3\n" + "".join(",".join(map(str, row)) + "\n" for row in PATTERNS)


def nominal(slopes, intercepts):
    weights = np.exp(np.outer(slopes, THETA) + np.array(intercepts)[:, None])
    return weights / weights.sum(axis=0)


def eap_of(pattern):
    return brute_eap([nominal(a, c)[k] for a, c, k in zip(SLOPES, INTERCEPTS, pattern)])


def rows():
    return [{"id": f"q{n}", **{f"a{k}": value for k, value in enumerate(a, 1)},
             **{f"c{k}": value for k, value in enumerate(c, 1)}}
            for n, (a, c) in enumerate(zip(SLOPES, INTERCEPTS), 1)]


def bank():
    names = list(rows()[0])
    return ",".join(names) + "\n" + "".join(
        ",".join(str(row.get(name, "NA")) for name in names) + "\n" for row in rows())


def questions():
    return [{**row, "text": "Which?", "key": key,
             **{f"option{k}": f"option {k}" for k in range(1, len(a) + 1)}}
            for row, a, key in zip(rows(), SLOPES, KEYS)]


@pytest.mark.parametrize("form", ["tailor", "catr", "mirt"])
def test_every_written_form_gives_bocks_scores(tailor, form):
    expected = near(*map(eap_of, PATTERNS))
    assert eaps(tailor, bank(), ANSWERS) == expected
    assert eaps(tailor, tailor("bank", "export", "bank.csv", "--as", form).stdout,
                ANSWERS) == expected


@pytest.mark.parametrize("form", ["tailor", "catr", "mirt"])
def test_other_models_keep_their_curves_beside_nominal_items(tailor, form):
    mixed = ("id,model,a,b1,b2,ak0,ak1,ak2,d0,d1,d2\nq1,2PL,1.2,0.3,,,,,,,\n"
             "q2,GPCM,0.8,-1,1,,,,,,\nq3,NRM,0.5,,,0,3,-1,0,0.4,-0.2\n")
    answers = "q1,q2,q3\n0,2,1\n"
    expected = near(brute_eap([binary(1.2, 0.3)[0], partial(0.8, -1, 1)[2],
                               nominal([0, 1.5, -0.5], [0, 0.4, -0.2])[1]]))
    assert eaps(tailor, mixed, answers) == expected
    assert eaps(tailor, tailor("bank", "export", "bank.csv", "--as", form).stdout,
                answers) == expected


def test_the_best_and_worst_options_are_the_extreme_patterns(tailor):
    scores = tailor.csv(*score_arguments(bank(), ANSWERS, "--estimator", "ml",
                                         "--extreme", "log2n"))
    assert [float(row["theta"]) for row in scores[1:3]] == near(np.log(6), -np.log(6))


@pytest.mark.parametrize("text, cause", [
    ("id,a1,a2,a3,c1,c2,c3\nq1,1,0.5,0.2,2,0,-1\n", "--model nominal"),
    ("id,a1,a2,a3,c1,c2,c3\nq1,1,-1,0,2,-2,\n", "3 slopes and 2 intercepts"),
    ("id,model,a,b1,b2\nq1,NRM,1,0,1\n", "a nominal item needs"),
    ("id,model,a,ak0,ak1,ak2,d0,d1,d2\nq1,GPCM,1,0,3,2,0,1,1\n", "scores of their own"),
    ("id,a,ak0,ak1,ak2,d0,d1,d2\nq1,1,0,0,0,0,1,1\n", "measures nothing"),
    ("id,a,ak0,ak1,ak2,d0,d1,d2,text,option1,option2,key\nq1,1,0,3,2,0,1,1,Why?,x,y,A\n",
     "one for each option"),
])
def test_a_faulty_nominal_item_is_refused(tailor, text, cause):
    assert cause in tailor.error(*score_arguments(text, "q1\n0\n")).replace("\n", " ")


def test_each_option_counts_for_itself_in_an_exam(tailor):
    store(tailor, questions(), *fixed(3), "--shuffle-options", "yes")
    for pattern in PATTERNS:
        def reply(event):
            wanted = f"option {pattern[int(event['id'][1]) - 1] + 1}"
            return {"choice": event["options"].index(wanted) + 1}
        assert [sit(str(pattern), reply)[1]["theta"]] == near(eap_of(pattern))
    tailor("verify", EXAM)
    assert eaps(tailor, tailor("bank", "export", EXAM).stdout, "q1,q2,q3\nC,A,D\n",
                "--answers", "raw") == near(eap_of((2, 0, 3)))


def test_an_omission_in_a_file_earns_the_worst_option(tailor):
    assert eaps(tailor, bank(), "id,q1,q2,q3\nx,,0,\n", "--omissions", "wrong") == near(
        eap_of((WORST[0] - 1, 0, WORST[2] - 1)))


def test_the_files_of_catr_and_mirt_give_their_own_probabilities(tailor, shared):
    def table(name):
        with open(shared / "samples" / name, encoding="utf-8") as file:
            return [(row[0], [float(cell) for cell in row[1:] if cell != "NA"])
                    for row in list(csv.reader(file))[1:]]

    catr = [(name, [0, *values[::2]], [0, *values[1::2]]) for name, values in table("catR_NRM.csv")]
    mirt = [(name, values[:4], values[4:]) for name, values in table("mirt_nominal_irtpars.csv")]
    for name, items in [("catR_NRM.csv", catr), ("mirt_nominal_irtpars.csv", mirt),
                        ("mirt_nominal_slopeint.csv", mirt)]:
        answers = "id," + ",".join(item[0] for item in items) + "\nx" + "".join(
            f",{n % 3}" for n in range(len(items))) + "\n"
        assert eaps(tailor, shared / "samples" / name, answers) == near(
            brute_eap([nominal(a, c)[n % 3] for n, (_, a, c) in enumerate(items)]))
