"""tailor exam import: sessions that were given elsewhere."""
import random

import pytest

from itembank.exam.exams import (EXAM, always, fixed, knows, questions, sit, sql, steps, store,
                                 write_answers, write_rows)

BANK = questions(20)
PEOPLE = [f"p{n}" for n in range(12)]


def letters(name):
    """The key where this person knows the answer, and otherwise the option after it."""
    return {row["id"]: "ABCD"[(row["key"] - knows(name, row)) % 4] for row in BANK}


def stored():
    return sql("SELECT (SELECT count(*) FROM sessions) + (SELECT count(*) FROM examinees),"
               " (SELECT count(*) FROM answers), (SELECT sum(shown) FROM items)")


@pytest.mark.parametrize("estimator", ["ml", "eap"])
def test_scores_are_those_of_score_even_past_the_designs_length(tailor, estimator):
    store(tailor, BANK, "--max-items", 8, "--estimator", estimator, "--cut", 0)
    done = tailor.json("exam", "import", EXAM, write_answers(PEOPLE, BANK), "--date", "2026-03-02")
    assert (done["people"], done["sessions"]) == (12, 12)
    expected = tailor.json("score", "bank.csv", "answers.csv", "--estimator", estimator)
    for ours, theirs in zip(tailor.json("results", EXAM), expected, strict=True):
        assert ours["theta"] == pytest.approx(theirs["theta"], abs=1e-3)
        assert (ours["length"], ours["stop_reason"]) == (20, "imported")
        assert ours["decision"] == ("pass" if ours["theta"] >= 0 else "fail")
        assert ours["started"].startswith("2026-03-0")


def test_verify_checks_marks_and_scores_but_not_the_choice_of_items(tailor):
    store(tailor, BANK, *fixed(6))
    sit("live", always(True))
    write_rows("paper.csv", [{"id": name, **letters(name)} for name in PEOPLE])
    tailor("exam", "import", EXAM, "paper.csv", "--answers", "raw")
    sit("later", always(False))
    verdict = tailor.json("verify", EXAM)
    assert (verdict["sessions"], verdict["imported"], verdict["different"]) == (14, 12, 0)
    sql("UPDATE answers SET category = 1 - category WHERE session = 2 AND position = 3")
    sql("UPDATE scores SET theta = theta + 0.1 WHERE session = 3")
    found = tailor.json("verify", EXAM, status=1)["differences"]
    assert [row["examinee"] for row in found] == ["p0", "p1"]


def test_answers_without_times_are_never_rapid(tailor):
    store(tailor, BANK, *fixed(20))
    sit("live", always(True))
    tailor("exam", "import", EXAM, write_answers(PEOPLE, BANK))
    assert {row["rapid_answers"] for row in tailor.json("results", EXAM)[1:]} == {0}
    assert not any(step["rapid"] for step in steps(tailor, "p0"))


@pytest.mark.parametrize("chosen", ["B", "wrong 2"])
def test_a_corrected_key_reaches_raw_answers(tailor, chosen):
    bank = questions(6)
    for row in bank:
        row.update(key=1, option1="right", option2="wrong 2", option3="wrong 3", option4="wrong 4")
    store(tailor, bank, *fixed(6))
    write_rows("paper.csv", [{"id": "ada", **{row["id"]: "A" for row in bank}, "q1": chosen}])
    tailor("exam", "import", EXAM, "paper.csv", "--answers", "raw")
    before = tailor.json("results", EXAM)[0]["theta"]
    store(tailor, [{**bank[0], "key": 2}, *bank[1:]])
    tailor("rescore", EXAM)
    assert tailor.json("results", EXAM)[0]["theta"] > before + 0.05


@pytest.mark.parametrize("last, cause", [({"id": "P3"}, "an earlier row"),
                                         ({"id": "live"}, "--retakes"),
                                         ({"id": "x" * 201}, "1 to 200"),
                                         ({"id": "new", "q2": 7}, "q2")])
def test_one_bad_row_imports_nothing(tailor, last, cause):
    store(tailor, BANK, *fixed(6))
    sit("live", always(True))
    before = stored()
    marks = {row["id"]: random.Random(row["id"]).randint(0, 1) for row in BANK}
    write_rows("paper.csv", [{"id": name, **marks} for name in PEOPLE] + [{**marks, **last}])
    assert cause in tailor.error("exam", "import", EXAM, "paper.csv")
    assert stored() == before


def test_retakes_the_roster_and_rows_without_answers(tailor):
    store(tailor, BANK, *fixed(6))
    tailor("exam", "roster", EXAM, write_rows("class.csv", [{"id": "p0"}, {"id": "p1"}]))
    assert "not on the roster" in tailor.error("exam", "import", EXAM, write_answers(PEOPLE, BANK))
    write_rows("paper.csv", [{"id": "p1"}, {"id": "p0", **letters("p0")}])
    assert tailor.json("exam", "import", EXAM, "paper.csv", "--answers", "raw")["absent"] == 1
    tailor("exam", "import", EXAM, "paper.csv", "--answers", "raw", "--retakes")
    assert [row["attempt"] for row in tailor.json("results", EXAM)] == [1, 2]


def test_sections_join_one_sitting_from_several_files(tailor):
    bank = [{**row, "area": "ab"[n % 2]} for n, row in enumerate(BANK)]
    store(tailor, bank, *fixed(6), "--sections", "area")
    for part in bank[::2], bank[1::2]:
        tailor("exam", "import", EXAM, write_answers(["ada"], part), "--visit", "first")
    tailor("exam", "import", EXAM, write_answers(["ada"], bank), "--visit", "second")
    assert [(row["attempt"], row["visit"], row["section"], row["length"])
            for row in tailor.json("results", EXAM)] == [
        (1, "first", "a", 10), (1, "first", "b", 10), (2, "second", "a", 10),
        (2, "second", "b", 10)]
    tailor("verify", EXAM)


def test_too_few_answers_give_no_score(tailor):
    store(tailor, BANK)
    assert tailor.json("exam", "import", EXAM, write_answers(["ada"], BANK[:2]))["too_short"] == 1
    assert tailor.json("results", EXAM)[0]["score"] is None


def test_forgetting_one_person_leaves_those_imported_with_them(tailor):
    store(tailor, BANK)
    tailor("exam", "import", EXAM, write_answers(PEOPLE, BANK))
    tailor("exam", "forget", EXAM, "p0")
    assert [row["examinee"] for row in tailor.json("results", EXAM)] == PEOPLE[1:]


def test_a_corrected_key_leaves_marks_that_came_without_their_answers(tailor):
    typed = [{"id": f"t{n}", "a": 1, "b": 0, "text": "Say it.", "answer": "old"} for n in range(6)]
    store(tailor, typed, *fixed(6))
    tailor("exam", "import", EXAM,
           write_rows("marks.csv", [{"id": "ada", **{row["id"]: 1 for row in typed}}]))
    before = tailor.json("results", EXAM)[0]["theta"]
    store(tailor, [{**row, "answer": "old|new"} for row in typed])
    tailor("rescore", EXAM)
    assert tailor.json("results", EXAM)[0]["theta"] == before
