"""Each refusal names the place and the cause."""
import os

import pytest

from itembank.scoring import ANSWERS, B3, RATING, saved, score_arguments

CHOICE = "id,a,b,option1,option2,option3,key\nq1,1,0,"


def numbered(stem, count):
    return ",".join(f"{stem}{number}" for number in range(1, count + 1))


def assert_says(message, *parts):
    for part in parts:
        assert part in " ".join(message.split())


@pytest.mark.parametrize("bank, place, cause", [
    ("", "bank.csv", "is empty"),
    ("id,a,b\n", "bank.csv", "has no items"),
    ("id,a\nq1,1\n", "row 2", "no column 'b'"),
    ("id,a,c,d\nq1,1,0.2,1\n", "row 2", "no column 'b'"),
    ("id,b\nq1,1\n", "row 2", "--model rasch"),
    ("id,a,b\nq1,x,1\n", "row 2, column 'a'", "'x' is not a finite number"),
    ("id,a,b,c\nq1,1,1,NaN\n", "row 2, column 'c'", "not a finite number"),
    ("id,a,b\nq1,1,\n", "row 2, column 'b'", "missing"),
    ("id,a,b\nq1,0,1\n", "row 2, item 'q1'", "the slope is 0"),
    ("id,a,b,c,d\nq1,1,0,0.5,0.4\n", "row 2, item 'q1'", "c < d"),
    ("id,model,a,b1,b2\nq1,GRM,1,0.5,-0.5\n", "row 2, item 'q1'", "thresholds must rise"),
    ("id,model,a,b1,b2,b3\nq1,GRM,1,0,,1\n", "row 2, column 'b2'", "a later one is not"),
    ("id,a,b1,b2\nq1,1,0,1\n", "row 2", "--model grm or --model gpcm"),
    ("id,model,a,b\nq1,GGUM,1,0\n", "row 2, column 'model'", "'GGUM' is not supported"),
    ("id,model,a,b,c\nq1,2PL,1,0,0.2\n", "row 2, column 'model'", "asymptote"),
    ("id,a,b\n\nq1,1,0\nq1,1,1\n", "row 4, item 'q1'", "row 3 has the same id"),
    ("id,a,b\n,1,0\n", "row 2, column 'id'", "no id"),
    ("id,a,slope,b\nq1,1,2,0\n", "row 1, column 'slope'", "the same as column 2"),
    ("id,a,b,guesing\nq1,1,0,0.2\n", "column 'guesing'", "did you mean 'guessing'"),
    ("id,a,b,c_guess\nq1,1,0,0.2\n", "column 'c_guess'", "head it c"),
    ("id,a,b\nq1,1,2,0,5\n", "row 2", "decimals with a point"),
    ("id,a,b\nq1,1,0\nTotal,1,0\n", "row 3", "totals"),
    ('"id","a","b"\n"q1",1,0\n"Total",1,0\n', "row 3", "totals"),
    ('id,a,b,text\nq1,1,0,"Why?\nq2,1,0,How?\n', "row 2", "never closed"),
    ("id,a,b,text\nq1,,,Why?\nq7,1,0,\n", "row 2, item 'q1'", "no parameters"),
    (CHOICE + "x,y,z,D\n", "row 2, item 'q1'", "names no option"),
    (CHOICE + "x,,z,3\n", "row 2, item 'q1'", "option 2 is empty"),
    (CHOICE + "x,y,z,\n", "row 2, item 'q1'", "give the key"),
    (CHOICE + "True,False,,\n", "row 2, item 'q1'", "write rating in a column 'kind'"),
    (CHOICE + "3,4,5,3\nq2,1,0,3,4,5,4\n", "row 2, item 'q1'", "write this key as a letter"),
    (CHOICE + "x,NA,NA,A\n", "row 2", "two options read NA"),
    (CHOICE + ',,,"1,000"\n', "row 2, item 'q1'", "thousands or decimals"),
    ("::q1::How many? {#1,000:5}\n", "'q1' on line 1", "ambiguous comma"),
    ("id,a,b,first,second,key\nq1,1,0,x,y,A\n", "row 2, column 'key'", "not used: first, second"),
    ("id,text,a,b,key\nq1,Why?,x,y,A\n", "row 2, column 'a'", "head them option1"),
    (b"PK\x03\x04\x14\x00", "bank.csv", "zip archive is damaged"),
    (b"id,a,b\nq\xe9,1,0\n", "line 2", "--encoding"),
    (f"id,a,{numbered('b', 24)}\n", "column 'b24'", "limit is 23 thresholds"),
    (f"id,{numbered('a', 13)},d\n", "column 'a13'", "limit is 12 dimensions"),
    ("; ITEM\n;ENTRY MEASURE COUNT SCORE NAME\n1 .5 10 31 q1\n", "line 3", "rating scale"),
    ("1\tq1\t1\t1\t3\t3\t0.0\t1.0\t0.0\n", "row 1, column 5", "nominal"),
])
def test_bad_banks(tailor, bank, place, cause):
    assert_says(tailor.error(*score_arguments(bank, ANSWERS)), "bank.csv", place, cause)


