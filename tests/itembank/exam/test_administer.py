"""Importing, exporting, results, verifying and rescoring."""
import os
import re
import sqlite3
from pathlib import Path

import pytest

from itembank.exam.exams import (EXAM, Host, always, answering, fixed, ids, pick, question,
                                 questions, sit, sql, steps, store, three_questions, write_rows)
from support.program import ROOT


def right_right_wrong(event):
    return pick(event, event["id"] != "q3")


def theta(tailor):
    return tailor.json("results", EXAM)[0]["theta"]


@pytest.fixture
def taken(tailor):
    """The three-item bank, answered 1, 1, 0 by ada."""
    store(tailor, three_questions(), *fixed(3))
    sit("ada", right_right_wrong)
    return tailor


def test_the_file_and_its_backups_are_private(tailor):
    Path(EXAM).touch(0o644)
    before = os.umask(0)
    try:
        store(tailor, three_questions(), *fixed(3))
        tailor("bank", "import", "new.db", "bank.csv", *fixed(3))
        with Host("ada") as host:
            host.read()
            tailor("exam", "backup", EXAM, "copy.db")
            modes = {path.name: path.stat().st_mode & 0o777 for path in Path().glob("*.db*")}
    finally:
        os.umask(before)
    assert modes == dict.fromkeys([EXAM, "new.db", "copy.db"], 0o600)
    assert tailor.json("results", "copy.db")[0]["status"] == "open"
    assert "exists" in tailor.error("exam", "backup", EXAM, EXAM)


def test_an_import_is_all_or_nothing(tailor):
    bad = write_rows("bad.csv", [*questions(5), question("q6", "steep", 0)])
    assert "steep" in tailor.error("bank", "import", EXAM, bad)
    assert not list(Path().glob("exam*"))
    store(tailor, three_questions(), *fixed(3))
    before = Path(EXAM).read_bytes()
    tailor.error("bank", "import", EXAM, bad)
    tailor.error("bank", "import", EXAM, write_rows("more.csv", questions()), "--balance", "x=1",
                 status=2)
    assert Path(EXAM).read_bytes() == before


def test_no_command_overwrites_its_input(taken):
    before = Path("bank.csv").read_bytes(), Path(EXAM).read_bytes()
    assert "not an exam file" in taken.error("bank", "import", "bank.csv", "bank.csv")
    assert "not an exam file" in taken.error("bank", "import", "bank.csv", EXAM)
    assert taken("bank", "export", EXAM, "--out", EXAM, status=None).returncode != 0
    assert taken("bank", "export", "bank.csv", "--out", "./bank.csv", status=None).returncode != 0
    assert (Path("bank.csv").read_bytes(), Path(EXAM).read_bytes()) == before


def test_an_export_imports_unchanged_under_any_scale(tailor):
    awkward = question("=1+1", 1, 0, text="-5, \"ü\"\nline two")
    store(tailor, [*questions(), awkward], "--scale", 1.7)
    tailor("bank", "export", EXAM, "--out", "out.csv")
    assert tailor.json("bank", "import", "copy.db", "out.csv")["scale"] == 1.7
    report = tailor.json("bank", "import", EXAM, "out.csv")
    assert (report["unchanged"], report["scale"], report["design"]) == (61, 1.7, "unchanged")
    assert sql("SELECT count(*) FROM designs") == [(1,)]
    assert "one scale" in tailor.error("bank", "import", EXAM, write_rows("one.csv", questions(1)),
                                       "--scale", 1, status=2)


@pytest.mark.parametrize("form", ["catr", "mirt"])
def test_exports_for_other_programs_score_alike(tailor, form):
    store(tailor, three_questions(), *fixed(3), "--scale", 1.7)
    tailor("bank", "export", EXAM, "--as", form, "--out", "out.csv")
    write_rows("answers.csv", [dict(q1=1, q2=1, q3=0)])
    for bank in EXAM, "out.csv":
        row, = tailor.csv("score", bank, "answers.csv", "--estimator", "eap")
        assert float(row["theta"]) == pytest.approx(0.2668, abs=1e-3)


