"""Only a deliberate key answers a question."""
import contextlib
import os
import pty
import re
import select
import subprocess

import pytest

from itembank.exam.exams import (EXAM, always, fixed, question, questions, sit, sql, store,
                                 three_questions)
from support.program import environment
from support.terminal import FRAME_BEGINS, STATUS_QUERY, Terminal

TAKE = "take", EXAM, "--examinee", "ada"
STATUS_REPORT = b"\x1b[0n"


def started(session):
    session.wait_for(lambda screen: "Enter begin" in screen or "Enter to begin" in screen)
    session.press("Enter")
    asked(session, 1)
    return session


def asked(session, number):
    """Waits until this question takes an answer."""
    return session.wait_for(lambda screen: re.search(
        rf"Question {number} of .*(Enter confirm|Your answer[,:])", screen, re.DOTALL))


def stored():
    """Each question's option or typed answer; None for the one that waits."""
    return [row[0] for row in sql("SELECT ifnull(choice, typed) FROM answers ORDER BY position")]


def one_question(tailor, *options):
    rows = {f"option{n}": option for n, option in enumerate(options, 1)}
    store(tailor, [{"id": "q", "a": 1, "b": 0, "text": "Which?", **rows, "key": "A"}],
          *fixed(1), "--shuffle-options", "no")


def typed_questions(tailor):
    store(tailor, [{"id": f"q{n}", "a": 1, "b": n, "text": "Say?", "key": "yes"} for n in (0, 1)],
          *fixed(2))


@pytest.fixture
def exam(tailor):
    store(tailor, questions(), *fixed(5), "--shuffle-options", "no")


@pytest.mark.parametrize("interface", ["screen", "plain"])
@pytest.mark.parametrize("options, typed", [
    (["4", "1", "2", "3"], "3"), (["1", "2", "12", "21"], "12"), (["C", "A", "B"], "A"),
    (["Rome", "Canada", "Oslo", "Bern"], "Canada"), (["2", "b", "a", "1"], "a"),
    (["−2", "2", "0"], "−2")])
def test_typing_an_options_text_chooses_it(tailor, terminal, interface, options, typed):
    one_question(tailor, "none", *options)
    session = started(terminal(*TAKE, "--ui", interface))
    session.type(typed.replace("−", "-") + "\r")
    session.wait_for("Test complete")
    assert stored() == [options.index(typed) + 2]


@pytest.mark.parametrize("interface, options, refusal", [
    ("screen", ["four", "one", "two", "three"], "Choose one"),
    ("plain", ["4 cm", "1 cm", "2 cm", "3 cm"], "Choose one")])
def test_a_number_that_is_no_label_chooses_nothing(tailor, terminal, interface, options, refusal):
    one_question(tailor, *options)
    session = started(terminal(*TAKE, "--ui", interface))
    session.type("3\r")
    session.wait_for(refusal)
    session.type("d\r")
    session.wait_for("Test complete")
    assert stored() == [4]


def test_a_script_answers_by_place(tailor):
    one_question(tailor, "none", "1", "2", "3")
    tailor(*TAKE, input="3\n")
    assert stored() == [3]


@pytest.mark.parametrize("interface", ["screen", "plain"])
@pytest.mark.parametrize("frozen", [False, True])
def test_keys_typed_ahead_answer_no_unseen_question(exam, terminal, interface, frozen):
    session = started(terminal(*TAKE, "--ui", interface))
    session.type("\x13b\rb\rb\r\x11" if frozen else "b\rb\rb\r")
    asked(session, 2)
    session.type("c\r")
    asked(session, 3)
    assert stored() == [2, 3, None]


def test_a_paste_chooses_nothing(exam, terminal):
    session = started(terminal(*TAKE))
    session.paste("b\nb\nb\n")
    session.wait_for("Pasted text chooses nothing")
    session.type("c\r")
    asked(session, 2)
    assert stored() == [3, None]


def test_a_paste_is_typed_but_not_confirmed(tailor, terminal):
    typed_questions(tailor)
    session = started(terminal(*TAKE))
    session.paste("one\ntwo\n")
    session.wait_for("Answer: one two")
    assert stored() == [None]


@pytest.mark.parametrize("term", ["screen", "xterm-256color", "vt100"])
def test_sequences_are_never_letters(exam, terminal, term):
    session = started(terminal(*TAKE, env={"TERM": term}))
    # Shift+Down, rxvt's Shift+Up and Shift+Home, F2 on the Linux console, Alt+b, two mouse reports
    # and a report of the background colour.
    session.type("c\x1b[1;2B\x1b[a\x1b[7$\x1b[[B\x1bb\x1b[M ab\x1b[<0;1;2M\x1b]11;rgb:a/b\x07\r")
    asked(session, 2)
    assert stored() == [3, None]


def test_a_sequence_may_arrive_slowly(exam, terminal):
    session = started(terminal(*TAKE))
    session.type("c\x1b")
    session.wait_for("Leave for now?")
    session.type("[")
    session.type("B")
    session.wait_for("confirm D")


@pytest.mark.parametrize("interface", ["screen", "plain"])
def test_end_types_nothing_and_the_keypad_types_digits(tailor, terminal, interface):
    typed_questions(tailor)
    session = started(terminal(*TAKE, "--ui", interface, env={"TERM": "xterm"}))
    session.type("x\x1b[4~\x1bOq\x1bOn\x1bOu\r")
    asked(session, 2)
    assert stored() == ["x1.5", None]


def test_a_held_enter_does_not_close_the_result(tailor, terminal):
    store(tailor, [question("q", 1, 0)], *fixed(1), "--attempts", 2)
    session = started(terminal(*TAKE))
    session.type("a\r")
    session.wait_for("Enter close")
    frames = session.raw().count(b"\x1b[?2026h")
    session.type("\r" * 5)
    session.wait_until(lambda: session.raw().count(b"\x1b[?2026h") > frames + 1, "more frames")
    assert "Enter close" in session.screen()


