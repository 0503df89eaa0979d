"""The exposure cap among live sessions: in a room, and across edits."""
import shutil
from pathlib import Path

import pytest

from itembank.exam.exams import (EXAM, Host, always, fixed, ids, pick, question, questions, sit,
                                 sql, store, turn_back_clock)
from itembank.exam.rooms import able_people, highest_count, replayed, sit_together

RELEASED = Path(__file__).parent / "version-1"


@pytest.mark.parametrize("method", ["sympson-hetter", "eligibility", "progressive", "priced"])
def test_the_cap_holds_however_unevenly_people_work(tailor, method):
    bank = questions(120)
    store(tailor, bank, *fixed(5), "--exposure", method, "--max-exposure", 0.2)
    assert highest_count(sit_together(able_people(bank, 30), in_turn=False)) == 6
    assert tailor.json("verify", EXAM)["sessions"] == 30


@pytest.mark.parametrize("design", [
    ["--exposure", "eligibility", "--exposure-bands", "0.5,1.2"],
    ["--exposure", "priced", "--exposure-bands", "0.5,1.2"],
    ["--exposure", "priced", "--select", "nearest", "--passages", "q1+q2+q3,q4+q5"],
    ["--exposure", "progressive", "--select", "kl", "--passages", "q1+q2+q3,q4+q5,q6+q7+q8"]])
def test_one_room_after_another_equals_its_simulation(tailor, design):
    bank = questions(100)
    store(tailor, bank, *fixed(6), "--max-exposure", 0.25, *design)
    people = list(able_people(bank, 36).items())
    tests = [test for first in (0, 12, 24)
             for test in sit_together(dict(people[first:first + 12]), "--seed", 3)]
    assert replayed(tailor, dict(people), "--seed", 3, "--room", 12) == tests
    assert tailor.json("verify", EXAM)["sessions"] == 36


def test_sessions_that_keep_leaving_their_room_resume_and_verify(tailor):
    bank = questions(80)
    store(tailor, bank + [question(f"new{n}", "", "") for n in range(3)], "--uncalibrated", "pilot",
          "--pilot-items", 2, *fixed(4), "--exposure", "eligibility", "--max-exposure", 0.25)
    shutil.copyfile(EXAM, "unused.db")
    people = able_people(bank, 8)
    expected = sit_together(people, "--seed", 1)
    assert sql("SELECT count(*) FROM passed_over")[0][0] > 0

    tests = {name: [] for name in people}
    for answering in [False] + 6 * [True]:
        for name, knows in people.items():
            with Host(name, "--seed", 1, exam="unused.db") as host:
                event = host.read()
                if answering:
                    tests[name].append(event["id"])
                    host.reply(pick(event, knows.get(event["id"])))
    assert list(tests.values()) == expected
    assert tailor.json("verify", "unused.db")["sessions"] == 8


def test_verify_needs_what_a_session_passed_over(tailor):
    bank = questions(80)
    store(tailor, bank, *fixed(4), "--max-exposure", 0.25)
    sit_together(able_people(bank, 8), "--seed", 1)
    sql("DELETE FROM passed_over")
    assert "the engine gives" in tailor("verify", EXAM, status=1).stdout


def test_a_session_left_open_does_not_join_two_sittings(tailor):
    bank = questions(120)
    store(tailor, bank, *fixed(5), "--exposure", "sympson-hetter", "--max-exposure", 0.2)
    with Host("absent") as host:
        host.read()
    for name in range(20):
        sit(f"weak{name}", always(False))
    turn_back_clock(7200)
    assert highest_count(sit_together(able_people(bank, 10))) == 2
    sit("absent", always(True))
    assert tailor.json("verify", EXAM)["sessions"] == 31


