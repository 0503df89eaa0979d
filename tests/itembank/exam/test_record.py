"""A session goes on from its record, whatever the engine, the defaults or the clock do later."""
from time import sleep

import pytest

from itembank.exam.exams import (EXAM, Host, always, fixed, ids, pick, question, questions, sit,
                                 sql, steps, store, turn_back_clock)

HOUR = 3600 * 1000


def leave_open(examinee, answers, *options):
    """Answers rightly this many times, and returns the question that is then waiting."""
    with Host(examinee, *options) as host:
        event = host.read()
        for _ in range(answers):
            event = host.reply(pick(event, True))
        return event


def results(tailor):
    return {(row["examinee"], row["attempt"]): row for row in tailor.json("results", EXAM)}


def statuses(tailor):
    return [row["status"] for row in tailor.json("results", EXAM)]


def swap_in_unused_item(position):
    """As if another release had selected otherwise. Returns the item's id."""
    (version, name), = sql("SELECT versions.id, name FROM versions JOIN items ON items.id = item"
                           " WHERE versions.id NOT IN (SELECT version FROM answers) LIMIT 1")
    sql("UPDATE answers SET version = ? WHERE position = ?", version, position)
    return name


@pytest.mark.parametrize("ending", ["resume", "close"])
def test_questions_that_the_engine_would_not_select_stand(tailor, ending):
    store(tailor, questions(), *fixed(6))
    leave_open("ada", 3)
    earlier, pending = swap_in_unused_item(2), swap_in_unused_item(4)
    if ending == "resume":
        asked = ids(sit("ada", always(True))[0])
        assert asked[0] == pending and earlier not in asked and len(asked) == 3
    else:
        tailor("exam", "close", EXAM, "ada")
    given = [step["item"] for step in steps(tailor, "ada") if step["code"] == "answered"]
    with open("answers.csv", "w") as file:
        print(",".join(given), ",".join("1" * len(given)), sep="\n", file=file)
    expected, = tailor.csv("score", "bank.csv", "answers.csv", "--estimator", "eap")
    assert results(tailor)["ada", 1]["theta"] == pytest.approx(float(expected["theta"]), abs=1e-4)
    assert "1 of 1" in tailor.error("verify", EXAM)


def test_a_session_resumes_on_another_processor(tailor, monkeypatch):
    bank = [question(f"q{n}", 1, round(n / 10 - 3, 1)) for n in range(61)]
    store(tailor, bank, "--estimator", "wle", "--max-items", 20)
    for answers, isa in enumerate(["portable", "avx2", "avx512"] * 4):
        monkeypatch.setenv("TAILOR_ISA", isa)
        with Host("ada") as host:
            event = host.read()
            assert event["number"] == answers + 1
            host.reply(pick(event, answers % 2 == 0))
    tailor("exam", "close", EXAM, "ada")
    tailor("verify", EXAM)


def test_every_default_is_stored(tailor):
    store(tailor, questions())
    (text,), = sql("SELECT defaults FROM designs")
    stored = dict(line.split(" = ") for line in text.splitlines())
    assert stored == {name: value for name, value in tailor.json("exam", "design", EXAM).items()
                      if value}


def test_a_session_keeps_the_defaults_that_it_began_with(tailor):
    store(tailor, questions(), "--se", 0)
    leave_open("ada", 2)
    sql("UPDATE designs SET defaults = replace(defaults, 'max-items = 50', 'max-items = 7')")
    assert sit("ada", always(True))[1]["length"] == 7
    assert sit("bob", always(True))[1]["length"] == 50
    assert tailor.json("verify", EXAM)["sessions"] == 2


