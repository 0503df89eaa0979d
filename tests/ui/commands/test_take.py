"""Live sessions through the JSON and plain interfaces."""
import csv
import json
from collections import Counter

import pytest

from itembank.exam.exams import (EXAM, Host, always, answering, fixed, ids, pick, question,
                                 questions, sit, sql, steps, store, three_questions,
                                 turn_back_clock, write_answers)
from support.program import REFERENCE

DESIGNS = {
    "default": [],
    "scaled": ["--scale", 1.7, "--estimator", "wle", "--shuffle-options", "yes"],
    "randomesque": ["--exposure", "randomesque", "--max-items", 12],
    "progressive": ["--exposure", "progressive", "--max-exposure", 0.4, *fixed(8)],
    "sympson-hetter": ["--exposure", "sympson-hetter", "--max-exposure", 0.3, *fixed(8)],
    "eligibility": ["--exposure", "eligibility", "--max-exposure", 0.3, *fixed(8)],
    "sprt": ["--cut", 0.3, "--classify", "sprt", "--max-items", 20],
}
TYPED = [{"id": "ratio", "a": 2, "b": 0, "text": "3 / 4?", "key": "0.75"},
         {"id": "word", "a": 1, "b": 0, "text": "Hue?", "key": "colour|color"}]
RATING = {"id": "r", "model": "GRM", "a": 1.5, "b1": -1.5, "b2": -0.5, "b3": 0.5, "b4": 1.5,
          "text": "How often?", **{f"option{n}": f"level {n}" for n in range(1, 6)}}


@pytest.mark.parametrize("design", DESIGNS)
def test_live_sessions_equal_simulated_ones(tailor, design):
    bank, people = questions(), [f"p{n}" for n in range(12)]
    store(tailor, bank, *DESIGNS[design])
    tailor("simulate", EXAM, "--responses", write_answers(people, bank), "--seed", 7,
           "--out", "run")
    with open("run/examinees.csv") as file:
        simulated = list(csv.DictReader(file))
    for name, expected in zip(people, simulated, strict=True):
        asked, result = sit(name, answering(name, bank), "--seed", 7)
        assert ids(asked) == expected["items"].split()
        assert result["theta"] == pytest.approx(float(expected["theta"]), abs=1e-4)
        assert result["se"] == pytest.approx(float(expected["se"]), abs=1e-4)
        assert result["stop_reason"] == expected["stop_reason"]
    assert tailor.json("verify", EXAM)["sessions"] == len(people)


@pytest.mark.parametrize("case", ["2pl-ml", "3pl-eap", "grm-map"])
def test_live_sessions_follow_catr(tailor, case):
    def rows(part):
        with open(REFERENCE / f"path-{case}-{part}.csv") as file:
            return list(csv.DictReader(file))

    tailor("bank", "import", EXAM, REFERENCE / f"path-{case}-bank.csv", "--estimator",
           case.split("-")[1], "--se", 0.35, "--min-items", 3, "--max-items", 25, "--max-step", 8)
    for answers, expected in list(zip(rows("responses"), rows("expected")))[:8]:
        asked, result = sit(answers["id"], lambda event: {"choice": int(answers[event["id"]]) + 1})
        assert ids(asked) == expected["items"].split()
        assert result["theta"] == pytest.approx(float(expected["theta"]), abs=1e-3)


def test_an_examinee_sees_no_key_parameter_or_estimate(tailor):
    store(tailor, three_questions(), *fixed(3), "--show-result", "no", "--cut", 0)
    asked, result = sit("ada", always(True))
    assert {key for event in asked for key in event} == {"event", "id", "text", "options", "kind",
                                                         "number", "most"}
    assert set(result) == {"event", "length", "stop_reason"}
    text = tailor("take", EXAM, "--examinee", "bo", input="1\n1\n1\n").stdout
    assert "recorded" in text and "core" not in text and "pass" not in text
    assert "theta" in sit("cy", always(True), "--show-estimate")[0][1]


def test_unseeded_sessions_differ(tailor):
    store(tailor, questions(), "--select", "random", *fixed(6))
    assert len({tuple(ids(sit(name, always(True))[0])) for name in "abc"}) == 3
    assert len(set(sql("SELECT seed FROM sessions"))) == 3


