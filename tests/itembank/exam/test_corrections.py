"""Importing part of an item again, and rescoring more than once."""
import csv
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, Host, always, fixed, sit, sql, store, three_questions

BANK = """id,model,a,b1,b2,area,enemies,reversed,text,option1,option2,option3,key
q1,2PL,1,0,,geo,,,Capital?,Pariss,Rome,Oslo,B
r1,GRM,1.5,-1,1,mood,r2,yes,Calm?,Never,Sometimes,Often,
r2,GRM,1.5,-1,1,mood,,,Sad?,Never,Sometimes,Often,
"""


def edit(tailor, text):
    Path("edit.csv").write_text(text + "\n")
    return tailor.json("bank", "import", EXAM, "edit.csv")


def refusal(tailor, text):
    Path("edit.csv").write_text(text + "\n")
    return tailor.error("bank", "import", EXAM, "edit.csv")


def stored(tailor, item, *columns):
    rows = csv.DictReader(tailor("bank", "export", EXAM).stdout.splitlines())
    row, = (row for row in rows if row["id"] == item)
    return [row.get(column, "") for column in columns]


def thetas(tailor):
    return [row["theta"] for row in tailor.json("results", EXAM)]


def choosing(number):
    return lambda event: {"choice": number}


@pytest.fixture
def mixed(tailor):
    Path("bank.csv").write_text(BANK)
    tailor("bank", "import", EXAM, "bank.csv", "--estimator", "eap")
    return tailor


def test_options_alone_keep_the_key_and_the_direction(mixed):
    header = "id,option1,option2,option3\n"
    edit(mixed, header + "q1,Paris,Rome,Oslo\nr1,Never,At times,Often")
    assert stored(mixed, "q1", "option1", "key") == ["Paris", "B"]
    assert stored(mixed, "r1", "option2", "reversed") == ["At times", "yes"]
    edit(mixed, header + "q1,Oslo,Paris,Rome")
    assert stored(mixed, "q1", "key") == ["C"]
    for item in "q1", "r1":
        assert f"'{item}'" in refusal(mixed, f"id,option1,option2\n{item},This,That")


def test_text_and_key_keep_the_options(mixed):
    edit(mixed, "id,text,key\nq1,Which capital?,A")
    assert stored(mixed, "q1", "text", "option2", "key") == ["Which capital?", "Rome", "A"]
    assert "names no option" in refusal(mixed, "id,text,key\nq1,Capital?,Lyon")


def test_switches_are_turned_on_and_off(mixed):
    edit(mixed, "id,reversed\nr1,no\nr2,yes")
    assert stored(mixed, "r1", "reversed") + stored(mixed, "r2", "reversed") == ["no", "yes"]
    assert edit(mixed, "id,pilot\nq1,yes")["pilots"] == 1
    assert edit(mixed, "id,text\nq1,Which?")["pilots"] == 1
    assert edit(mixed, "id,pilot\nq1,no")["pilots"] == 0
    edit(mixed, "id,pilot,text,key\nnew,yes,2 + 2?,4")
    assert "must stay a pilot" in refusal(mixed, "id,pilot\nnew,no")


def test_only_a_complete_row_blanks_its_enemies(mixed):
    assert edit(mixed, "id,area,enemies\nq1,maps,\nr1,,")["changed"] == 1
    assert stored(mixed, "r1", "area", "enemies") == ["mood", "r2"]
    edit(mixed, mixed("bank", "export", EXAM).stdout.replace("mood,r2", "mood,"))
    assert stored(mixed, "r1", "area", "enemies") == ["mood", ""]


def test_a_moodle_category_does_not_replace_an_area(mixed):
    Path("m.gift").write_text("$CATEGORY: top/Week 1\n\n::q1:: Capital? {=Paris ~Rome ~Oslo}\n")
    mixed("bank", "import", EXAM, "m.gift")
    assert stored(mixed, "q1", "area", "key") == ["geo", "A"]


