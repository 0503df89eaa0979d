"""Outputs are whole or absent, failures to write are reported, and terminals stay usable."""
import os
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from ui.cli.inputs import B3, many_answers, write

ENDLESS = "simulate", "@demo", "--examinees", "1e9", "--threads", "1"


@pytest.fixture
def score(tailor):
    return "score", write("bank.csv", B3), many_answers(5000)


def names():
    return sorted(os.listdir())


def test_a_file_is_csv_and_keeps_its_mode_and_links(tailor, score):
    Path(write("real.csv", "earlier")).chmod(0o640)
    os.symlink("real.csv", "link.csv")
    assert "People" in tailor(*score, "--out", "link.csv").stdout
    assert Path("link.csv").is_symlink() and stat.S_IMODE(os.stat("real.csv").st_mode) == 0o640
    assert Path("real.csv").read_text() == tailor(*score, "--format", "csv").stdout


def test_a_file_takes_the_format_of_its_name(tailor, score):
    tailor(*score, "--out", "scores.json")
    assert Path("scores.json").read_text() == tailor(*score, "--format", "json").stdout


def test_messages_do_not_stray_into_a_file_when_standard_error_is_closed(tailor, score):
    tailor(*score, "--out", "scores.csv", preexec_fn=lambda: (os.close(0), os.close(2)))
    assert Path("scores.csv").read_text() == tailor(*score, "--format", "csv").stdout


@pytest.mark.parametrize("locale, plain", [("C", True), ("C.UTF-8", False), ("xx_XX.UTF-8", False)])
def test_charts_suit_the_locale_and_the_width(tailor, locale, plain):
    text = tailor("simulate", "@demo", "--examinees", "200",
                  env={"LC_ALL": locale, "COLUMNS": "60"}).stdout
    assert text.isascii() == plain and max(map(len, text.splitlines())) <= 60


@pytest.mark.parametrize("name", ["answers.csv", "./bank.csv", "soft", "hard", "design.ini"])
def test_no_input_is_overwritten(tailor, score, name):
    os.symlink("bank.csv", "soft")
    os.link("answers.csv", "hard")
    design = write("design.ini", "estimator = eap\n")
    before = Path(name).read_text()
    assert "overwrite" in tailor.error(*score, "--design", design, "--out", name, status=2)
    assert Path(name).read_text() == before


def test_standard_output_may_not_be_an_input(tailor, score):
    with open("bank.csv", "a") as appended:
        assert "overwrite" in tailor.error(*score, stdout=appended, status=2)
    assert Path("bank.csv").read_text() == B3


@pytest.mark.parametrize("path, cause", [
    ("absent/scores.csv", "folder does not exist"), (".", "is a folder"), ("new/", "is a folder"),
    ("/dev/full", "No space left")])
def test_an_unwritable_path(tailor, score, path, cause):
    assert cause in tailor.error(*score, "--out", path)


def test_devices_are_written_directly(tailor, score):
    expected = tailor(*score, "--format", "csv").stdout
    assert tailor(*score, "--out", "/dev/stdout").stdout == expected
    with open("captured", "w") as captured:
        tailor(*score, "--out", "/dev/stdout", stdout=captured)
    assert Path("captured").read_text() == expected
    tailor(*score, "--out", "/dev/null")


@pytest.mark.parametrize("short", [True, False])
def test_a_full_standard_output_is_reported_and_a_closed_pipe_is_not(tailor, score, short):
    words = ["--help"] if short else score
    with open("/dev/full", "w") as full:
        assert "standard output: No space left" in tailor.error(*words, stdout=full)
    reader, writer = os.pipe()
    os.close(reader)
    assert "tailor:" not in tailor.error(*words, stdout=writer, status=-signal.SIGPIPE)
    os.close(writer)


def test_a_write_that_fails_midway_leaves_the_earlier_file(tailor, score):
    write("scores.csv", "earlier")
    before = names()
    limit = resource.RLIMIT_FSIZE, (9999, 9999)
    message = tailor.error(*score, "--out", "scores.csv",
                           preexec_fn=lambda: resource.setrlimit(*limit))
    assert "cannot write scores.csv: File too large" in message
    assert names() == before and Path("scores.csv").read_text() == "earlier"


def test_ctrl_c_clears_the_bar_and_leaves_nothing(terminal):
    session = terminal(*ENDLESS, "--out", "deep/report")
    session.wait_for("%")
    assert os.listdir("deep/report")
    session.press("C-c")
    assert session.wait() == 128 + signal.SIGINT
    session.wait_for(lambda screen: "%" not in screen)
    assert names() == []


def test_no_bar_is_drawn_into_a_pipe(tailor):
    with pytest.raises(subprocess.TimeoutExpired) as stopped:
        tailor(*ENDLESS, timeout=1.2)
    assert b"\r" not in (stopped.value.stderr or b"")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_restores_the_terminal(terminal, number):
    session = terminal("demo")
    session.wait_for("This is an adaptive test")
    session.signal(number)
    assert session.restored()


@pytest.mark.parametrize("format", ["text", "csv", "json"])
def test_control_characters_never_reach_a_terminal(terminal, format):
    answers = write("answers.csv", "id,i1,i2,i3\nann\x1b]0;x\x07\x9bzoe,1,1,0\n")
    session = terminal("score", write("bank.csv", B3), answers, "--format", format)
    assert session.wait() == 0
    session.wait_until(lambda: b"zoe" in session.raw(), "the id")
    assert b"\x1b]" not in session.raw() and "\x9b".encode() not in session.raw()


@pytest.mark.parametrize("command", [
    ("calibrate", "answers.csv", "--model", "rasch"), ("bank", "link", "bank.csv", "bank.csv"),
    ("bank", "export", "bank.csv")])
@pytest.mark.parametrize("out", ["-", "/dev/tty"])
def test_a_bank_written_to_a_terminal_is_only_text(tailor, terminal, command, out):
    name = "ann\x1b]0;x\x07\x9bzoe"
    write("bank.csv", B3.replace("i1", name))
    answers = tailor("pilot", write("plain.csv", B3), "--examinees", 500).stdout
    write("answers.csv", answers.replace("i1", name))
    session = terminal(*command, "--out", out)
    assert session.wait() == 0 and b'zoe",' in session.raw()
    assert b"\x1b]" not in session.raw() and "\x9b".encode() not in session.raw()


def test_ids_stay_text(tailor):
    inputs = write("bank.csv", B3), write("a.csv", 'id,i1,i2,i3\n=1+1,1,0,0\n"<b>,""x""",1,1,0\n')
    formula, markup = tailor.csv("score", *inputs)
    assert (formula["id"], formula["theta"][0], markup["id"]) == ("'=1+1", "-", '<b>,"x"')
    assert [row["id"] for row in tailor.json("score", *inputs)] == ["=1+1", '<b>,"x"']
    page = tailor("score", *inputs, "--format", "html").stdout
    assert "&lt;b&gt;" in page and "<b>" not in page
