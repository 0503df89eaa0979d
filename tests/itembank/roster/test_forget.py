"""A forgotten person is in no byte that Tailor keeps, and everybody else still verifies."""
import contextlib
import sqlite3
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, Host, always, answering, fixed, questions, sit, sql, store
from itembank.roster.classes import CLASS, enrol, roster, scores, sign_in

ZELDA = {"id": "zq4417", "name": "Zelda Quartermain", "group": "Ward9"}


def traces(*words):
    words = words or ("zq4417", "zelda", "quartermain", "ward9", "192.0.2.1", "dyslexia")
    return [(path.name, word) for path in Path().glob(EXAM + "*") for word in words
            if word.encode() in path.read_bytes().lower()]


@pytest.fixture
def sat(tailor):
    store(tailor, [{"id": "q1", "a": 1, "b": 0, "text": "One?", "key": "one"},
                   {"id": "q2", "a": 1, "b": 1, "text": "Two?", "key": "two"}], *fixed(2))
    pins = enrol(tailor, CLASS + [ZELDA])
    sign_in(tailor, "zq4417", pins["zq4417"], "y", "one", "I am Zelda")
    sign_in(tailor, "zq4417", "1", "ada", pins["ada"], "y", "one", "2")
    tailor("exam", "appeal", EXAM, "q2", "--examinee", "zq4417", "--mark", "right", "--reason",
           "dyslexia")
    tailor("exam", "appeal", EXAM, "q2", "--accept", "2", "--reason", "Zelda Quartermain asked")
    assert len(traces()) == 6
    return tailor


@pytest.mark.parametrize("how", [[], ["--anonymous"]])
def test_nothing_is_left_in_the_file_or_beside_it(sat, how):
    sat("exam", "backup", EXAM, "backup.db")
    sat("exam", "restore", EXAM, "backup.db")
    sat("exam", "roster", EXAM, "--rename", "zq4417", "--to", "zelda")
    before = scores(sat)
    assert len(sat.json("exam", "forget", EXAM, "Zelda", *how)["cleaned"]) == 1
    assert traces() == []
    for exam in EXAM, EXAM + ".before-restore-1":
        after = scores(sat, exam)
        assert after.pop(("ada", 1)) == before["ada", 1]
        assert list(after.values()) == ([before["zelda", 1]] if how else [])
        sat("verify", exam)
        assert sql("PRAGMA foreign_key_check", path=exam) == []
    assert sat.json("rescore", EXAM)["changed"] == 0
    assert set(roster(sat)) == {"ada", "bo", "cy"}
    assert "nobody has the id" in sat.error("exam", "forget", EXAM, "zelda")


def test_remnants_in_free_space_are_overwritten(sat):
    with contextlib.closing(sqlite3.connect(EXAM)) as database, database:
        database.execute("PRAGMA secure_delete = OFF")
        database.executemany("INSERT INTO examinees (name, folded) VALUES (?1, ?1)",
                             [(f"zq4417 {number}",) for number in range(3000)])
        database.execute("DELETE FROM examinees WHERE name GLOB 'zq4417 *'")
    assert Path(EXAM).read_bytes().count(b"zq4417") > 1000
    sat("exam", "forget", EXAM, "zq4417")
    assert traces() == []


def test_a_copy_that_cannot_be_cleaned_is_deleted_only_on_request(sat):
    for ending in ".before-restore-1", "-wal.stale":
        Path(EXAM + ending).write_bytes(b"damaged" + Path(EXAM).read_bytes())
    assert "--delete-unreadable" in sat.error("exam", "forget", EXAM, "zq4417")
    assert "zq4417" in roster(sat)
    assert len(sat.json("exam", "forget", EXAM, "zq4417", "--delete-unreadable")["deleted"]) == 2
    assert traces() == []


@pytest.mark.parametrize("method", ["eligibility", "priced"])
def test_others_go_on_and_verify_under_shared_exposure_counts(tailor, method):
    bank = questions()
    store(tailor, bank, *fixed(4), "--exposure", method, "--max-exposure", 0.25)
    with Host("at work") as host:
        first = host.read()
        for number in range(24):
            sit(f"pupil{number:02}", answering(number, bank))
        assert sql("SELECT count(*) > 0 FROM passed_over") == [(1,)]
        before = scores(tailor)
        assert "taking the test" in tailor.error("exam", "forget", EXAM, "at work")
        for name in "pupil00", "pupil11", "pupil23":
            tailor("exam", "forget", EXAM, name)
            del before[name, 1]
            assert traces(name) == []
        assert scores(tailor) == before
        host.finish(first, always(True))
    sit("later", always(True))
    tailor("verify", EXAM)
    assert sql("SELECT sum(shown) FROM items") == sql("SELECT count(*) FROM answers")