def test_a_reworded_option_holds_back_the_whole_key_until_accepted(mixed):
    def marks():
        return [row["q1"] for row in mixed.csv("results", EXAM, "--answers")]

    sit("ada", choosing(1))
    sit("bo", choosing(2))
    original = thetas(mixed)
    edit(mixed, "id,option1,option2,option3,key\nq1,Paris,Rome,Oslo,A")
    report = mixed.json("rescore", EXAM)
    assert report["changed"] == 0 and "q1 was reworded" in report["warnings"][0]
    assert marks() == ["0", "1"]
    assert mixed.json("rescore", EXAM, "--reworded")["changed"] == 2
    assert mixed.json("rescore", EXAM)["changed"] == 0 and marks() == ["1", "0"]
    edit(mixed, "id,key\nq1,C")
    edit(mixed, "id,text,key\nq1,Another question?,B")
    assert marks() == ["0", "0"]
    mixed("rescore", EXAM, "--reset")
    assert thetas(mixed) == original and marks() == ["0", "1"]


def test_newer_parameters_hold_until_reset(mixed):
    sit("ada", choosing(2))
    original = thetas(mixed)
    edit(mixed, "id,a,b\nq1,2,1")
    assert mixed.json("rescore", EXAM, "--parameters")["changed"] == 1
    edit(mixed, "id,a,b\nq1,2,-1")
    sit("bo", choosing(2))
    assert mixed.json("rescore", EXAM)["changed"] == 0
    assert mixed.json("rescore", EXAM, "--reset")["changed"] == 1
    assert thetas(mixed)[0] == original[0]


def test_a_rating_is_rescored_for_its_direction_but_not_its_order(mixed):
    sit("ada", choosing(3))
    edit(mixed, "id,option1,option2,option3\nr2,Often,Sometimes,Never")
    assert mixed.json("rescore", EXAM)["changed"] == 0
    edit(mixed, "id,reversed\nr1,no")
    assert mixed.json("rescore", EXAM)["changes"][0]["reason"] == "new key for r1"


def test_a_session_that_finishes_after_a_rescoring_comes_under_it(tailor):
    store(tailor, three_questions(), *fixed(3))
    sit("ada", always(True))
    original, = thetas(tailor)
    with Host("bo") as bo:
        event = bo.read()
        store(tailor, [{"id": "q1", "key": 2}])
        store(tailor, [{"id": "q2", "a": 2, "b": 2}])
        tailor("rescore", EXAM, "--drop", "q3", "--parameters")
        store(tailor, [{"id": "q2", "key": 2}])
        _, result = bo.finish(event, always(True))
    assert thetas(tailor) == pytest.approx([result["theta"]] * 2)
    assert result["theta"] != pytest.approx(original)
    assert all("rescored" in row["flags"] for row in tailor.json("results", EXAM))
    tailor("verify", EXAM)


def test_scores_that_await_a_corrected_key_are_flagged(tailor):
    def flagged():
        rows = tailor.json("results", EXAM)
        return [row["examinee"] for row in rows if "old_key" in row["flags"]]

    store(tailor, three_questions(), *fixed(3))
    sit("ada", always(True))
    sit("bo", lambda event: {"choice": 4})
    assert not store(tailor, [{"id": "q1", "a": 2, "b": 0}]).get("warnings") and flagged() == []
    assert "in 1 session." in store(tailor, [{"id": "q1", "key": 2}])["warnings"][0]
    sit("cy", always(True))
    assert flagged() == ["ada"] and "tailor rescore" in " ".join(
        tailor("results", EXAM).stdout.split())
    tailor("rescore", EXAM)
    assert flagged() == []


def test_retiring_keeps_the_banks_metric(tailor):
    store(tailor, three_questions(), *fixed(2))
    sql("UPDATE banks SET population_mean = 0.5, population_sd = 2")
    tailor("bank", "retire", EXAM, "q1")
    assert sql("SELECT population_mean, population_sd FROM banks") == [(0.5, 2)] * 2