def test_shuffled_options_keep_their_key_and_their_order_on_resuming(tailor):
    store(tailor, questions(), *fixed(40), "--shuffle-options", "yes")
    with Host("ada", "--seed", 1) as host:
        first = host.read()
    asked, _ = sit("ada", always(True))
    assert asked[0] == first
    assert len(Counter(event["options"].index("right") for event in asked)) == 4
    assert len({tuple(event["options"]) for event in asked}) > 20
    assert {(step["category"], step["answer"]) for step in steps(tailor, "ada")} == {(1, "right")}


def test_ratings_keep_their_order_and_count_from_the_first(tailor):
    store(tailor, [RATING], *fixed(1), "--shuffle-options", "yes", "--theta-max", 8)
    asked, result = sit("ada", lambda event: {"choice": 5})
    assert asked[0]["options"] == [f"level {n}" for n in range(1, 6)]
    assert (result["theta"], result["se"]) == pytest.approx((0.9698, 0.8479), abs=1e-3)
    assert result["score"] == pytest.approx(59.698, abs=1e-2)
    assert result["score_high"] == pytest.approx(76.01, abs=1e-2)


def test_typed_answers(tailor):
    store(tailor, TYPED, *fixed(2))
    with Host("ada") as host:
        assert host.read()["kind"] == "number"
        assert "number" in host.reply({"answer": "three quarters"})["message"]
        assert host.reply({"answer": "3/4"})["kind"] == "text"
        assert host.reply({"answer": " Color "})["event"] == "result"
    sit("bo", lambda event: {"answer": 0.7 if event["id"] == "ratio" else "shade"})
    assert [step["category"] for step in steps(tailor, "ada")] == [1, 1]
    assert [(step["answer"], step["category"]) for step in steps(tailor, "bo")] == [("0.7", 0),
                                                                                    ("shade", 0)]


def test_bad_replies_are_refused_and_cost_nothing(tailor):
    store(tailor, three_questions(), *fixed(1))
    bad = ['{"choice":0}', '{"choice":5}', '{"choice":4294967297}', '{"choice":"1"}', "1", "{",
           '{"skip":true}', '{"answer":"right"}', '{"choice":1,"id":"q9"}', '{"choice":1.5}', "{}"]
    done = tailor("take", EXAM, "--examinee", "ada", "--ui", "json",
                  input="\n".join([*bad, '{"choice":1}']))
    events = [json.loads(line)["event"] for line in done.stdout.splitlines()]
    assert events == ["item", *["error"] * len(bad), "result"]
    assert "longer than" in tailor.error("take", EXAM, "--examinee", "bo", input="1" * 100000)


def test_plain_session(tailor):
    store(tailor, three_questions(), *fixed(3), "--start-items", "q1,q2,q3", "--title", "Sums",
          "--instructions", "No calculators.", "--cut", 0, "--score-mean", 500, "--score-sd", 100)
    first = tailor("take", EXAM, "--examinee", "ada", input="?\n9\n1\n", status=1)
    assert "No calculators." in first.stdout and "Choose one of the options." in first.stdout
    assert "same command" in first.stderr
    assert "Question 2 of 3" in tailor("take", EXAM, "--examinee", "ada", input="/quit\n").stdout
    text = tailor("take", EXAM, "--examinee", "ada", input="a\r\n2").stdout
    assert "Score: 521 (95% interval 373 to 669)" in text and "Result: pass" in text
    assert "\x1b" not in text


@pytest.mark.parametrize("rule, theta", [("wrong", -0.2522), ("ignore", 0.2691)])
def test_omissions_are_scored_as_the_design_says(tailor, rule, theta):
    store(tailor, three_questions(), *fixed(3), "--allow-skip", "yes", "--omitted", rule)
    _, result = sit("ada", lambda event: {"choice": 1} if event["id"] == "q1" else {"skip": True})
    assert result["theta"] == pytest.approx(theta, abs=1e-3)
    assert Counter(step["code"] for step in steps(tailor, "ada")) == {"answered": 1, "omitted": 2}
    cell = "0" if rule == "wrong" else ""
    assert tailor.csv("results", EXAM, "--answers") == [dict(id="ada", q1="1", q2=cell, q3=cell)]


def test_a_skipped_rating_is_never_the_lowest_category(tailor):
    store(tailor, [RATING], *fixed(1), "--allow-skip", "yes", "--cut", -1)
    _, result = sit("ada", lambda event: {"skip": True})
    assert (result["flag"], result["decision"]) == ("no_answers", "fail")


