"""Questions from other programs keep their meaning, or are refused by name."""
import csv
import io
import json
import resource
import zipfile
from pathlib import Path

import pytest

FILES = Path(__file__).parent / "files"
SEEDS = Path(__file__).parents[1] / "seeds" / "moodle"
LENIENT = ["--uncalibrated", "pilot", "--unsupported", "skip"]


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def zipped(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in members.items():
            archive.writestr(path, text)
    return name


def exported(tailor, exam="read.db"):
    rows = csv.DictReader(io.StringIO(tailor("bank", "export", exam).stdout))
    return {row["id"]: {k: v for k, v in row.items() if v} for row in rows if row["id"] != "scored"}


def read(tailor, path):
    """The questions of a file, as they come back from an exam file."""
    tailor("bank", "import", "read.db", saved("one.csv", "id,a,b\nscored,1,0\n"), path, *LENIENT)
    return exported(tailor)


def refusal(tailor, path):
    return tailor.error("bank", "import", "refused.db", path, "--uncalibrated", "pilot")


def exam_of(tailor, path, name):
    """An exam whose only question is this one."""
    question = {**read(tailor, path)[name], "a": 1, "b": 0, "pilot": "no"}
    if "shuffle" in question:
        question["shuffle"] = "no"
    with open("question.csv", "w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([question.keys(), question.values()])
    tailor("bank", "import", "exam.db", "question.csv")
    return ["take", "exam.db", "--min-items", "1", "--max-items", "1", "--examinee"]


def events(tailor, take, person, reply):
    lines = tailor(*take, person, "--ui", "json", input=json.dumps(reply) + "\n").stdout
    return [json.loads(line) for line in lines.splitlines()]


@pytest.mark.parametrize("source, name, right, wrong", [
    (FILES / "moodle-meaning.xml", "simplify", ["3/4"], ["6/8", "0.75"]),
    (FILES / "moodle-meaning.xml", "carveout", ["8", "11.5"], ["10", "10.0", "13"]),
    (FILES / "moodle-meaning.gift", "carve", ["12"], ["10"]),
    (FILES / "moodle-meaning.gift", "lower", ["T"], ["true"]),
    (SEEDS / "canvas.xml", "n", ["1.01", "3"], ["1", "3.1"]),
    (SEEDS / "entry.xml", "e", ["York"], ["york", "YORK"]),
    (r"::q:: Name it {=%0%*ice* =*water* =2\*3 =!x}", "q", ["Salt water", "2*3", "!x"],
     ["ice water", "213", "x"]),
    ('<quiz><question type="shortanswer"><name><text>q</text></name><questiontext><text>Cobalt?'
     '</text></questiontext><usecase>1</usecase><answer fraction="100"><text>Co</text></answer>'
     "</question></quiz>", "q", ["Co"], ["CO", "co"]),
])
def test_typed_answers_are_marked_as_their_own_program_marks_them(tailor, source, name, right,
                                                                  wrong):
    take = exam_of(tailor, saved("q.txt", source) if isinstance(source, str) else source, name)
    for person, typed in enumerate(right + wrong):
        result = events(tailor, take, f"p{person}", {"answer": typed})[-1]
        assert result["event"] == "result"
    marks = [row[name] for row in tailor.csv("results", "exam.db", "--answers")]
    assert marks == ["1"] * len(right) + ["0"] * len(wrong)


def test_moodles_text_formats_and_categories(tailor):
    questions = read(tailor, FILES / "moodle-meaning.xml")
    assert {name: row["area"] for name, row in questions.items()} == {
        "simplify": "Algebra/Easy", "carveout": "Algebra/Easy", "nestedsup": "Geometry/Easy",
        "underline": "Geometry/Easy", "autoformat": "Input/Output", "inherit": "Input/Output"}
    assert questions["autoformat"]["text"] == "What does this print?\nx = 1\ny = 2\nprint(x)"
    assert questions["inherit"]["option1"] == "List<int>"
    assert "<u>book</u> a book" in questions["underline"]["text"]


@pytest.mark.parametrize("name, causes", [
    ("moodle-meaning.xml", ["'oldimage' on line 15 (a picture)", "(an attached file)",
                            "'markdownimg' on line 17 (a picture)", "several languages"]),
    ("moodle-meaning.gift", ["'img' on line 1 (a picture)"]),
    ("moodle-markup.xml", ["'Q2' on line 6 (embedded <audio>)"]),
])
def test_what_a_terminal_cannot_show_is_refused_by_name(tailor, name, causes):
    message = refusal(tailor, FILES / name)
    assert all(cause in message for cause in causes), message


@pytest.mark.parametrize("name, text, cause", [
    ("q.gift", "Pick {=<span>a</span> ~a ~b}", "two equal options"),
    ("q.gift", r"Solve \(\begin\{cases\}x\end\{cases\}\) {=a ~b}", r"a formula with \begin"),
    ("q.csv", "id,a,b,text,option1,option2,key\nq,1,0,Pick,x,x,A\n", "options 1 and 2 both read"),
    ("q.csv", "id,a,b,text,key,markdown\nq,1,0,![](a.png),7,yes\n", "has a picture"),
    ("q.csv", "id,a,b,passage,passage_text\nq,1,0,p,One\nr,1,0,p,Two\n", "different texts"),
    ("q.txt", "Pick\nA. x\nB. y\nANSWER: C\n", "line 4: 'C' is not the letter of one option"),
    ("q.txt", "Pick\nA. x\nB. y\nNext\nA. x\nB. y\nANSWER: A\n", "line 4: in Aiken, option C"),
    ("q.xml", "<qti-assessment-item/>", "is QTI 3"),
    ("q.xml", "<?xml version='1.0'?><manifest/>", "give the whole zip file"),
])
def test_faulty_questions_are_refused_with_the_cause(tailor, name, text, cause):
    assert cause in refusal(tailor, saved(name, text))


LINES = """\
Simplify (x²-1)/(x-1). Which is **NOT** right? The _underlined_ word. x^(n+1) and 2³4, H₂O

x | y
--+---
1 | 20
  | 3"""


def test_markup_reaches_plain_lines_and_hosts(tailor):
    take = exam_of(tailor, FILES / "moodle-markup.xml", "Q1")
    assert LINES + "\n  1) x+1\n" in tailor(*take, "ann", "--ui", "plain", input="1\n").stdout
    item = events(tailor, take, "bob", {"choice": 1})[0]
    assert item["text"] == LINES
    assert "The <u>underlined</u> word" in item["markdown"]["text"]
    assert "Factor first" not in json.dumps(item) and "Good" not in json.dumps(item)


def test_the_screen_shows_emphasis_and_tables(tailor, terminal):
    screen = terminal(*exam_of(tailor, FILES / "moodle-markup.xml", "Q1"), "ann", columns=50)
    screen.wait_for("Enter")
    screen.press("Enter")
    screen.wait_for("1 | 20")
    assert "Which is NOT right?" in screen.screen()
    styled = screen.screen("-e")
    assert "\x1b[1mNOT\x1b[0m" in styled and "\x1b[4munderlined\x1b[0m" in styled


def test_plain_text_is_never_read_as_markdown(tailor):
    bank = saved("q.csv", "id,a,b,text,option1,option2,key\nq,1,0,2*3*4 <b>,_a_1_,`b`,A\n")
    item = events(tailor, exam_of(tailor, bank, "q"), "ann", {"choice": 1})[0]
    assert (item["text"], item["options"]) == ("2*3*4 <b>", ["_a_1_", "`b`"])
    assert "markdown" not in item


def test_a_passage_written_in_place_of_its_label_is_shown(tailor, terminal):
    passage = "The cat sat on the mat. It was warm."
    tailor("bank", "import", "exam.db", FILES / "passage-text.csv", "--model", "rasch")
    take = ["take", "exam.db", "--min-items", "1", "--max-items", "1", "--examinee"]
    assert events(tailor, take, "ann", {"choice": 1})[0]["passage"] == passage
    assert passage + "\n\nWh" in tailor(*take, "bob", "--ui", "plain", input="1\n").stdout
    screen = terminal(*take, "cy")
    screen.wait_for("Enter")
    screen.press("Enter")
    screen.wait_for(passage)


def test_a_passage_is_given_once_and_updated_once(tailor):
    bank = saved("q.csv", "id,a,b,passage,passage_text\nq,1,0,p,\nr,1,0,p,Old\ns,1,0,,\n")
    assert [row.get("passage_text") for row in read(tailor, bank).values()] == ["Old", "Old", None]
    tailor("bank", "import", "read.db", saved("new.csv", "id,passage,passage_text\nq,p,New\n"))
    assert [row.get("passage_text") for row in exported(tailor).values()] == ["New", "New", None]


def test_feedback_is_stored_and_follows_its_option(tailor):
    questions = read(tailor, saved("q.gift", "::q:: Pick {=a#<b>Yes</b> ~b ~c#No ####Why}\n\n"
                                             "::t:: Is it? {F#if wrong#if right}\n"))
    assert (questions["t"]["feedback1"], questions["t"]["feedback2"]) == ("if wrong", "if right")
    tailor("bank", "import", "read.db", saved("new.csv", "id,option1,option2,option3\nq,c,a,b\n"))
    moved = exported(tailor)["q"]
    assert [moved.get(name) for name in ("key", "feedback1", "feedback2", "feedback3",
                                         "explanation", "markdown")] == [
        "B", "No", "**Yes**", None, "Why", "feedback"]


def test_aiken_equals_gift_without_names(tailor):
    aiken = read(tailor, SEEDS / "aiken.txt")
    Path("read.db").unlink()
    gift = saved("q.txt", "What is 2*3*4?\n{\n=24\n~234\n}\n\nWhich holds ints?\\n  Choose one.\n"
                          "{=List<int> ~a_1 ~None of the above}\n")
    assert read(tailor, gift) == aiken
    assert [aiken["1"][name] for name in ("text", "option2", "key")] == [
        "What is 2*3*4?", "234", "A"]


def test_a_canvas_package(tailor):
    quiz = (SEEDS / "canvas.xml").read_text()
    questions = read(tailor, zipped("quiz.zip", {
        "imsmanifest.xml": "<manifest/>", "g1/g1.xml": quiz, "non_cc_assessments/g1.xml.qti": quiz,
        "g1/assessment_meta.xml": "<quiz><shuffle_answers>true</shuffle_answers></quiz>"}))
    assert list(questions) == ["a", "n"]
    assert questions["a"] == {
        "id": "a", "pilot": "yes", "passage": "a", "passage_text": "Read me.", "markdown": "text",
        "text": "Pick <u>two</u>", "option1": "one", "option2": "two", "key": "B",
        "shuffle": "yes", "explanation": "Count.", "feedback1": "No."}


def test_qti_2_keeps_feedback_and_the_scorers_notes_out_of_the_question(tailor):
    assert read(tailor, SEEDS / "choice.xml")["c"] == {
        "id": "c", "pilot": "yes", "text": "H₂O is\n\nwhich?", "option1": "salt",
        "option2": "water", "key": "B", "shuffle": "yes", "feedback2": "Right."}


def test_other_peoples_files(tailor, shared):
    samples = shared / "samples"
    aiken = read(tailor, samples / "moodle_questions.aiken.txt")
    assert [row["key"] for row in aiken.values()] == ["B", "A"]
    assert '<html class="cool"> & images' in aiken["2"]["text"]
    assert "'choice' on line 6 (a picture)" in refusal(tailor, samples / "qti_2.2_choice.xml")
    message = refusal(tailor, samples / "qti_canvas_1.2.zip")
    assert message.count("(a picture)") == 2 and "multiple" not in message


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
HOSTILE = {
    "expands": (f'<!DOCTYPE quiz [<!ENTITY e0 "ha">{LAUGHS}]><quiz>&e10;</quiz>', "an entity"),
    "outside": ('<!DOCTYPE quiz [<!ENTITY e SYSTEM "secret.txt">]><quiz>&e;</quiz>', "an entity"),
    "nests": ("<quiz>" + "<a>" * 100000, "nested more deeply"),
    "html nests": ('<quiz><question type="truefalse"><questiontext><text>' + "&lt;b>" * 100000
                   + "</text></questiontext></question></quiz>", "nested more deeply"),
}


def capped_refusal(tailor, path):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
        # The sanitizers reserve terabytes of addresses.
        if b"__asan_init" not in Path(tailor.command()[0]).read_bytes():
            resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

    return tailor("bank", "import", "exam.db", path, status=1, preexec_fn=cap).stderr


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_xml_is_refused_in_little_time_and_memory(tailor, kind, packed):
    text, cause = HOSTILE[kind]
    saved("secret.txt", "swordfish")
    message = capped_refusal(tailor, zipped("q.zip", {"q.xml": text}) if packed
                             else saved("q.xml", text))
    assert cause in message and "swordfish" not in message


def test_a_package_that_expands_hugely_is_refused(tailor):
    package = zipped("q.zip", {"q.xml": b"<quiz>" + b" " * (65 << 20)})
    assert "unpacks to more than 64 MiB" in capped_refusal(tailor, package)


@pytest.mark.parametrize("path, area", [
    ("$course$/top/Default for Maths/ Ratio ", "Ratio"),
    ("$course$/top/Speed/km//h", "km/h"),
    ("top/and// /Either", "Either"),
    ("top/a///b", "a//b"),
    ("$system$/top/Powers/$x$", "$x$"),
])
def test_a_category_is_split_as_moodle_splits_it(tailor, path, area):
    questions = read(tailor, saved("q.gift", f"$CATEGORY: {path}\n\n::q::One? {{=1}}\n"))
    assert questions["q"]["area"] == area


@pytest.mark.parametrize("words", ["1. a*b_c > [d]", " > x ", "# 2) `y` | ~z~", "a  b", ""])
def test_a_lone_paragraph_reads_as_any_other_html(tailor, words):
    questions = read(tailor, saved("q.xml", "<quiz>" + "".join(
        f'<question type="shortanswer"><name><text>{name}</text></name><questiontext format="html">'
        f'<text><![CDATA[{start}{words}</p>]]></text></questiontext>'
        '<answer fraction="100"><text>x</text></answer></question>'
        for name, start in [("bare", "<p>"), ("other", '<p class="c">')]) + "</quiz>"))
    texts = [questions.get(name, {}).get("text") for name in ("bare", "other")]
    assert texts == [" ".join(words.split()) or None] * 2


def test_results_show_an_option_and_not_its_markdown(tailor):
    bank = "id,a,b,text,option1,option2,key,markdown\nq,1,0,Area?,x<sup>2</sup>,2x,A,yes\n"
    tailor("bank", "import", "exam.db", saved("bank.csv", bank))
    tailor("take", "exam.db", "--examinee", "ada", input="A\n")
    assert "x²" in tailor("results", "exam.db", "--examinee", "ada").stdout


def test_a_bank_with_equal_options_opens_but_is_not_newly_given(tailor):
    bank = saved("bank.csv", "id,a,b,text,option1,option2,option3,key\nq,1,0,Pick,x,x,y,C\n")
    assert tailor.csv("score", bank, saved("answers.csv", "id,q\nada,1\n"))[0]["id"] == "ada"
    assert "x,x,y" in tailor("bank", "export", bank).stdout
    tailor("bank", "import", "exam.db", saved("bare.csv", "id,a,b\nq,1,0\n"))
    assert "item 'q': options 1 and 2 both read" in tailor.error("bank", "import", "exam.db", bank)


def sheet(*rows):
    return saved("sheet.csv", "Question,A,B,C,Correct answer\n" + "\n".join(rows) + "\n")


def texts(tailor):
    return {name: row.get("text") for name, row in exported(tailor).items()}


SUMS = ["What is 2 + 2?,3,4,5,B", "Which is prime?,4,6,7,C", "Whats half of 8?,2,4,6,B"]


@pytest.mark.parametrize("name, text", [
    ("b.txt", "Which is prime?\nA. 4\nB. 6\nC. 11\nANSWER: C\n"),
    ("b.gift", "Which is prime? {~4 ~6 =11}\n"),
    ("b.csv", "Question,A,B,C,Correct answer\nWhich is prime?,4,6,11,C\n"),
])
def test_a_second_file_without_ids_overwrites_nothing(tailor, name, text):
    first = read(tailor, sheet(*SUMS))
    both = read(tailor, saved(name, text))
    assert both == {**first, "4": both["4"]} and both["4"]["option3"] == "11"
    assert read(tailor, name) == read(tailor, "sheet.csv") == both
    assert "one by one" in tailor.error("bank", "import", "other.db", "sheet.csv", name, *LENIENT)


def test_a_corrected_sheet_without_ids_updates_its_questions(tailor):
    read(tailor, sheet(*SUMS))
    read(tailor, sheet("What is 3 + 3?,6,7,8,A"))
    tailor("bank", "import", "read.db",
           sheet("What is 2 + 2?,4,3,5,A", "Which is prime?,4,9,7,C", "What is half of 8?,2,4,6,B"))
    assert exported(tailor)["2"]["option2"] == "9"
    read(tailor, sheet("What is 9 - 1?,7,8,9,B", "What is half of 8?,2,4,6,B",
                       "What is 3 + 4?,5,7,9,B"))
    assert texts(tailor) == {"1": "What is 2 + 2?", "2": "Which is prime?",
                             "3": "What is half of 8?", "4": "What is 3 + 3?",
                             "5": "What is 9 - 1?", "6": "What is 3 + 4?"}


def test_a_new_question_never_takes_a_retired_ones_number(tailor):
    read(tailor, sheet(*SUMS))
    tailor("bank", "retire", "read.db", "3")
    assert list(read(tailor, sheet("What is 3 + 3?,6,7,8,A"))) == ["1", "2", "4"]


def test_wording_without_ids_joins_parameters_that_wait_for_it(tailor):
    tailor("bank", "import", "read.db", saved("bare.csv", "a,b\n1,0\n1,1\n1,2\n"))
    tailor("bank", "import", "read.db", sheet(*SUMS))
    assert [(row["b"], row["key"]) for row in exported(tailor).values()] == [
        ("0", "B"), ("1", "C"), ("2", "B")]


def test_passages_of_files_without_ids_stay_apart(tailor):
    for story in ("Ann ran.", "Bo hid."):
        rows = "".join(f"{text},x,y,A,{story}\n" for text in ("Who?", "Why?"))
        header = "Question,option1,option2,Key,passage_text\n"
        questions = read(tailor, saved("story.csv", header + rows))
    assert [row["passage"] for row in questions.values()] == ["1", "1", "3", "3"]
    assert [questions[name]["passage_text"] for name in "13"] == ["Ann ran.", "Bo hid."]


def test_a_sheet_may_have_only_two_options(tailor):
    path = saved("sheet.csv", "Question,A,B,Correct answer\nIce sinks.,True,False,B\n")
    question = read(tailor, path)["1"]
    assert (question["option2"], question["key"]) == ("False", "B")