def test_wording_and_parameters_are_updated_apart(taken):
    assert store(taken, [{"id": "q3", "a": 1.5, "b": 2}])["changed"] == 1
    wording = {k: v for k, v in question("q3", 0, 0, text="New.").items() if k not in "ab"}
    assert store(taken, [wording])["changed"] == 1
    versions = taken.json("bank", "show", EXAM, "--item", "q3")["versions"]
    assert [(v["text"], v["parameters"][0]["difficulties"]) for v in versions] == [
        ("Text of q3.", [1]), ("Text of q3.", [2]), ("New.", [2])]
    write_rows("stray.csv", [{**wording, "id": "q7"}])
    assert "q7" in taken.error("bank", "import", EXAM, "stray.csv")


def test_old_scores_ignore_edited_parameters_unless_asked(taken):
    store(taken, [{"id": "q3", "a": 1.5, "b": 2}])
    assert taken.json("rescore", EXAM)["changed"] == 0
    assert theta(taken) == pytest.approx(0.2143, abs=1e-3)
    taken("rescore", EXAM, "--parameters")
    assert theta(taken) == pytest.approx(0.3896, abs=1e-3)
    taken("verify", EXAM)


def test_a_corrected_key_rescores_and_keeps_the_original(taken):
    _, perfect = sit("bo", always(True))
    store(taken, [{**three_questions()[2], "key": 2}])
    assert taken.json("rescore", EXAM, "--dry-run")["changed"] == 2
    assert theta(taken) == pytest.approx(0.2143, abs=1e-3)
    ada, bo = taken.json("rescore", EXAM)["changes"]
    assert ada["theta"] == pytest.approx(perfect["theta"]) and ada["reason"] == "new key for q3"
    assert bo["theta"] == pytest.approx(0.2143, abs=1e-3)
    row = taken.json("results", EXAM)[0]
    assert row["theta"] == ada["theta"] and "rescored" in row["flags"]
    assert row["original_theta"] == pytest.approx(0.2143, abs=1e-3)
    assert taken.json("rescore", EXAM)["changed"] == 0
    assert taken.csv("results", EXAM, "--answers")[0]["q3"] == "1"
    taken("verify", EXAM)


def test_reordered_options_or_a_new_question_change_no_score(taken):
    first, second, third = three_questions()
    store(taken, [{**first, "option1": "wrong 2", "option2": "right", "key": 2}, second,
                  {**third, "text": "Another question.", "key": 2}])
    report = taken.json("rescore", EXAM)
    assert report["changed"] == 0 and "q3 was reworded" in report["warnings"][0]
    assert taken.json("rescore", EXAM, "--reworded")["changes"][0]["reason"] == "new key for q3"


def test_a_dropped_item_stays_dropped_until_kept(taken):
    taken("rescore", EXAM, "--drop", "q2,q3")
    assert taken.json("rescore", EXAM)["changed"] == 0
    assert theta(taken) == pytest.approx(0.2691, abs=1e-3)
    taken("rescore", EXAM, "--keep", "q2", "--keep", "q3")
    assert theta(taken) == pytest.approx(0.2143, abs=1e-3)
    assert len(taken.json("results", EXAM, "--examinee", "ada")["scores"]) == 3
    assert "no item 'q9'" in taken.error("rescore", EXAM, "--drop", "q9")


def test_retired_items_are_not_given_and_can_return(taken):
    assert taken.json("bank", "retire", EXAM, "q1")["retired"] == 1
    assert sorted(ids(sit("bo", always(True))[0])) == ["q2", "q3"]
    assert taken.json("rescore", EXAM)["changed"] == 0
    report = store(taken, three_questions()[:2], "--replace")
    assert (report["added"], report["retired"], report["items"]) == (1, 1, 2)
    taken("verify", EXAM)