def test_clocks_run_out_while_the_examinee_waits(tailor):
    store(tailor, questions(), *fixed(2), "--item-time-limit", 0.05)
    with Host("ada") as host:
        first = host.read()
        assert host.read() == {"event": "timeout", "id": first["id"]}
        second = host.reply(pick(first, True))
        assert second["timed_out"] and host.read()["event"] == "timeout"
        assert host.reply({})["stop_reason"] == "max_items"
    assert [(step["code"], step["category"]) for step in steps(tailor, "ada")] == [
        ("timed_out", 0)] * 2
    with Host("bo", "--item-time-limit", 0, "--time-limit", 0.001) as host:
        assert host.read()["event"] == "item"
        assert host.read()["stop_reason"] == "time_limit"
    assert [(step["code"], step["category"]) for step in steps(tailor, "bo")] == [
        ("unreached", None)]
    tailor("verify", EXAM)


def test_the_clock_is_kept_and_extra_time_extends_it(tailor):
    store(tailor, questions(), *fixed(5), "--time-limit", 100, "--item-time-limit", 8000)
    tailor("exam", "allow", EXAM, "ada", "--extra-time", 50)
    with Host("ada") as host:
        first = host.read()
    assert (first["seconds_left"], first["item_seconds_left"]) == pytest.approx((9000, 12000),
                                                                                abs=200)
    turn_back_clock(9500)
    assert tailor.json("watch", EXAM)["examinees"][0]["state"] == "overdue"
    assert tailor.json("results", EXAM)[0]["flags"] == ["too_short", "overdue"]
    tailor("exam", "allow", EXAM, "ada", "--add-minutes", 25)
    with Host("ada") as host:
        again = host.read()
    assert again["id"] == first["id"] and again["seconds_left"] == pytest.approx(1000, abs=200)
    turn_back_clock(1000)
    assert sit("ada", always(True))[1]["stop_reason"] == "time_limit"


@pytest.mark.parametrize("answers, decision", [(1, "fail"), (3, "pass")])
def test_skipping_cannot_pass_a_short_test(tailor, answers, decision):
    store(tailor, questions(), "--allow-skip", "yes", "--omitted", "ignore", "--cut", 0,
          "--min-items", 3, "--max-items", 8)
    _, result = sit("ada", lambda event: pick(event, True) if event["number"] <= answers
                    else {"skip": True})
    assert (result["decision"], result["length"]) == (decision, answers)
    assert (result["flag"] == "too_short") == (decision == "fail")
    tailor("verify", EXAM)


def test_all_of_a_tiny_bank_is_not_too_short(tailor):
    store(tailor, questions(3), "--estimator", "eap", "--cut", 0)
    assert sit("ada", always(True))[1]["decision"] == "pass"


@pytest.mark.parametrize("answers, decision", [(1, "fail"), (3, "pass")])
def test_waiting_out_the_clock_cannot_pass_a_short_test(tailor, answers, decision):
    store(tailor, questions(), "--time-limit", 100, "--cut", 0, "--min-items", 3)
    with Host("ada") as host:
        event = host.read()
        for _ in range(answers):
            event = host.reply(pick(event, True))
    turn_back_clock(6000)
    _, result = sit("ada", always(True))
    assert (result["theta"] is None, result["decision"]) == (decision == "fail", decision)
    assert (result["flag"] == "too_short") == (decision == "fail")
    tailor("verify", EXAM)


def test_pilot_items_are_seeded_and_change_nothing(tailor):
    bank = questions()
    pilots = [question(f"new{n}", "", "") for n in range(6)]
    store(tailor, bank + pilots, "--uncalibrated", "pilot", *fixed(10), "--pilot-items", 3,
          "--attempts", 2)
    plain, expected = sit("bo", always(True), "--pilot-items", 0)
    asked, result = sit("ada", lambda event: pick(event, event["id"][0] == "q"))
    assert [name for name in ids(asked) if name[0] == "q"] == ids(plain)
    assert result == expected and len(asked) == asked[0]["most"] == 13
    second, _ = sit("ada", always(True))
    assert {name for name in ids(asked + second) if name[0] == "n"} == set(ids(pilots))
    rows = {row["id"]: row for row in tailor.csv("results", EXAM, "--answers")}
    assert sorted(rows["ada"][name] + rows["ada#2"][name] for name in ids(pilots)) == list("000111")
    tailor("verify", EXAM)


def test_a_pilot_item_never_interrupts_a_passage(tailor):
    pilots = [question(f"new{n}", "", "") for n in range(6)]
    store(tailor, questions(6) + pilots, "--uncalibrated", "pilot", *fixed(6), "--pilot-items", 6,
          "--passages", "q1+q2+q3+q4+q5+q6")
    asked, _ = sit("ada", always(True))
    assert "qqqqqq" in "".join(name[0] for name in ids(asked)) and len(asked) == 12


