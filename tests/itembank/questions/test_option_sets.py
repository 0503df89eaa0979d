"""Choose-all-that-apply and feedback, from each kind of file to the marks."""
import csv
import io
import pathlib

import pytest

from itembank.exam.exams import EXAM, Host, fixed, sit, steps, store, write_rows

WORDS = ["two", "four", "five", "nine"]


def primes(key="A, C", words=WORDS, **more):
    return {"id": "p", "a": 1, "b": 0, "text": "Which are prime?", "key": key,
            **{f"option{n}": word for n, word in enumerate(words, 1)}, **more}


def choosing(*words):
    return lambda event: {"choices": [event["options"].index(word) + 1 for word in words]}


def exported(tailor):
    return list(csv.DictReader(io.StringIO(tailor("bank", "export", EXAM).stdout)))


@pytest.mark.parametrize("key, stored", [
    ("A,C", "[A,C]"), ("c; a", "[A,C]"), ("1 3", "[A,C]"), ("A and C", "[A,C]"),
    ("two; five", "[A,C]"), ("[B]", "[B]"), ("B", "B")])
def test_a_sheets_key_lists_the_options(tailor, key, stored):
    store(tailor, [primes(key)], *fixed(1))
    assert exported(tailor)[0]["key"] == stored


@pytest.mark.parametrize("key, words", [
    ("A,E", WORDS), ("A|C", WORDS), ("[]", WORDS), ("1,3", ["3", "1", "4", "7"]),
    ("A,B", ["B", "C", "A"])])
def test_a_doubtful_list_is_refused(tailor, key, words):
    bank = write_rows("bank.csv", [primes(key, words)])
    assert "names no option" in tailor.error("bank", "import", EXAM, bank)


def test_only_the_whole_set_is_right_however_it_is_shuffled(tailor):
    store(tailor, [primes(shuffle="yes")], *fixed(1))
    orders = set()
    for n, (words, mark) in enumerate([(["five", "two"], 1), (["two"], 0), (WORDS, 0),
                                       (["two", "five"], 1), (["four", "nine"], 0)]):
        (item,), _ = sit(f"e{n}", choosing(*words), "--seed", 1)
        orders.add(tuple(item["options"]))
        assert item["kind"] == "multiple" and steps(tailor, f"e{n}")[0]["category"] == mark
    assert len(orders) > 2 and steps(tailor, "e0")[0]["answer"] == "two; five"
    tailor("verify", EXAM)


def test_a_reply_needs_options_that_exist(tailor):
    store(tailor, [primes()], *fixed(1))
    with Host("ada") as host:
        host.read()
        for choices in [], [5], [1, 0], ["1"], 3, [1, 99]:
            assert host.reply({"choices": choices})["event"] == "error"
        assert host.reply({"choices": [1, 3]})["event"] == "result"


def test_rescoring_follows_options_to_their_new_places(tailor):
    store(tailor, [primes("A,B")], *fixed(1))
    sit("right", choosing("two", "five"))
    sit("wrong", choosing("two", "four"))
    before = {row["examinee"]: row["theta"] for row in tailor.json("results", EXAM)}
    store(tailor, [primes("B,D", WORDS[::-1])])
    tailor("rescore", EXAM)
    after = {row["examinee"]: row["theta"] for row in tailor.json("results", EXAM)}
    assert after["right"] == pytest.approx(before["wrong"]) and after["right"] > 0 > after["wrong"]
    tailor("verify", EXAM)


def test_reordered_options_keep_their_key_and_feedback(tailor):
    store(tailor, [primes(feedback2="Even.")], *fixed(1))
    store(tailor, [primes("", WORDS[::-1], a="", b="")])
    assert (exported(tailor)[0]["key"], exported(tailor)[0]["feedback3"]) == ("[B,D]", "Even.")


def each(template, values):
    return "".join(template.format(*pair) for pair in zip(WORDS, values))


FILES = {
    "q.gift": "::p:: Prime? {~%50%two ~%-100%four ~%50%five ~nine}\n",
    "moodle.xml": '<quiz><question type="multichoice"><name><text>p</text></name><questiontext>'
    "<text>Prime?</text></questiontext><single>false</single>" +
    each('<answer fraction="{1}"><text>{0}</text></answer>', [50, -50, 50, 0]) +
    "</question></quiz>",
    "qti1.xml": '<questestinterop><item ident="p"><presentation><material><mattext>Prime?'
    '</mattext></material><response_lid ident="r" rcardinality="Multiple"><render_choice>' +
    each('<response_label ident="{0}"><material><mattext>{0}</mattext></material>'
         "</response_label>", WORDS) +
    "</render_choice></response_lid></presentation><resprocessing><respcondition><conditionvar>"
    "<and><varequal>two</varequal><not><varequal>four</varequal></not><varequal>five</varequal>"
    "</and></conditionvar><setvar>100</setvar></respcondition></resprocessing></item>"
    "</questestinterop>",
    "qti2.xml": '<assessmentItem identifier="p"><responseDeclaration identifier="R" cardinality='
    '"multiple"><correctResponse><value>two</value><value>five</value></correctResponse>'
    '</responseDeclaration><itemBody><p>Prime?</p><choiceInteraction responseIdentifier="R" '
    'maxChoices="0">' + each('<simpleChoice identifier="{0}">{0}</simpleChoice>', WORDS) +
    "</choiceInteraction></itemBody></assessmentItem>"}


@pytest.mark.parametrize("name", FILES)
def test_other_programs_files(tailor, name):
    pathlib.Path(name).write_text(FILES[name], encoding="utf-8")
    tailor("bank", "import", EXAM, name, write_rows("b.csv", [{"id": "p", "a": 1, "b": 0}]))
    row, = exported(tailor)
    assert row["key"] == "[A,C]" and [row[f"option{n}"] for n in range(1, 5)] == WORDS


TYPED = {"id": "t", "a": 1, "b": 0, "text": "Cobalt?", "key": "!CO|Co", "answer_match": "case",
         "feedback1": "That is a gas."}


@pytest.mark.parametrize("options, between, at_end", [
    ([], 0, 0), (["--feedback", "end"], 0, 2), (["--feedback", "each"], 1, 2),
    (["--feedback", "each", "--item-time-limit", 600], 0, 2)])
def test_feedback_waits_for_the_design_to_release_it(tailor, options, between, at_end):
    store(tailor, [primes(feedback2="Even.", explanation="Two divisors."), TYPED], *fixed(2),
          "--start-items", "p,t", *options)
    items, result = sit("ada", lambda event: choosing("two", "four")(event) if event["options"]
                        else {"answer": "CO"})
    told = [{"id": "p", "number": 1, "right": False, "answer": "two; four", "key": "two; five",
             "feedback": "Even.", "explanation": "Two divisors."},
            {"id": "t", "number": 2, "right": False, "answer": "CO", "key": "Co",
             "feedback": "That is a gas."}]
    assert "feedback" not in items[0] and items[1].get("feedback", []) == told[:between]
    assert result.get("feedback", []) == told[:at_end]