@contextlib.contextmanager
def played_terminal(tailor, interface):
    """The test plays the terminal, so as to place keys exactly. Gives `expect` and `send`."""
    link, other_end = pty.openpty()
    process = subprocess.Popen(tailor.command(*TAKE, "--ui", interface), stdin=other_end,
                               stdout=other_end, env=environment({"TERM": "xterm"}))
    output = bytearray()

    def expect(wanted):
        while wanted not in output:
            assert select.select([link], [], [], 60)[0], output
            output.extend(os.read(link, 4096))
        del output[:output.index(wanted) + len(wanted)]

    try:
        yield expect, lambda keys: os.write(link, keys)
    finally:
        process.kill()
        process.wait()
        os.close(link)
        os.close(other_end)


@pytest.mark.parametrize("interface", ["screen", "plain"])
def test_keys_in_flight_on_a_slow_link_are_dropped(tailor, exam, interface):
    with played_terminal(tailor, interface) as (expect, send):
        def turn(in_flight, keys, ready):
            expect(STATUS_QUERY)
            send(in_flight + STATUS_REPORT)
            expect(FRAME_BEGINS if interface == "screen" else ready)
            send(keys)

        turn(b"", b"\r", b"to begin")
        turn(b"a\r", b"b\r", b"Your answer,")
        turn(b"a\r", b"c\r", b"Your answer,")
        expect(STATUS_QUERY)
        assert stored() == [2, 3, None]


def test_keys_just_after_a_time_out_answer_nothing(tailor):
    store(tailor, questions(), *fixed(2), "--item-time-limit", 0.8)
    with played_terminal(tailor, "screen") as (expect, send):
        expect(STATUS_QUERY)
        send(STATUS_REPORT)
        expect(FRAME_BEGINS)
        send(b"\r")
        # Keys behind the report were pressed with the second question already on the screen.
        for keys in b"", b"a\r":
            expect(STATUS_QUERY)
            send(STATUS_REPORT + keys)
        expect(STATUS_QUERY)
    assert sql("SELECT code, choice FROM answers") == [("timed_out", None)] * 2


def test_a_line_after_a_time_out_answers_nothing(tailor, terminal):
    store(tailor, questions(), *fixed(2), "--item-time-limit", 0.3)
    session = started(terminal(*TAKE, "--ui", "plain"))
    session.wait_for("question 1 has run out")
    session.type("a\r")
    session.wait_for("question 2 has run out")
    assert stored() == [None, None]


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"LC_ALL": "", "LANG": "", "LC_CTYPE": ""},
                                 {"LC_ALL": "xx_XX.UTF-8"}, {"TERM": "no-such-terminal"}])
def test_text_is_readable_in_any_surroundings(tailor, terminal, env):
    store(tailor, [{"id": "q", "a": 1, "b": 0, "text": "3² 七?", "key": "né"}], *fixed(1))
    session = started(terminal(*TAKE, env=env))
    assert "3² 七?" in session.screen()
    session.type("né\r")
    session.wait_for("Test complete")
    assert stored() == ["né"]


@pytest.mark.parametrize("interface", ["screen", "plain"])
def test_a_suspended_examinee_is_away(tailor, exam, interface):
    shell = Terminal(["bash", "--norc", "-i"], env={"PS1": "ready> ", "HISTFILE": ""})
    try:
        shell.wait_for("ready>")
        shell.type(" ".join(tailor.command(*TAKE, "--ui", interface)) + "\r")
        started(shell).press("C-z")
        shell.wait_for("Stopped")
        assert re.search(r"ada +away", tailor("watch", EXAM).stdout)
        tailor(*TAKE, input="2\n/quit\n")
        shell.type("fg\r")
        asked(shell, 2)
        shell.type("c\r")
        asked(shell, 3)
        assert stored() == [2, 3, None]
    finally:
        shell.close()


def test_a_design_is_text_in_a_pipe_and_reads_back(tailor):
    title = "A\x1b[2JB\x9b\u202e\\u001b"
    store(tailor, three_questions(), *fixed(3), "--title", title)
    text = tailor("exam", "design", EXAM).stdout
    assert text.isascii() and "\x1b" not in text
    tailor("exam", "design", EXAM, "--reset", "--design", "-", input=text)
    assert sit("ada", always(True))[0][0]["title"] == title


@pytest.mark.parametrize("interface, notice", [
    ("screen", r"Time left 1:[23]\d:"), ("plain", r"more time. Time left: [89]\d minutes")])
def test_an_administrator_is_heard_without_a_key(tailor, terminal, interface, notice):
    store(tailor, questions(), *fixed(5), "--time-limit", 30)
    session = started(terminal(*TAKE, "--ui", interface))
    tailor("exam", "allow", EXAM, "ada", "--add-minutes", 60)
    session.wait_for(lambda screen: re.search(notice, screen))
    tailor("exam", "close", EXAM, "ada")
    session.wait_for("Test complete")


def test_a_locale_that_lacks_characters_starts_no_clock(tailor, terminal, tmp_path):
    if subprocess.run(["sh", "-c", "localedef -i POSIX -f ISO-8859-1 ./latin; test -d latin"],
                      capture_output=True).returncode:
        pytest.skip("locales cannot be compiled here")
    store(tailor, [question("q", 1, 0, option2="七")], *fixed(1))
    session = terminal(*TAKE, env={"LOCPATH": tmp_path, "LC_ALL": "latin"})
    assert session.wait() == 1 and "UTF-8" in session.screen() and stored() == []