@pytest.mark.parametrize("bounds", [(), ("--theta-min", -4, "--theta-max", 4)])
def test_a_prior_beyond_the_bounds_is_rescored_as_it_was_scored(tailor, bounds):
    bank = questions(6)
    store(tailor, bank, *fixed(6), *bounds)
    for name in "ada", "bob", "cy":
        tailor("exam", "allow", EXAM, name, "--prior-mean", 4.2, "--prior-sd", 0.6)
    sit("ada", always(True))
    leave_open("bob", 2)
    tailor("rescore", EXAM, "--drop", "q1")
    sit("bob", always(True))
    tailor("bank", "retire", EXAM, "q1")
    sit("cy", always(True))
    assert [(row["length"], row["theta"]) for row in results(tailor).values()] == [
        (5, pytest.approx(results(tailor)["cy", 1]["theta"], abs=1e-4))] * 3


def test_a_damaged_session_does_not_keep_the_others_open(tailor):
    store(tailor, questions(), *fixed(6))
    for name in "ada", "bob", "cy":
        leave_open(name, 3)
    sql("UPDATE answers SET category = 9 WHERE session = 2 AND position = 1")
    assert "'bob' could not be scored" in tailor.error("exam", "close", EXAM, "--all")
    assert statuses(tailor) == ["finished", "open", "finished"]
    tailor("exam", "close", EXAM, "bob", "--abandon")


def test_a_damaged_session_does_not_keep_the_others_from_a_rescoring(tailor):
    store(tailor, questions(4), *fixed(4))
    for name in "ada", "bob", "cy":
        sit(name, always(True))
    sql("UPDATE answers SET category = 9 WHERE session = 2")
    assert "'bob' could not be rescored" in tailor.error("rescore", EXAM, "--drop", "q1")
    assert [row["length"] for row in results(tailor).values()] == [3, 4, 3]


@pytest.mark.parametrize("restarted", [False, True])
def test_setting_the_clock_back_gains_no_time(tailor, restarted):
    store(tailor, questions(), *fixed(4), "--time-limit", 10, "--item-time-limit", 100)
    leave_open("ada", 1)
    # The record is now an hour ahead of the time of day.
    sql("UPDATE sessions SET started_at = started_at + ?1, booted_at = booted_at + ?1", HOUR)
    sql("UPDATE answers SET shown_at = shown_at + ?1, answered_at = answered_at + ?1", HOUR)
    if restarted:
        sql("UPDATE sessions SET boot = 'an earlier one'")

    def after_a_moment(event):
        """Times are whole milliseconds, and a whole test can take less than one."""
        sleep(0.002)
        return always(True)(event)

    asked, _ = sit("ada", after_a_moment)
    assert all(event["seconds_left"] <= 600 and event["item_seconds_left"] <= 100
               for event in asked)
    times = [time for row in sql("SELECT shown_at, answered_at FROM answers") for time in row]
    (start, end), = sql("SELECT started_at, ended_at FROM sessions")
    assert [start, *times, end] == sorted([start, *times, end])
    assert end > times[2]


def test_added_minutes_reopen_a_test_that_ran_out_of_time(tailor):
    store(tailor, questions(), *fixed(4), "--time-limit", 10)
    pending = leave_open("ada", 2)
    turn_back_clock(30 * 60)
    assert sit("ada", always(True))[1]["stop_reason"] == "time_limit"
    assert "ran out 20." in tailor.error("exam", "allow", EXAM, "ada", "--add-minutes", 10)
    assert statuses(tailor) == ["finished"]
    tailor("exam", "allow", EXAM, "ada", "--add-minutes", 30)
    asked, result = sit("ada", always(True))
    assert (asked[0]["id"], result["length"]) == (pending["id"], 4)
    tailor("verify", EXAM)


@pytest.mark.parametrize("reason_kept", [True, False])
def test_voiding_a_finished_session_can_be_undone(tailor, reason_kept):
    store(tailor, questions(), *fixed(4), "--cut", 0)
    sit("ada", always(True))
    before = results(tailor)
    tailor("exam", "close", EXAM, "ada", "--abandon")
    assert results(tailor)["ada", 1]["theta"] is None
    if not reason_kept:
        sql("UPDATE sessions SET stop_reason = NULL")
    assert tailor.json("exam", "close", EXAM, "ada", "--undo")["status"] == "finished"
    assert results(tailor) == before
    assert "no abandoned session" in tailor.error("exam", "close", EXAM, "ada", "--undo")
    tailor("verify", EXAM)