def test_counts_carry_on_across_edits_of_the_bank_and_the_design(tailor):
    """Everyone answers alike, so each fresh start would give its first examinee the best items."""
    bank = questions(60)
    store(tailor, bank, *fixed(5), "--exposure", "progressive", "--max-exposure", 0.2)
    tests = []
    for number in range(30):
        tests.append(ids(sit(f"p{number}", always(True), "--seed", 1, "--row", 1)[0]))
        if number % 3 == 0:
            bank[number]["text"] += " Mended."
            store(tailor, bank)
        elif number % 3 == 1:
            tailor("exam", "design", EXAM, "--title", f"Sitting {number}")
        elif number == 11:
            tailor("bank", "retire", EXAM, bank.pop(0)["id"])
    assert highest_count(tests) <= 7
    assert sql("SELECT tests FROM exposure") == [(29,)]
    assert tailor.json("verify", EXAM)["sessions"] == 30


def test_prices_go_on_rising_across_edits(tailor):
    """Everyone answers alike and draws alike, so only the prices can vary their tests."""
    bank = questions(60)
    store(tailor, bank, *fixed(5), "--exposure", "priced", "--max-exposure", 0.2)
    shutil.copyfile(EXAM, "unedited.db")

    def sittings(edit):
        for number in range(12):
            yield ids(sit(f"p{number}", always(True), "--seed", 1, "--row", 1)[0])
            edit(number)

    def mend(number):
        bank[number]["text"] += " Mended."
        store(tailor, bank)

    edited = list(sittings(mend))
    assert len({tuple(test) for test in edited}) > 8
    tailor("bank", "retire", EXAM, edited[-1][0])
    sit("last", always(True))
    assert sql("SELECT tests FROM exposure") == [(12,)]
    assert tailor.json("verify", EXAM)["sessions"] == 13
    shutil.copyfile("unedited.db", EXAM)
    assert list(sittings(lambda number: None)) == edited


def test_an_item_added_late_is_not_given_to_everyone(tailor):
    store(tailor, questions(60), *fixed(5), "--exposure", "progressive", "--max-exposure", 0.2)
    for number in range(30):
        sit(f"p{number}", always(True), "--seed", 1, "--row", 1)
    store(tailor, [question(f"late{n}", 4, n / 2) for n in range(8)])
    tests = [ids(sit(f"later{number}", always(True), "--seed", 1, "--row", 1)[0])
             for number in range(10)]
    assert 1 <= highest_count([item for item in test if "late" in item] for test in tests) <= 4


def test_an_abandoned_session_counts(tailor):
    store(tailor, questions(60), *fixed(5), "--exposure", "progressive", "--max-exposure", 0.2)
    firsts = []
    for name in "abcdefghij":
        with Host(name, "--seed", 1, "--row", 1) as host:
            firsts.append([host.read()["id"]])
        tailor("exam", "close", EXAM, name, "--abandon")
    assert highest_count(firsts) <= 3


@pytest.mark.parametrize("name", ["eligibility", "progressive"])
def test_a_released_file_keeps_its_counts(tailor, name):
    shutil.copyfile(RELEASED / f"{name}.db", EXAM)
    (counted,), = sql("SELECT tests FROM exposure")
    tailor("exam", "close", EXAM, "--all")
    sit("newcomer", lambda event: {"choice": 1})
    assert sql("SELECT tests FROM exposure") == [(counted + 1,)]
    tailor("verify", EXAM)


def test_a_released_file_with_a_cap_alone_keeps_its_fixed_gates(tailor):
    shutil.copyfile(RELEASED / "sympson-hetter.db", EXAM)
    sql("UPDATE designs SET settings = replace(settings, 'exposure = sympson-hetter\n', '')")
    assert all("sympson" not in text for text, in sql("SELECT settings FROM designs"))
    for name in "first", "second":
        sit(name, lambda event: {"choice": 1})
    assert "sympson-hetter" in tailor("exam", "design", EXAM).stdout
    tailor("verify", EXAM)


def test_gates_saved_for_a_cap_alone_still_start_a_test(tailor):
    store(tailor, questions(60), *fixed(5))
    tailor("simulate", EXAM, "--exposure", "sympson-hetter", "--max-exposure", 0.3, "--out", "run")
    Path("old.ini").write_text(
        Path("run/simulated.ini").read_text().replace("exposure = sympson-hetter\n", ""))
    assert len(sit("al", always(True), "--design", "old.ini")[0]) == 5