@pytest.mark.parametrize("change, finding", [
    ("UPDATE answers SET category = 1 - category WHERE position = 2", "question 2: .* its key"),
    ("UPDATE answers SET choice = 2, category = 0 WHERE choice = 1", "question .: .* theta"),
    ("UPDATE answers SET version = version % 3 + 1", "question 1: the record has 'q"),
    ("DELETE FROM answers WHERE position = 3", "2 questions"),
    ("UPDATE scores SET theta = theta + 0.001", "theta 0.215"),
    ("DELETE FROM scores", "no score"),
    ("UPDATE sessions SET stop_reason = 'se'", "reason 'se'"),
    ("UPDATE versions SET intercepts = '[0.1]' WHERE id = 2", "the engine gives"),
])
def test_verify_finds_a_changed_record(taken, change, finding):
    assert taken.json("verify", EXAM)["differences"] == []
    sql(change)
    difference, = taken.json("verify", EXAM, status=1)["differences"]
    assert difference["examinee"] == "ada" and re.search(finding, difference["difference"])


def test_closing_and_abandoning(tailor):
    store(tailor, questions(), *fixed(5))
    with Host("ada") as ada, Host("bo") as bo:
        events = [host.reply(pick(host.read(), True)) for host in (ada, bo)]
        assert {seat["state"] for seat in tailor.json("watch", EXAM)["examinees"]} == {"working"}
        tailor("exam", "close", EXAM, "bo", "--abandon")
        assert tailor.json("exam", "close", EXAM, "--all")["sessions"] == 1
        assert ada.reply(pick(events[0], True))["stop_reason"] == "closed"
        assert bo.reply(pick(events[1], True)) is None and "abandoned" in bo.end()[1]
    assert events[1]["id"] not in ids(sit("bo", always(True))[0])
    assert sorted((row["examinee"], row["status"], row["length"], row["theta"] is None)
                  for row in tailor.json("results", EXAM)) == [
        ("ada", "finished", 1, False), ("bo", "abandoned", 1, True), ("bo", "finished", 5, False)]
    assert [step["code"] for step in steps(tailor, "bo", "--attempt", 1)] == ["answered",
                                                                              "unreached"]
    assert "no open session" in tailor.error("exam", "close", EXAM, "ada")
    tailor("verify", EXAM)


def test_the_design_is_shown_changed_and_reset(tailor):
    store(tailor, questions(), "--scale", 1.7, "--se", 0.4, "--instructions", "One.\nTwo; # three")
    Path("saved.ini").write_text(tailor("exam", "design", EXAM).stdout)
    tailor("exam", "design", EXAM, "--reset", "--max-items", 9)
    design = tailor.json("exam", "design", EXAM)
    assert (design["scale"], design["se"], design["max-items"]) == ("1.7", "0.3", "9")
    tailor("exam", "design", EXAM, "--design", "saved.ini")
    assert tailor.json("exam", "design", EXAM)["instructions"] == "One.\nTwo; # three"


def test_misfit_and_rapid_guessing_are_flagged(tailor):
    bank = questions(40)
    store(tailor, bank, *fixed(40))
    hard = {q["id"] for q in bank if q["b"] > 0}
    sit("odd", lambda event: pick(event, event["id"] in hard))
    for name in "steady", "hasty":
        sit(name, answering(name, bank))
    sql("UPDATE answers SET answered_at = shown_at + iif(session = 3 AND position > 30, 2000, 4e4)")
    sql("UPDATE items SET answer_time = 30000 * answered")
    rows = {row["examinee"]: row for row in tailor.json("results", EXAM)}
    assert [rows[name]["flags"] for name in rows] == [["misfit"], [], ["rapid_guessing"]]
    assert [step["rapid"] for step in steps(tailor, "hasty")] == [False] * 30 + [True] * 10


@pytest.mark.parametrize("layout", [[], ["--long"]])
def test_the_answer_matrix_scores_as_the_sessions_did(tailor, layout):
    bank = questions()
    store(tailor, bank, "--estimator", "eap")
    names = ["=HYPERLINK(1)", "Smith, \"J\"", "@me"]
    thetas = [sit(name, answering(name, bank))[1]["theta"] for name in names]
    text = tailor("results", EXAM, "--answers", *layout).stdout
    Path("answers.csv").write_text(text)
    scored = tailor.json("score", EXAM, "answers.csv")
    assert [row["id"] for row in scored] == names
    assert [row["theta"] for row in scored] == pytest.approx(thetas, abs=1e-4)
    for output in text, tailor("results", EXAM, "--format", "csv").stdout:
        assert not re.search(r'^"?[=@]', output, re.MULTILINE)