def test_a_reinstated_score_comes_under_the_rescorings_since(tailor):
    store(tailor, questions(4), *fixed(4))
    sit("ada", always(True))
    tailor("exam", "close", EXAM, "ada", "--abandon")
    tailor("rescore", EXAM, "--drop", "q1")
    tailor("exam", "close", EXAM, "ada", "--undo")
    assert results(tailor)["ada", 1]["length"] == 3


def test_abandoning_an_open_session_can_be_undone(tailor):
    store(tailor, questions(), *fixed(4))
    pending = leave_open("ada", 2)
    leave_open("bob", 2)
    tailor("exam", "close", EXAM, "--all", "--abandon")
    leave_open("bob", 1)
    for name in "ada", "bob":
        tailor("exam", "close", EXAM, name, "--undo")
    assert statuses(tailor) == ["open", "finished", "open"]
    assert sit("ada", always(True))[0][0] == pending
    tailor("verify", EXAM)


@pytest.mark.parametrize("dropped, too_short", [(1, False), (2, False), (3, True), (4, True)])
def test_dropping_most_of_a_short_test_leaves_no_pass(tailor, dropped, too_short):
    store(tailor, questions(5), "--cut", 0)
    sit("ada", lambda event: pick(event, int(event["id"][1:]) > dropped))
    tailor("rescore", EXAM, "--drop", ",".join(f"q{n + 1}" for n in range(dropped)))
    row = results(tailor)["ada", 1]
    assert ("too_short" in row["flags"], row["decision"] == "pass") == (too_short, not too_short)


def pilots(prefix, count, **more):
    return [question(f"{prefix}{n}", "", "", pilot="yes", **more) for n in range(1, count + 1)]


def test_a_host_program_gets_pilots_without_wording(tailor):
    bank = questions(10) + [{"id": f"new{n}", "pilot": "yes"} for n in (1, 2)]
    store(tailor, bank, *fixed(4), "--pilot-items", 2)
    asked, result = sit("ada", lambda event: {"choice": 2})
    assert {"new1", "new2"} < set(ids(asked)) and (asked[0]["most"], result["length"]) == (6, 4)
    assert [step["category"] for step in steps(tailor, "ada") if "new" in step["item"]] == [1, 1]
    tailor("take", EXAM, "--examinee", "bob", input="A\n" * 4)
    assert len(steps(tailor, "bob")) == 4
    tailor("verify", EXAM)


def passages():
    return [question(f"{name}{n}", 1, n / 2 - 1.25, passage=name)
            for name in "ABC" for n in range(1, 5)]


@pytest.mark.parametrize("wanted", [3, 4, 5, 8])
def test_the_pilots_of_a_passage_come_together(tailor, wanted):
    bank = passages() + pilots("M", 4, passage="M") + pilots("N", 4, passage="N") + pilots("x", 2)
    store(tailor, bank, *fixed(8), "--pilot-items", wanted)
    for seed in range(8):
        leave_open(f"p{seed}", seed, "--seed", seed)
        sit(f"p{seed}", always(True))
        given = [step["item"] for step in steps(tailor, f"p{seed}")]
        initials = "".join(item[0] for item in given)
        assert len(given) == 8 + wanted
        for name in "ABCMN":
            assert name * initials.count(name) in initials
        for name in "MN":
            assert (own := [item for item in given if item[0] == name]) == sorted(own)
    tailor("verify", EXAM)


def test_a_pilot_follows_its_scored_passage(tailor):
    store(tailor, passages() + pilots("new", 1, passage="B"), *fixed(12), "--pilot-items", 1)
    for seed in range(4):
        asked = ids(sit(f"p{seed}", always(seed % 2), "--seed", seed)[0])
        assert asked[asked.index("new1") - 1][0] == "B"