def test_attempts_are_limited_and_retakes_avoid_seen_items(tailor):
    store(tailor, questions(20), *fixed(8))
    first, _ = sit("ada", always(True))
    assert "no attempts left" in tailor.error("take", EXAM, "--examinee", " ada ")
    tailor("exam", "allow", EXAM, "ada", "--extra-attempts", 2)
    second, _ = sit("ada", always(True))
    third, _ = sit("ada", always(True))
    assert len(set(ids(first + second + third[:4]))) == 20 and len(third) == 8
    assert "no attempts left" in tailor.error("take", EXAM, "--examinee", "ada")
    tailor("verify", EXAM)


def test_one_examinee_cannot_hold_two_sessions(tailor):
    store(tailor, questions(), *fixed(3), "--attempts", 0)
    with Host("Zoë") as host:
        event = host.read()
        assert "already has a session" in tailor.error("take", EXAM, "--examinee", "Zoe\u0308")
        sit("bo", always(True))
        assert len(host.finish(event, always(True))[0]) == 3
    assert len(tailor.json("results", EXAM)) == 2


def test_a_result_that_was_never_seen_is_shown_before_any_retake(tailor):
    store(tailor, questions(), *fixed(1), "--attempts", 0)
    with Host("ada") as host:
        event = host.read()
        host.process.stdout.close()
        host.send(pick(event, True))
        assert host.end()[0] == 1
    assert sit("ada", always(True))[0] == []
    assert len(sit("ada", always(True))[0]) == 1


def test_a_session_keeps_its_items_and_design(tailor):
    bank = questions()
    store(tailor, bank, *fixed(6))
    expected = sit("bo", answering("bo", bank))
    with Host("ada") as host:
        host.reply(answering("bo", bank)(host.read()))
    store(tailor, [{**q, "b": -q["b"], "text": "Edited."} for q in bank], "--max-items", 2)
    asked, result = sit("ada", answering("bo", bank))
    assert (asked, result) == (expected[0][1:], expected[1])
    assert [event["text"] for event in sit("cy", always(True))[0]] == ["Edited."] * 2
    tailor("verify", EXAM)


def test_an_own_prior_aims_the_test_and_survives_rescoring(tailor):
    bank = questions()
    store(tailor, bank, *fixed(4))
    tailor("exam", "allow", EXAM, "ada", "--prior-mean", 2, "--prior-sd", 0.5)
    asked, result = sit("ada", always(True))
    assert next(q["b"] for q in bank if q["id"] == asked[0]["id"]) > 1 and result["theta"] > 2
    assert tailor.json("rescore", EXAM, "--parameters")["changed"] == 0
    assert "--prior-sd" in tailor.error("exam", "allow", EXAM, "bo", "--prior-mean", 1, status=2)


def test_several_traits_give_a_profile(tailor):
    bank = [{**q, "a1": q["a"] * (n % 2), "a2": q["a"] * (1 - n % 2), "d1": -q["b"]}
            for n, q in enumerate(questions(30))]
    store(tailor, [{k: v for k, v in q.items() if k not in "ab"} for q in bank], *fixed(10))
    first_trait = {q["id"] for q in bank if q["a1"]}
    _, result = sit("ada", lambda event: pick(event, event["id"] in first_trait))
    assert result["traits"][0] > 0.5 > -0.5 > result["traits"][1]
    assert tailor.json("results", EXAM)[0]["theta2"] == pytest.approx(result["traits"][1])
    assert "Trait 2 T-score: " in tailor("take", EXAM, "--examinee", "bo", input="1\n" * 10).stdout
    assert tailor.json("rescore", EXAM, "--parameters")["changed"] == 0
    tailor("verify", EXAM)


def test_refusals(tailor):
    store(tailor, [{"id": q["id"], "a": q["a"], "b": q["b"]} for q in questions()], *fixed(5))
    take = "take", EXAM, "--examinee"
    assert "'q1' has no text" in tailor.error(*take, "ada")
    assert "1 to 200" in tailor.error(*take, " ", status=2)
    assert "--scale 1" in tailor.error(*take, "ada", "--scale", 1.7, status=2)
    assert "exam design" in tailor.error(*take, "ada", "--exposure", "sympson-hetter", status=2)
    assert tailor.json("results", EXAM) == []
