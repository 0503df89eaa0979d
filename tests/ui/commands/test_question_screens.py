"""Passages, ticks, feedback, previews, languages and right-to-left text, in a real terminal."""
import gettext
import os
import pathlib
import re
import subprocess

import pytest

from itembank.exam.exams import EXAM, fixed, question, steps, store, write_rows
from itembank.questions.test_option_sets import TYPED, primes

SOURCE = pathlib.Path(__file__).parents[3]
TRANSLATIONS = SOURCE / "ui/screens/translations"
SIZES = [(40, 12), (80, 24), (200, 50)]
STORY = "Once upon a tide. " + "The keeper climbed the stair and lit the lamp. " * 40 + "The end."


def begin(terminal, size, *words, ready="Enter", **how):
    session = terminal(*(words or ("take", EXAM, "--examinee", "ada")), columns=size[0],
                       rows=size[1], **how)
    look(session, ready)
    session.press("Enter")
    return session


def look(session, wanted):
    screen = session.wait_for(wanted)
    print(screen)
    return screen


def row_of(screen, text):
    return next(n for n, line in enumerate(screen.splitlines()) if text in line)


@pytest.mark.parametrize("size", SIZES)
def test_a_passage_scrolls_while_its_question_stays(tailor, terminal, size):
    store(tailor, [question("q1", 1, 0, passage_text=STORY)], *fixed(1))
    session = begin(terminal, size)
    screen = look(session, "Text of q1.")
    assert "wrong 4" in screen
    assert (row_of(screen, "Once upon") == row_of(screen, "Text of q1.")) == (size[0] >= 100)
    session.press(*["NPage"] * 70)
    screen = session.wait_for("end.")
    assert "Text of q1." in screen and "wrong 4" in screen


@pytest.mark.parametrize("size", SIZES)
def test_ticking_and_feedback(tailor, terminal, size):
    store(tailor, [primes(feedback2="Even.", explanation="Two divisors."), TYPED], *fixed(2),
          "--start-items", "p,t", "--feedback", "each")
    session = begin(terminal, size)
    session.wait_for("Choose all that apply.")
    session.press("Enter")
    session.wait_for("one or more")
    session.press("d", "d", "a", "Down", "Space")
    assert re.findall(r"\[x\] (.)", look(session, "[x] B")) == ["A", "B"]
    session.press("Enter")
    screen = look(session, "Question 1: wrong")
    assert all(text in screen for text in ("two; four", "Even.", "two; five", "Two divisors."))
    session.press("Enter")
    session.wait_for("Cobalt?")
    session.type("Co")
    session.press("Enter")
    session.wait_for("Question 2: right")
    session.press("Enter")
    look(session, "Test complete")
    assert [step["category"] for step in steps(tailor, "ada")] == [0, 1]


def test_plain_lines_take_a_list(tailor):
    store(tailor, [primes()], *fixed(1), "--feedback", "end")
    shown = tailor("take", EXAM, "--examinee", "ada", input="1 5\nc, 1\n").stdout
    assert shown.count("one or more") == 1 and "Question 1: right" in shown


def unrated():
    rows = [primes(), {"id": "r", "text": "Calm?", "option1": "no", "option2": "a bit",
                       "option3": "yes"}, TYPED]
    return write_rows("q.csv", [{k: v for k, v in row.items() if k not in "ab"} for row in rows])


@pytest.mark.parametrize("size", SIZES)
def test_a_preview_needs_no_parameters(tailor, terminal, size):
    session = begin(terminal, size, "bank", "preview", unrated(), "--item", "t")
    look(session, "Cobalt?")
    session.type("CO")
    session.press("Enter")
    session.wait_for("That is a gas.")
    assert not os.path.exists(EXAM)


def test_a_printed_preview_keeps_the_files_order(tailor):
    shown = tailor("bank", "preview", unrated()).stdout
    assert re.findall(r"^\[(.)\]$", shown, re.M) == ["p", "r", "t"]
    assert "no item 'x'" in tailor.error("bank", "preview", "q.csv", "--item", "x")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("language, ready, title, end", [
    ("es", "Intro", "Pregunta 1 de 1", "Prueba terminada"),
    ("zh", "回车", "第 1 题", "测验结束")])
def test_a_designs_language_needs_no_locale(tailor, terminal, size, language, ready, title, end):
    store(tailor, [question("q1", 1, 0)], *fixed(1), "--language", language)
    session = begin(terminal, size, ready=ready, env={"LC_ALL": "fr_FR.UTF-8", "LANGUAGE": "de"})
    look(session, title)
    session.press("a", "Enter")
    look(session, end)


def test_the_examinees_locale_speaks_unless_the_design_does(tailor):
    store(tailor, [question("q1", 1, 0)], *fixed(1))

    def take(name, *options, reply="1\n"):
        return tailor("take", EXAM, "--examinee", name, *options, input=reply,
                      env={"LC_ALL": "es_MX.UTF-8", "LANGUAGE": ""}).stdout
    assert "Pregunta 1 de 1" in take("a")
    assert "Question 1 of 1" in take("b", "--language", "en")
    assert "Choose one" in take("c", "--ui", "json", reply='{"choice":9}\n{"choice":1}\n')


@pytest.mark.parametrize("language", ["es", "zh"])
def test_every_text_is_translated(tailor, language):
    subprocess.run([TRANSLATIONS / "extract.sh", os.path.abspath("all.pot")], check=True)
    assert "the score is precise enough" in pathlib.Path("all.pot").read_text(encoding="utf-8")
    subprocess.run(["msgcmp", TRANSLATIONS / f"{language}.po", "all.pot"], check=True)
    subprocess.run(["msgfmt", "--check-format", TRANSLATIONS / f"{language}.po"], check=True)
    with open("messages.mo", "rb") as file:
        assert "model-translated" in gettext.GNUTranslations(file).info()["last-translator"]


@pytest.mark.parametrize("size", SIZES)
def test_right_to_left_text_is_reordered_and_aligned(tailor, terminal, size):
    store(tailor, [{"id": "h", "a": 1, "b": 0, "text": "כמה זה (12 ועוד 3)?", "key": "A",
                    "option1": "15", "option2": "سلام"}], *fixed(1))
    screen = look(begin(terminal, size), "?(3 דועו 12) הז המכ")
    lines = screen.splitlines()
    assert len(lines[row_of(screen, "המכ")].rstrip()) > size[0] * 0.7
    # Meem alone, lam and alef as one, then the initial form of seen.
    assert "15  A ○" in screen and "\ufee1\ufefc\ufeb3  B ○" in screen
