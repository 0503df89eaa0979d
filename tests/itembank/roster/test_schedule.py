"""Opening and closing times, pauses and added time."""
import time

import pytest

from itembank.exam.exams import (EXAM, Host, always, fixed, pick, questions, sit, sql, steps, store,
                                 turn_back_clock)
from itembank.roster.classes import enrol


@pytest.fixture
def clock(tailor):
    store(tailor, questions(), *fixed(3), "--time-limit", 30)
    return lambda *options, **how: tailor.json("exam", "clock", EXAM, *options, **how)


def in_minutes(minutes):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 60 * minutes))


def seconds_left(examinee):
    with Host(examinee) as host:
        return host.read()["seconds_left"]


def test_times_are_read_in_the_local_zone(tailor, clock):
    times = clock("--opens", "2091-07-01 9:05", "--closes", "2091-07-02", env={"TZ": "XXX-2"})
    assert times["opens_at"] == "2091-07-01T07:05:00Z"
    assert times["closes_at"] == "2091-07-02T21:59:59Z"
    for option, text, cause in [("--opens", "1/7/91", "not a time"),
                                ("--opens", "25:00", "not a time"),
                                ("--closes", "2001-01-01", "has passed"),
                                ("--closes", "2091-06-01", "give both")]:
        assert cause in tailor.error("exam", "clock", EXAM, option, text, status=2)
    assert clock() == times


def test_nobody_begins_outside_the_times(tailor, clock):
    clock("--opens", in_minutes(60))
    assert "opens on" in tailor.error("take", EXAM, "--examinee", "ada")
    clock("--opens", "none")
    with Host("ada") as host:
        first = host.read()
        clock("--closes", "now")
        assert host.reply(pick(first, True))["stop_reason"] == "time_limit"
    assert "closed on" in tailor.error("take", EXAM, "--examinee", "bo")
    assert [step["code"] for step in steps(tailor, "ada")] == ["unreached"]
    assert clock("ada", "--add-minutes", 5)["reopened"] == 1
    assert len(sit("ada", always(True))[0]) == 3
    tailor("verify", EXAM)


def test_closing_shortens_a_test_but_not_its_extra_time(tailor, clock):
    enrol(tailor)
    clock("--closes", in_minutes(10))
    assert seconds_left("ada") == pytest.approx(600, abs=60)
    assert seconds_left("bo") == pytest.approx(600 + 900, abs=60)


def test_a_pause_takes_no_answer_and_costs_no_time(tailor, clock):
    with Host("ada") as host:
        first = host.read()
        assert clock("--pause")["sessions"] == 1
        assert "paused" in host.reply(pick(first, True))["message"]
    assert [step["code"] for step in steps(tailor, "ada")] == ["pending"]
    turn_back_clock(3600)
    sql("UPDATE sessions SET paused_at = paused_at - 3600000")
    assert tailor.json("watch", EXAM)["examinees"][0]["state"] == "paused"
    clock("--resume")
    assert seconds_left("ada") == pytest.approx(1800, abs=60)
    sql("UPDATE sessions SET boot = 'before a restart'")
    assert seconds_left("ada") == pytest.approx(1800, abs=60)
    assert len(sit("ada", always(True))[0]) == 3
    assert all(step["seconds"] < 60 for step in steps(tailor, "ada"))
    tailor("verify", EXAM)


def test_time_for_all_reopens_only_tests_that_then_have_some(tailor, clock):
    for name, minutes in ("long ago", 28), ("just now", 32), ("at work", 0):
        seconds_left(name)
        turn_back_clock(60 * minutes)
    sit("just now", always(True))
    sit("done", always(True))
    given = clock("--add-minutes", 5)
    assert (given["extended"], given["reopened"]) == (2, 1)
    assert seconds_left("just now") == pytest.approx(180, abs=60)
    assert seconds_left("at work") == pytest.approx(2100, abs=60)
    clock("long ago", "--add-minutes", 5)
    assert seconds_left("long ago") == pytest.approx(300, abs=60)
    assert "no test under way" in tailor.error("exam", "clock", EXAM, "done", "--add-minutes", 5)