@pytest.mark.parametrize("bank, answers, place, cause", [
    (B3, "id,q1\n", "answers.csv", "no rows"),
    (B3, "id,q1,q22\np,1,1\n", "row 1, column 'q22'", "the nearest is 'q2'"),
    (B3, "id,q1,Q1\np,1,1\n", "row 1, column 'Q1'", "same item"),
    (B3, "id,q1,q2\np,1,2\n", "row 2, column 'q2'", "2 is out of range"),
    (B3, "id,q1,q2\np,1,0.5\n", "row 2, column 'q2'", "'0.5' is not the code"),
    (B3, "id,q1,q2\np,1,B\n", "row 2, column 'q2'", "--key"),
    (B3, "id,q1,q2\np,1,0\nr,1\n", "row 3", "has 2 cells but the header has 3"),
    (B3, "id,q1,,q2\np,1,0,1\n", "row 2, column 3", "no heading"),
    (B3, "1,0\n0,1\n", "row 1", "2 columns of answers are matched by position to a bank of 3"),
    (B3, "id,item,resp\np,q1,1\nr,q1,1\np,q1,0\n", "'p'", "two answers to item 'q1'"),
    (B3, "id,item,resp\np,q1,1\np,z9,1\n", "row 3, column 'item'", "no item 'z9'"),
    (RATING, "q1\n3\n", "row 2, column 'q1'", "--coding 0 or --coding 1"),
    (RATING, "q1\n5\n6\n", "row 3, column 'q1'", "the codes 1 to 5"),
    (RATING + "q2,2PL,1,0\n", "q1,q2\n5,1\n", "row 2, column 'q2'", "--coding 1"),
    ("a,cb1,cb2\n1,0,1\n1,0,1\n", "1,2\n0,1\n", "row 1", "--layout wide"),
])
def test_bad_answers(tailor, bank, answers, place, cause):
    assert_says(tailor.error(*score_arguments(bank, answers)), "answers.csv", place, cause)


@pytest.mark.parametrize("design, place, cause", [
    ("se = 0.3\nmax-itmes = 9\n", "line 2", "did you mean 'max-items'"),
    ("se = 0.3\n\nSE = 0.4\n", "line 3", "already given on line 1"),
    ("[design]\nse = 0,3\n", "line 2", "decimals with a point"),
    ("title = One\nand two\n", "line 2", "option = value"),
])
def test_bad_designs(tailor, design, place, cause):
    arguments = score_arguments(B3, ANSWERS, "--design", saved("design.ini", design))
    done = tailor(*arguments, status=None)
    assert done.returncode in (1, 2)
    assert_says(done.stderr, f"design.ini, {place}", cause)


@pytest.mark.parametrize("options, cause", [
    (["--coding", 2], "0|1"),
    (["--encoding", "klingon"], "no encoding 'klingon'"),
    (["--model", "ggum"], "--model must be"),
    (["--model", "grm,q9=gpcm"], "'q9', which is not an item"),
    (["--reverse", "q9"], "'q9', which is not an item"),
    (["--ignore", "nope"], "'nope', which is neither a column nor an item"),
    (["--key", "bank.csv", "--answers", "scored"], "drop one"),
])
def test_bad_options(tailor, options, cause):
    assert_says(tailor.error(*score_arguments(B3, ANSWERS, *options), status=2), cause)


def test_absent_files_and_folders(tailor):
    assert_says(tailor.error("score", saved("bank.csv", B3), "absent.csv"), "absent.csv", "No such")
    assert_says(tailor.error("score", "bank.csv", "."), "Is a directory")


def test_limits_on_size(tailor):
    saved("bank.csv", B3)
    assert_says(tailor.error("score", "bank.csv", "/dev/zero"), "line 1", "limit of 16 MiB")
    assert_says(tailor.error(*score_arguments(B3, "x," * 200001)), "limit of 200000")
    os.truncate("bank.csv", 2 ** 30 + 1)
    assert_says(tailor.error("score", "bank.csv", "answers.csv"), "limit of 1024 MiB")
