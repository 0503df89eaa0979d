"""A sitting of several sections, and the room's view of it, on a real terminal."""
import re

import pytest

from itembank.exam.exams import EXAM
from ui.commands.test_sections import NAMES, in_turn, sit, study, verified

SIZES = [(40, 12), (80, 24), (200, 50)]
TWO_EACH = "--estimator", "eap", "--min-items", 2, "--max-items", 2


def answer(screen, number, key):
    shown = screen.wait_for(f"Question {number} of 2")
    screen.press(key, "Enter")
    return shown


@pytest.mark.parametrize("columns, rows", SIZES)
def test_a_patient_goes_through_the_sections_and_corrects_answers(tailor, terminal, columns, rows):
    study(tailor, *TWO_EACH, "--closing", "Please call the nurse.")
    screen = terminal("take", EXAM, "--examinee", "ada", columns=columns, rows=rows)
    for part, name in enumerate(NAMES, 1):
        assert f"Part {part} of 3: {name}" in screen.wait_for("Enter begin")
        screen.press("Enter")
        assert name in answer(screen, 1, "5").splitlines()[0]
        assert "Left back" in screen.wait_for("Question 2 of 2") or columns < 80
        screen.press("Left")
        answer(screen, 1, "2")
        answer(screen, 2, "5")
        screen.wait_for("Left change")
        screen.press("Left")
        answer(screen, 2, "2")
        ending = screen.wait_for("complete")
        assert "score" not in ending and ("nurse" in ending) == (part == 3)
        screen.press("Enter")
    assert screen.wait() == 0 and screen.restored()
    sit(lambda _: 2, who="bo")
    scores = [row["score"] for row in tailor.json("results", EXAM)]
    assert scores[:3] == scores[3:] and verified(tailor)


def test_plain_lines_on_a_terminal_correct_the_final_answer(tailor, terminal):
    study(tailor, *TWO_EACH)
    screen = terminal("take", EXAM, "--examinee", "ada", "--ui", "plain", "--section", NAMES[0],
                      rows=80)
    for prompt, count, line in [("to begin", 1, ""), ("Your answer,", 1, "2"),
                                ("Your answer,", 2, "5"), ("type /back", 1, "/back"),
                                ("Your answer,", 3, "2"), ("type /back", 2, "")]:
        screen.wait_for(lambda text: text.count(prompt) == count)
        screen.type(line + "\n")
    assert screen.wait() == 0
    steps = tailor.json("results", EXAM, "--examinee", "ada", "--section", NAMES[0])["steps"]
    assert [step["choice"] for step in steps] == [2, 2]


@pytest.mark.parametrize("columns, rows", SIZES)
def test_watch_shows_a_critical_answer_as_it_is_given(tailor, terminal, columns, rows):
    study(tailor, *TWO_EACH, "--start-items", "dep7", critical={"dep7": "Often|Always"})
    room = terminal("watch", EXAM, columns=columns, rows=rows)
    assert "Critical" not in room.wait_for("Nobody has begun")
    sit(in_turn(4))
    room.wait_for("! Critical: ada, dep7: Often")
    assert re.search(r"^!.ada: dep", room.wait_for("ada: dep"), re.MULTILINE)
    assert b"\a" in room.raw()


def test_watch_does_not_count_sections_as_people(tailor, terminal):
    study(tailor, *TWO_EACH)
    sit(lambda _: 1)
    assert "ada: dep" in terminal("watch", EXAM).wait_for("3 sections finished")
