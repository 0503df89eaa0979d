"""Parameter files of other programs are read as those programs mean them, or refused by name."""
import csv
import io
from pathlib import Path

import numpy as np
import pytest

from itembank.scoring import B3, ANSWERS, THETA, binary, brute_eap, eaps, graded, near, partial
from itembank.scoring import saved, score_arguments

FILES = Path(__file__).parent / "files"


def exported(tailor, bank, *options):
    text = tailor("bank", "export", saved("bank.csv", bank), *options).stdout
    return list(csv.DictReader(io.StringIO(text)))


def refusal(tailor, bank, *options, status=1):
    return tailor.error("bank", "export", saved("bank.csv", bank), *options, status=status)


def steps(row):
    return [float(row[f"b{k}"]) for k in range(1, 24) if row.get(f"b{k}")]


# The probabilities are mirt's probtrace and TAM's IRT.irfprob for the same parameters.
@pytest.mark.parametrize("bank, theta, expected", [
    ('"","a1","b1","b2","b3","c"\n"q",1,-3.01939935,-1.9282328,0.964627449,-1.018983239\n',
     0.5, [0.0134437521, 0.163846592, 0.670604901, 0.152104754]),
    ('"","a1","b1","b2","b3","c"\n"q",1.11407492,3.55217822,1.68100469,-0.963081794,-0.949881238\n',
     0.5, [0.0305847576, 0.171782556, 0.626006634, 0.171626052]),
    ("item,alpha,beta,tau.Cat1,tau.Cat2,tau.Cat3\n"
     "q,0.839956051,-0.336629634,-1.69909232,-0.696491369,2.39558369\n",
     0.6, [0.0175992515, 0.1610551683, 0.6349186170, 0.1864269631]),
], ids=["rsm", "grsm", "tam"])
def test_categories_have_the_programs_own_probabilities(tailor, bank, theta, expected):
    [row] = exported(tailor, bank)
    curves = (graded if row["model"] == "GRM" else partial)(float(row["a"]), *steps(row))
    assert [np.interp(theta, THETA, curve) for curve in curves] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name, curves_of", [
    ("mirt-rsm.csv", lambda a, *b: partial(a, *(step - b[-1] for step in b[:-1]))),
    ("mirt-grsm.csv", lambda a, *b: graded(a, *(-step - b[-1] for step in b[:-1]))),
    ("tam-gpcm.csv", lambda a, beta, *taus: partial(a, *(beta + tau for tau in taus))),
])
def test_steps_about_a_location_are_scored(tailor, name, curves_of):
    rows = list(csv.reader((FILES / name).read_text().splitlines()))[1:4]
    curves = [curves_of(*map(float, row[1:]))[code] for row, code in zip(rows, (0, 4, 2))]
    assert eaps(tailor, FILES / name, "id,q1,q2,q3\np,0,4,2\n") == near(brute_eap(curves))


@pytest.mark.parametrize("options", [(), ("--scale", 1.7)])
def test_timss_steps_lie_below_the_location_under_its_constant(tailor, options):
    expected = brute_eap([binary(1.7 * 1.1, 0.35, 0.21)[0], partial(1.7 * 0.85, 1.5, -0.3)[1],
                          partial(1.7 * 0.7, -0.6, 0.2)[1]])
    answers = "id,M1,M2,M3\np,0,1,1\n"
    assert eaps(tailor, FILES / "location-and-steps.csv", answers, "--coding", 0,
                *options) == near(expected)


def test_timss_workbooks_merge_their_headings_over_ids_and_errors(tailor):
    [row] = exported(tailor, "Item,,,Slope (ai),,Location (bi),,Step 1 (di1),,Step 2 (d_(i2)),\n"
                             ",M01_06,M0423,0.9,0.03,0.3,0.02,-0.2,0.04,0.2,0.04\n")
    assert (row["id"], row["scale_constant"], steps(row)) == ("M0423", "1.7", near(0.5, 0.1))


@pytest.mark.parametrize("bank", [B3 + "```\n", ",a,b,note\n,,,logits\nq1,1,0,\n"])
def test_a_stray_row_is_no_pilot(tailor, bank):
    assert "delete it" in refusal(tailor, bank, "--uncalibrated", "pilot")


def test_winsteps_persons_are_not_items(tailor):
    assert "PFILE" in refusal(tailor, "; PERSON  Test\n;ENTRY MEASURE NAME\n 1 .5 ada\n")


