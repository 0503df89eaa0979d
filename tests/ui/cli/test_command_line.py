"""Parsing, help, hints and exit statuses."""
import re

import pytest

from ui.cli.inputs import B3, many_answers, write


def commands(tailor):
    listing = tailor("--help").stdout.split("Examples:")[0]
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?)  +\S", listing, re.MULTILINE)


@pytest.fixture
def score(tailor):
    return "score", write("bank.csv", B3), many_answers(4)


def test_every_command_has_help_with_examples_that_fits(tailor):
    names = commands(tailor)
    assert {"demo", "score", "simulate", "bank import"} <= set(names)
    for name in names:
        text = tailor(*name.split(), "--help", env={"COLUMNS": "80"}).stdout
        assert text.startswith(f"Usage: tailor {name} ") and f"\n  tailor {name}" in text
        assert all(len(line) <= 80 for line in text.splitlines() if "tailor " not in line), name


def test_other_ways_to_ask_for_help(tailor):
    assert tailor("help", "score").stdout == tailor("score", "x", "-h").stdout
    family = tailor("bank", "--help").stdout
    assert "bank import" in family and "simulate" not in family
    assert "Usage: tailor COMMAND" in tailor(status=2).stdout
    assert re.fullmatch(r"tailor \d+\.\d+\.\d+\n", tailor("--version").stdout)


@pytest.mark.parametrize("words, hint", [
    ("scroe", "did you mean 'score'"), ("import a b", "did you mean 'bank import'"),
    ("bnak import", "did you mean 'bank import'"), ("bank", "one of"), ("bank imprt", "import"),
    ("xyzzy", "tailor --help"), ("score a", "RESPONSES is missing"),
    ("score a b c", "'c' is one word too many"), ("take exam.db", "--examinee")])
def test_a_mistaken_command(tailor, words, hint):
    assert hint in tailor.error(*words.split(), status=2)


@pytest.mark.parametrize("words, hint", [
    ("--estimater eap", "did you mean --estimator"), ("-format csv", "did you mean --format"),
    ("--xyzzy", "tailor score --help"), ("--estimator", "needs a value"),
    ("--out --format csv", "--out needs a value"), ("--explain=no", "takes no value"),
    ("--estimator bayes", "ml|map|eap|wle"), ("--format xml", "text|csv|json"),
    ("--threads 0", "from 1 to"), ("--threads 1.5", "whole number"), ("--threads=", "whole number"),
    ("--scale 1,7", "with a point"), ("--scale nan", "--scale must be"), ("--out=", "empty"),
    ("--design a --design b", "only once")])
def test_a_mistaken_option(tailor, score, words, hint):
    assert hint in tailor.error(*score, *words.split(), status=2)


def test_a_mistyped_design_key(tailor, score):
    design = write("design.ini", "estimater = eap\n")
    assert "did you mean 'estimator'" in tailor.error(*score, "--design", design)


def test_spellings_of_an_option(tailor, score):
    expected = tailor.json(*score, "--theta-min", "-2.5")
    assert expected[0]["theta"] == -2.5
    assert tailor.json(*score, "--theta-min=-2.5") == expected
    assert tailor.json("score", "--Theta_Min", "-1", *score[1:], "--theta-min", "-2.5") == expected


def test_operands_after_two_dashes(tailor):
    assert "p3" in tailor("score", "--", write("--bank.csv", B3), many_answers(4)).stdout


def test_bad_data_is_status_one_and_its_text_is_harmless(tailor):
    message = tailor.error("score", "no\x1b[2J\x9bsuch\u202e.csv", "answers.csv")
    assert "such" in message and not re.search("[\x1b\x9b\u202e]", message)


def test_demo_simulates_without_a_terminal(tailor):
    text = tailor("demo").stdout
    assert "RMSE" in text and "What to try next" in text
    suggestions = re.findall(r"^  tailor (.*?)  ", text.split("What to try next")[1], re.MULTILINE)
    assert len(suggestions) >= 3
    for line in suggestions:
        few = ["--examinees", 3000] if line.startswith(("simulate", "tune")) else []
        tailor(*line.split(), *few)


def test_demo_on_a_terminal_is_a_live_test(terminal):
    session = terminal("demo")
    session.wait_for("This is an adaptive test")
    session.press("C-c")
    assert session.restored()