def test_the_manual_names_every_table_and_column(taken):
    manual = (ROOT / "docs/exam-file.md").read_text()
    for table, in sql("SELECT name FROM sqlite_schema WHERE type = 'table'"):
        row = re.search(rf"^\| `{table}` \|.*", manual, re.MULTILINE)[0]
        for column, in sql("SELECT name FROM pragma_table_info(?)", table):
            assert f"`{column}`" in row, (table, column)


def test_a_file_of_schema_version_1_still_opens(tailor):
    database = sqlite3.connect(EXAM)
    database.executescript((Path(__file__).parent / "version-1.sql").read_text())
    database.close()
    assert tailor.json("verify", EXAM)["sessions"] == 3
    assert [row["status"] for row in tailor.json("results", EXAM)] == ["finished"] * 2 + ["open"]
    assert sit("cy", always(True))[0][0]["number"] == 3


def test_a_key_alone_keeps_the_options(taken):
    store(taken, [{"id": "q3", "a": 1.5, "b": 1, "key": "B"}])
    version = taken.json("bank", "show", EXAM, "--item", "q3")["versions"][-1]
    assert [option["category"] for option in version["options"]] == [0, 1, 0, 0]


def test_areas_are_kept_unless_replaced(tailor):
    def areas():
        return [row["area"] for row in tailor.json("bank", "show", EXAM)["items"]]

    bank = three_questions()
    store(tailor, [{**row, "area": "x"} for row in bank], *fixed(3))
    assert store(tailor, bank)["changed"] == 0
    store(tailor, [bank[0], {**bank[1], "area": "y"}])
    assert areas() == ["x", "y", "x"]
    store(tailor, bank, "--replace")
    assert areas() == [None] * 3


def test_an_export_of_an_exam_file_is_private(taken):
    Path("old.csv").touch()
    Path("old.csv").chmod(0o644)
    for name in "old.csv", "new.csv":
        taken("bank", "export", EXAM, "--out", name)
        assert Path(name).stat().st_mode & 0o777 == 0o600


def test_questions_without_parameters_can_be_converted(tailor):
    Path("m.gift").write_text("::q1:: Capital of France? {~Rome =Paris}\n")
    command = "bank", "export", "m.gift", "--uncalibrated", "pilot"
    tailor(*command, "--out", "m.csv")
    row = Path("m.csv").read_text().splitlines()[1]
    assert row == "q1,,,yes,Capital of France?,Rome,Paris,B,yes"
    assert "only pilot items" in tailor.error(*command, "--as", "mirt")


def test_a_finished_session_can_be_voided(taken):
    taken("rescore", EXAM, "--drop", "q1")
    assert "--abandon" in taken.error("exam", "allow", EXAM, "ada", "--add-minutes", 5)
    assert taken.json("exam", "close", EXAM, "--all", "--abandon")["sessions"] == 0
    assert taken.json("exam", "close", EXAM, "ada", "--abandon")["sessions"] == 1
    row, = taken.json("results", EXAM)
    assert (row["status"], row["theta"], "rescored" in row["flags"]) == ("abandoned", None, False)
    assert taken.csv("results", EXAM, "--answers") == [] and len(steps(taken, "ada")) == 3
    assert "already abandoned" in taken.error("exam", "close", EXAM, "ada", "--abandon")
    assert len(sit("ada", always(True))[0]) == 3
    taken("verify", EXAM)


def test_letter_case_does_not_make_another_person(tailor):
    store(tailor, three_questions(), *fixed(3), "--attempts", 1)
    with Host("Zoë") as first:
        event = first.read()
        assert "another terminal" in tailor.error("take", EXAM, "--examinee", "zoë")
        first.finish(event, always(True))
    assert "no attempts left" in tailor.error("take", EXAM, "--examinee", "ZOË")
    tailor("exam", "allow", EXAM, "zoË", "--extra-attempts", 1)
    sit("zoë", always(True))
    assert [(row["examinee"], row["attempt"]) for row in tailor.json("results", EXAM)] == [
        ("Zoë", 1), ("Zoë", 2)]