def test_steps_beside_a_location_must_say_which_way_they_lie(tailor):
    assert "tau1" in refusal(tailor, "id,a,location,step1,step2\nq,1,0.5,-0.4,0.4\n")
    [row] = exported(tailor, "id,a,location,d1,d2\nq,1,0.5,0.4,-0.4\n", "--model", "gpcm")
    assert steps(row) == near(0.1, 0.9)
    assert "location, which is missing" in refusal(tailor, "id,a,tau1,tau2\nq,1,-0.4,0.4\n")


def test_testdesign_may_number_its_models(tailor):
    assert exported(tailor, FILES / "testdesign-numeric.csv") == exported(
        tailor, "id,a,b,c\ni1,1.1,0.2,0.15\ni2,1.3,0.5,0\n")


@pytest.mark.parametrize("name, answers, curves", [
    ("parscale.par", "id,0001,0002,0003\np,0,1,2\n",
     [binary(1.87, 0.35, 0.21)[0], partial(1.445, 0.2, 1)[1], partial(1.19, -0.6, 0.2)[2]]),
    ("bilog.par", "id,q1,q2,ITEM0003\np,1,0,1\n",
     [binary(2.04, -1, 0.2)[1], binary(1.36, 0)[0], binary(2.55, 1, 0.1)[1]]),
])
def test_a_file_that_leaves_out_its_constant_needs_one_named(tailor, name, answers, curves):
    assert "--scale 1.7" in tailor.error(*score_arguments(FILES / name, answers), status=2)
    assert "--scale 1.7" in tailor.error("bank", "import", "x.db", FILES / name, status=2)
    assert eaps(tailor, FILES / name, answers, "--scale", 1.7) == near(brute_eap(curves))
    tailor("bank", "import", "x.db", FILES / name, "--scale", 1.7)
    assert eaps(tailor, Path("x.db"), answers) == near(brute_eap(curves))


@pytest.mark.parametrize("name, old, new, cause", [
    ("parscale.par", "    7    0", "    8    0", "model 8"),
    ("parscale.par", "    7    0", "    7    2", "several groups"),
    ("parscale.par", "   0.00000   0.02000   0.02000\n", "", "standard errors"),
    ("parscale.par", "0.02000   0.02000\n", "0.02000   0.02000\nTEST2\n", "first test"),
    ("bilog.par", "ITEM0003TEST0001", "ITEM0003TEST0002", "separate scales"),
    ("bilog.par", "q2      ", "q2     ", "line 6"),
])
def test_fixed_files_are_refused_with_the_cause(tailor, name, old, new, cause):
    assert cause in refusal(tailor, (FILES / name).read_text().replace(old, new), "--scale", 1)


def test_a_graded_parscale_file(tailor, shared):
    rows = exported(tailor, shared / "samples/parscale_sample.PAR", "--scale", 1)
    assert len(rows) == 55 and (rows[0]["a"], rows[0]["c"]) == ("0.78668", "0.26424")
    assert rows[-1]["model"] == "GRM"
    assert steps(rows[-1]) == near(*(0.29045 - d for d in (1.02506, 0.28878, -0.37067, -0.94317)))


def test_an_attribute_table_may_have_keys(tailor, shared):
    tailor("bank", "import", "x.db", shared / "samples/testdesign_itempool_reading_303.csv",
           shared / "blueprints/itemattrib_reading_303.csv")
    rows = exported(tailor, Path("x.db"))
    assert len(rows) == 303 and (rows[1]["key"], rows[1]["passage"]) == ("D", "S751")


@pytest.mark.parametrize("bank, cause", [
    ('"","a1","b1","t1","t2"\n"q",1,0.2,0.5,0.1\n', "ggum"),
    ('"","a1","d","g","u","logS"\n"q",1,0.2,0,1,0.3\n', "5PL"),
    ('"","a","b","g","u","S"\n"q",1,0.2,0,1,1.3\n', "5PL"),
    ("item,N,M,xsi.item,AXsi_.Cat1,B.Cat1.Dim1\nq,392,0.9,-2.7,-2.7,1\n", "item_irt"),
])
def test_leaving_out_a_foreign_parameter_is_not_advised(tailor, bank, cause):
    message = refusal(tailor, bank)
    assert cause in message and "--not-parameters" not in message