def test_a_retired_item_leaves_the_design(tailor):
    store(tailor, questions(20), "--exclude", "q1", "--start-items", "q2,q3", "--enemies",
          "q4+q5,q6+q7+q8", "--passages", "q9+q10+q11")
    tailor("bank", "retire", EXAM, "q1", "q2", "q4", "q6")
    store(tailor, [row for row in questions(20)[2:] if row["id"] != "q9"], "--replace")
    design = tailor.json("exam", "design", EXAM)
    assert [design[name] or "" for name in ("exclude", "start-items", "enemies", "passages")] == [
        "", "q3", "q7+q8", "q10+q11"]
    assert "no item 'q99'" in tailor.error("exam", "design", EXAM, "--exclude", "q99", status=2)


def test_an_allowance_for_a_mistyped_id_names_the_nearest(tailor):
    def allow(name):
        done = tailor("exam", "allow", EXAM, name, "--extra-time", 25)
        return done.stdout + done.stderr

    store(tailor, questions(4), *fixed(4))
    sit("grace", always(True))
    assert "new id" not in allow("Grace")
    message = allow("garce")
    assert "'garce' is a new id" in message and "'grace'" in message
    assert "nearest" not in allow("wolfgang")


@pytest.mark.parametrize("answers", [1, 4])
@pytest.mark.parametrize("rescored", [False, True])
def test_an_overdue_session_has_the_score_that_closing_gives(tailor, answers, rescored):
    store(tailor, questions(), *fixed(6), "--min-items", 3, "--time-limit", 10, "--cut", 0)
    leave_open("ada", answers)
    assert results(tailor)["ada", 1]["decision"] is None
    assert tailor.csv("results", EXAM, "--answers") == []
    turn_back_clock(3600)
    if rescored:
        change, = tailor.json("rescore", EXAM, "--drop", steps(tailor, "ada")[0]["item"])["changes"]
        assert change["theta"] == results(tailor)["ada", 1]["theta"]
    overdue, matrix = results(tailor)["ada", 1], tailor.csv("results", EXAM, "--answers")
    assert (overdue["status"], overdue["decision"]) == ("open", "pass" if answers > 1 else "fail")
    overdue["flags"].remove("overdue")
    tailor("exam", "close", EXAM, "ada")
    closed = results(tailor)["ada", 1]
    assert {key for key in closed if closed[key] != overdue[key]} == {
        "status", "stop_reason", "minutes"}
    assert tailor.csv("results", EXAM, "--answers") == matrix


def test_closing_can_be_undone(tailor):
    store(tailor, questions(), *fixed(4))
    pending = leave_open("ada", 2)
    tailor("exam", "close", EXAM, "--all")
    assert tailor.json("exam", "close", EXAM, "ada", "--undo")["status"] == "open"
    asked, result = sit("ada", always(True))
    assert (asked[0], result["length"]) == (pending, 4)
    tailor("verify", EXAM)


def test_extra_time_that_comes_too_late_says_so_and_reaches_a_reopened_test(tailor):
    store(tailor, questions(), *fixed(4), "--time-limit", 100)
    leave_open("ada", 2)
    turn_back_clock(110 * 60)
    sit("ada", always(True))
    assert "--add-minutes" in tailor.json("exam", "allow", EXAM, "ada", "--extra-time", 50)[
        "warnings"][0]
    tailor("exam", "allow", EXAM, "ada", "--add-minutes", 5)
    assert leave_open("ada", 0)["seconds_left"] == pytest.approx(45 * 60, abs=120)


@pytest.mark.parametrize("start", [(), ("--start-items", "q7")])
def test_new_sessions_avoid_a_dropped_item_until_it_is_kept(tailor, start):
    store(tailor, questions(), *fixed(4), *start)
    first = ids(sit("ada", always(True))[0])
    tailor("rescore", EXAM, "--drop", first[0])
    asked, result = sit("bob", always(True))
    assert first[0] not in ids(asked) and result["length"] == 4
    tailor("rescore", EXAM, "--keep", first[0])
    assert ids(sit("cy", always(True))[0]) == first
    tailor("verify", EXAM)
