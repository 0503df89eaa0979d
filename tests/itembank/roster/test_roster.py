"""Class lists, PINs, renaming and merging."""
import stat
import time
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, Host, always, fixed, questions, sit, sql, store
from itembank.roster.classes import CLASS, enrol, roster, scores, sign_in


@pytest.fixture
def exam(tailor):
    store(tailor, questions(), *fixed(2), "--attempts", 0)
    return tailor


@pytest.mark.parametrize("text", [
    "id,name,group,extra time\nada,Ada Lovelace,7B,25\n",
    "Year 7\n\nLast Name;First Name;Student ID;Class;Extra Time\nLovelace;Ada;ada;7B;25%\n;;;;\n",
    "\ufeffForename\tSurname\tUsername\tGroups\tExtra time (%)\r\nAda\tLovelace\tada\t7B\t25\r\n"])
def test_a_class_list_is_read_as_it_is_saved(exam, text):
    Path("class.csv").write_text(text)
    exam("exam", "roster", EXAM, "class.csv")
    assert roster(exam) == {"ada": {"id": "ada", "name": "Ada Lovelace", "group": "7B", "pin": None,
                                    "extra_time": 25, "extra_attempts": 0, "begun": False}}


def test_a_list_of_names_alone_uses_them_as_ids(exam):
    Path("class.csv").write_text("Name\nAda Lovelace\nBo Nguyen\n")
    exam("exam", "roster", EXAM, "class.csv")
    assert list(roster(exam)) == ["Ada Lovelace", "Bo Nguyen"]


@pytest.mark.parametrize("text, cause", [
    ("id,name\nada,A\nADA,B\n", "earlier row"), ("id,name\nada,A\n,B\n", "1 to 200"),
    ("id,extra time\nada,1.5\n", "50 for time and a half"), ("a,b\nx,y\n", "id or name"),
    ("id,extra attempts\nada,-1\n", "number of attempts"), ("id,name\n", "class.csv")])
def test_a_faulty_list_adds_nobody(exam, text, cause):
    Path("class.csv").write_text(text)
    assert cause in exam.error("exam", "roster", EXAM, "class.csv")
    assert roster(exam) == {}


def test_nobody_else_can_begin(exam):
    with Host("early") as early:
        first = early.read()
        enrol(exam)
        early.finish(first, always(True))
    assert "not on the roster" in exam.error("take", EXAM, "--examinee", "eve")
    sit("ADA", always(True))
    assert [name for name, person in roster(exam).items() if person["begun"]] == ["ada"]
    exam("exam", "roster", EXAM, "--remove", "ada")
    assert "not on the roster" in exam.error("take", EXAM, "--examinee", "ada")
    assert ("ada", 1) in scores(exam)


def test_pins_are_shown_once_and_stored_hashed(exam):
    pins = enrol(exam, CLASS, "--slips", "slips.txt")
    slips = Path("slips.txt").read_text()
    assert stat.S_IMODE(Path("slips.txt").stat().st_mode) == 0o600
    for pin in pins.values():
        assert len(pin) == 8 and pin.encode() not in Path(EXAM).read_bytes()
        assert f"{pin[:4]} {pin[4:]}" in slips
    assert all(text.startswith("$argon2id$") for text, in sql("SELECT pin_hash FROM roster"))
    assert enrol(exam, [{"id": "ada", "group": "8A"}], "--slips", "slips.txt") == {}
    assert Path("slips.txt").read_text() == slips
    assert "Are you Ada Lovelace (8A)?" in sign_in(exam, "ada", pins["ada"], "y", 1, 1).stdout
    assert list(enrol(exam, [{"id": "bo"}, {"id": "di"}], "--replace")) == ["di"]
    assert set(roster(exam)) == {"bo", "di"} and roster(exam)["bo"]["extra_time"] == 50


def test_only_ones_own_pin_signs_in(exam):
    assert "nobody has a PIN" in exam.error("take", EXAM, "--sign-in")
    pins = enrol(exam)
    new, = exam.json("exam", "roster", EXAM, "--new-pin", "cy")["people"]
    refusals = {sign_in(exam, name, pin, status=1).stdout for name, pin in [
        ("ada", "12345678"), ("ada", pins["bo"]), ("eve", pins["bo"]), ("cy", pins["cy"]),
        ("", "")]}
    assert len(refusals) == 1 and "do not match" in refusals.pop()
    assert scores(exam) == {}
    sign_in(exam, "bo", pins["bo"], "n", " CY", f"{new['pin'][:4]} {new['pin'][4:]}", "y", 1, 1)
    assert list(scores(exam)) == [("cy", 1)]


def test_wrong_guesses_slow_the_guesser_and_lock_nobody_out(exam):
    pins = enrol(exam)
    start = time.monotonic()
    sign_in(exam, *["ada", "1"] * 4, status=1)
    assert time.monotonic() - start >= 1
    assert exam.json("watch", EXAM)["not_begun"][1]["wrong_pins"] == 4
    sign_in(exam, "ada", pins["ada"], "y", 1, 1, address="192.0.2.2")
    assert sql("SELECT source, count FROM wrong_pins") == [("192.0.2.1", 4)]
    sign_in(exam, "ada", pins["ada"], "y", 1, 1)
    assert sql("SELECT * FROM wrong_pins") == []


def test_renaming_keeps_the_pin_and_the_results(exam):
    pins = enrol(exam)
    with Host("ada") as host:
        first = host.read()
        refusal = exam.error("exam", "roster", EXAM, "--rename", "ada", "--to", "a")
        assert "taking the test" in refusal
        host.finish(first, always(True))
    assert "--merge" in exam.error("exam", "roster", EXAM, "--rename", "ada", "--to", "BO")
    assert "nearest is 'ada'" in exam.error("exam", "roster", EXAM, "--rename", "adda", "--to", "a")
    exam("exam", "roster", EXAM, "--rename", "ada", "--to", "a17")
    sign_in(exam, "a17", pins["ada"], "y", 1, 1)
    assert list(scores(exam)) == [("a17", 1), ("a17", 2)]


def test_merging_numbers_attempts_by_time_and_keeps_an_open_one_last(exam):
    sit("adda", always(True))
    with Host("adda") as host:
        waiting = host.read()
    sit("ada", always(False))
    before = scores(exam)
    exam("exam", "roster", EXAM, "--merge", "adda", "--to", "ada")
    assert scores(exam) == {("ada", 1): before["adda", 1], ("ada", 2): before["ada", 1],
                            ("ada", 3): None}
    assert sit("ada", always(True))[0][0]["id"] == waiting["id"]
    exam("verify", EXAM)


def test_another_exams_backup_is_restored_only_on_request(exam):
    exam("bank", "import", "other.db", "bank.csv")
    sit("ada", always(True))
    assert "another exam" in exam.error("exam", "restore", EXAM, "other.db")
    assert len(scores(exam)) == 1 and not list(Path().glob("*before-restore*"))
    exam("exam", "restore", EXAM, "other.db", "--other-exam")
    assert scores(exam) == {}


def test_results_give_names_and_groups_and_say_who_is_missing(exam):
    sit("visitor", always(True))
    assert "name" not in exam.json("results", EXAM)[0]
    enrol(exam)
    sit("BO", always(True))
    assert [(row["name"], row["group"]) for row in exam.csv("results", EXAM)] == [
        ("", ""), ("Bo Nguyễn", "7B")]
    text = exam("results", EXAM).stdout
    assert "Not begun: cy (Cy Okafor); ada (Ada Lovelace)." in text and "95% from" in text
