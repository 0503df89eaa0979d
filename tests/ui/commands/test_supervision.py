"""Signing in, the pause and the supervisor's keys, in real terminals."""
import re

import pytest

from itembank.exam.exams import EXAM, fixed, questions, sql, steps, store
from itembank.roster.classes import enrol


@pytest.fixture
def pins(tailor):
    store(tailor, questions(), *fixed(3), "--time-limit", 30, "--title", "Fractions")
    return enrol(tailor)


def row(watch, pattern):
    return watch.wait_for(lambda screen: re.search(pattern, screen))


@pytest.mark.parametrize("columns, rows", [(40, 12), (80, 24), (200, 50)])
def test_a_lesson_at_any_size(tailor, terminal, pins, columns, rows):
    watch = terminal("watch", EXAM, columns=columns, rows=rows)
    assert "3 not begun" in row(watch, r"Ada Lovelace.* not begun")
    desk = terminal("take", EXAM, "--sign-in", columns=columns, rows=rows)
    desk.wait_for("Your PIN")
    desk.type(f"ada\r{pins['bo']}")
    assert pins["bo"] not in desk.wait_for("********")
    desk.press("Enter")
    desk.wait_for("do not match")
    row(watch, r"Ada Lovelace.* wrong PIN")
    desk.type(pins["ada"] + "\r")
    desk.wait_for("Are you Ada Lovelace (7B)?")
    desk.press("y")
    desk.wait_for("Enter begin")
    desk.press("Enter")
    desk.wait_for("Text of")
    row(watch, r"Ada Lovelace.* working")

    watch.press("Up", "p")
    assert "Text of" not in desk.wait_for("Paused")
    desk.press("a", "Enter")
    row(watch, r"Ada Lovelace.* paused")
    watch.press("p")
    desk.wait_for("Text of")
    assert [step["code"] for step in steps(tailor, "ada")] == ["pending"]

    sql("UPDATE sessions SET started_at = started_at - 3600000")
    desk.wait_for("Time is up")
    desk.press("q")
    assert desk.wait() == 0 and desk.restored()
    assert pins["ada"].encode() not in desk.raw()
    row(watch, r"Ada Lovelace.* time up")
    watch.press("t", "5")
    watch.wait_for("More minutes for ada: 5")
    watch.press("Enter")
    assert "Reopened for 5 min" in row(watch, r"Ada Lovelace.* away")
    watch.press("T", "2", "Enter")
    watch.wait_for("2 min more for 1 timed test")
    watch.press("q")
    assert watch.wait() == 0 and watch.restored()


def test_a_paused_room_starts_together_in_plain_lines(tailor, terminal, pins):
    watch = terminal("watch", EXAM)
    watch.wait_for("not begun")
    watch.press("P")
    watch.wait_for("The room is paused")
    desk = terminal("take", EXAM, "--sign-in", "--ui", "plain")
    for request, line in [("Your id", "bo"), ("Your PIN", pins["bo"]), ("Type y", "y"),
                          ("Press Enter to begin", "")]:
        desk.wait_for(request)
        desk.type(line + "\r")
    screen = desk.wait_for("The test is paused")
    assert "Text of" not in screen and pins["bo"] not in screen
    watch.press("P")
    assert "Time left: 4" in desk.wait_for("Your answer, from")


def test_the_wrong_name_goes_back_and_leaving_starts_nothing(tailor, terminal, pins):
    desk = terminal("take", EXAM, "--sign-in")
    desk.wait_for("Your PIN")
    desk.type(f"cy\r{pins['cy']}\r")
    desk.wait_for("Are you Cy Okafor")
    desk.press("Enter", "n")
    assert "cy" not in desk.wait_for("Your PIN")
    desk.press("Escape")
    assert desk.wait() == 0 and desk.restored()
    assert tailor.json("results", EXAM) == []