@pytest.mark.parametrize("heading", ["gamma", "k2", "Step A", "my_slope", "guess rate"])
def test_a_column_that_may_be_a_parameter_stops_the_run(tailor, heading):
    bank = B3.replace("\n", ",0.3\n").replace("b,0.3", f"b,{heading}")
    assert f"--not-parameters {heading}" in refusal(tailor, bank)
    assert eaps(tailor, bank, ANSWERS, "--not-parameters", heading) == eaps(tailor, B3, ANSWERS)


@pytest.mark.parametrize("heading", ["se_b", "slope SE", "infit", "N", "p", "seconds", "weight"])
def test_a_statistic_is_passed_over(tailor, heading):
    bank = B3.replace("\n", ",0.3\n").replace("b,0.3", f"b,{heading}")
    assert eaps(tailor, bank, ANSWERS) == eaps(tailor, B3, ANSWERS)


@pytest.mark.parametrize("name, cause", [("winsteps-pcm.txt", "partial credit"),
                                         ("winsteps-scaled.txt", "USCALE=1")])
def test_winsteps_items_that_are_not_binary_logits_are_refused(tailor, name, cause):
    assert cause in refusal(tailor, FILES / name)
    untitled = (FILES / name).read_text().split("\n", 1)[1]
    assert cause in refusal(tailor, untitled, "--model", "rasch")


def test_winsteps_placeholders_are_left_out(tailor):
    assert [row["id"] for row in exported(tailor, FILES / "winsteps-status.txt")] == ["q1"]


def test_winsteps_under_a_title_or_as_a_table(tailor):
    clean = exported(tailor, "id,a,b\nq1,1,-1.2\nq2,1,0.3\nq3,1,0.9\n")
    lines = (FILES / "winsteps-title.txt").read_text().splitlines()
    assert exported(tailor, FILES / "winsteps-title.txt") == clean
    for separator in ",\t":
        table = "".join(separator.join(line.split()) + "\n" for line in lines[1:])
        assert exported(tailor, table) == clean
        assert exported(tailor, lines[0] + "\n" + table.lstrip(";")) == clean


def test_a_teachers_sheet_is_questions_with_ratings(tailor):
    sheet = FILES / "teachers-sheet.csv"
    assert "author's rating" in refusal(tailor, sheet)
    rows = exported(tailor, sheet, "--uncalibrated", "pilot")
    truth = exported(tailor, FILES / "teachers-sheet-true.csv")
    same = ["id", "area", "text", "option1", "option2", "option3", "option4", "key"]
    assert [[row[name] for name in same] for row in rows] == [
        [row[name] for name in same] for row in truth]
    assert [row["difficulty_rating"] for row in rows[:2]] == ["4", "2"]
    assert rows[0]["explanation"] == "because" and not any(row["b"] for row in rows)

    saved("pars.csv", "id,a,b\n" + "".join(f"{r['id']},{r['a']},{r['b']}\n" for r in truth))
    tailor("bank", "import", "x.db", sheet, "pars.csv")
    tailor("bank", "import", "x.db", "pars.csv")
    assert [(row["difficulty_rating"], row["b"]) for row in exported(tailor, Path("x.db"))] == [
        (row["difficulty_rating"], true["b"]) for row, true in zip(rows, truth)]


def test_a_sheet_needs_neither_ids_nor_difficulties(tailor):
    [row] = exported(tailor, "Question,A,B,C,Correct answer\n1 + 1?,1,2,3,B\n",
                     "--uncalibrated", "pilot")
    assert (row["id"], row["option2"], row["key"], row["a"]) == ("1", "2", "B", "")


def test_ratings_are_never_logits(tailor):
    rated = FILES / "difficulty-1-to-5.csv"
    assert "author's rating" in refusal(tailor, rated, "--model", "rasch")
    rows = exported(tailor, rated, "--model", "rasch", "--uncalibrated", "pilot")
    assert (rows[0]["difficulty_rating"], rows[0]["b"]) == ("5", "")
    for values in ([0, 1, 2, 3, 4], [0.2, 0.5, 0.6, 0.8, 0.9], [20, 45, 60, 75, 90]):
        bank = "id,difficulty\n" + "".join(f"q{i},{v}\n" for i, v in enumerate(values))
        assert "look like ratings" in refusal(tailor, bank, "--model", "rasch")
    rows = exported(tailor, "id,difficulty\nq1,-1\nq2,2\n", "--model", "rasch")
    assert [row["b"] for row in rows] == ["-1", "2"]


def test_an_import_says_that_several_scales_make_one_score(tailor):
    notes = tailor("bank", "import", "x.db", FILES / "three-scales.csv").stderr
    assert "make one score" in notes and "--sections area" in notes
