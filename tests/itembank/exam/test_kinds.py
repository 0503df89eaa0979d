"""What an item's kind decides: the mark for a skip, and the order of its options."""
import csv
import io
import itertools
import pathlib

import pytest

from itembank.exam.exams import EXAM, Host, fixed, sit, sql, steps

SKIP = {"skip": True}
SKIPPING = "--allow-skip", "yes", "--omitted", "wrong"


def load(tailor, text, *options, name="bank.csv"):
    pathlib.Path(name).write_text(text, encoding="utf-8")
    return tailor.json("bank", "import", EXAM, name, *options)


def exported(tailor):
    return tailor("bank", "export", EXAM).stdout


def kinds():
    return dict(sql("SELECT name, kind FROM items JOIN versions ON item = items.id"
                    " JOIN wordings ON version = versions.id ORDER BY versions.id"))


@pytest.mark.parametrize("model", ["GPCM", "GRM"])
def test_skipping_a_marked_task_is_no_better_than_failing_it(tailor, model):
    load(tailor, "id,model,a,b1,b2\nm1,2PL,1,0,\nm2,2PL,1,0.3,\n"
         + "".join(f"c{n},{model},1,{n / 4 - 0.5},{n / 4 + 0.5}\n" for n in range(4)),
         *SKIPPING, *fixed(6), "--cut", 0)

    def result(name, reply):
        return sit(name, lambda event: {"choice": 2} if event["id"][0] == "m" else reply)[1]

    skipper = result("skips", SKIP)
    assert skipper == result("fails", {"choice": 1})
    assert (skipper["length"], skipper["decision"]) == (6, "fail")


@pytest.mark.parametrize("bank, mark", [
    ("id,model,a,b1,b2\nq,GRM,1,0,1\n", None),
    ("id,model,a,b1,b2\nq,GPCM,1,0,1\n", 0),
    ("id,model,a,b1,b2,kind\nq,GRM,1,0,1,Achievement\n", 0),
    ("id,model,a,b1,b2,kind\nq,GPCM,1,0,1,rating\n", None),
    ("id,a,b,kind\nq,1,0,rating\n", None),
    ("id,a,b,kind,text,option1,option2\nq,1,0,rating,Tired?,No,Yes\n", None),
    ("id,a,b,kind,text,option1,option2,key\nq,1,0,rating,Tired?,Yes,No,A\n", None),
    ("id,model,a,b1,b2,text,option1,option2,option3\nq,GPCM,1,0,1,Tired?,No,A bit,Very\n", None),
])
def test_the_kind_decides_a_skip_and_survives_an_export(tailor, bank, mark):
    load(tailor, bank, *SKIPPING, *fixed(1))
    before = kinds()
    load(tailor, exported(tailor), "--replace")
    assert kinds() == before and sql("SELECT count(*) FROM versions") == [(1,)]
    sit("ada", lambda _: SKIP)
    assert [step["category"] for step in steps(tailor, "ada")] == [mark]
    tailor("verify", EXAM)


def test_an_update_keeps_the_kind_unless_it_says_otherwise(tailor):
    load(tailor, "id,model,a,b1,b2,kind\np,GPCM,1,0,1,rating\nq,GPCM,1,0,1,\n", *fixed(1))
    load(tailor, "id,model,a,b1,b2\np,GPCM,2,0,1\nq,GRM,2,0,1\n")
    assert kinds() == {"p": "rating", "q": "achievement"}
    load(tailor, "id,text,option1,option2,option3\nq,Tired?,No,A bit,Very\n")
    load(tailor, "id,kind\np,achievement\n")
    assert kinds() == {"p": "achievement", "q": "rating"}


def test_an_unknown_kind_is_refused(tailor):
    pathlib.Path("bank.csv").write_text("id,a,b,kind\nq,1,0,ratign\n")
    assert "achievement or rating, not 'ratign'" in tailor.error("bank", "show", "bank.csv")


@pytest.mark.parametrize("answers", ["id,sum,calm,more\nada,,,1\n",
                                     "id,item,resp\nada,sum,\nada,calm,\nada,more,1\n"])
def test_scoring_counts_no_blank_rating_as_wrong(tailor, answers):
    pathlib.Path("bank.csv").write_text(
        "id,model,a,b1,b2,kind\nsum,GPCM,1,0,1,\ncalm,GRM,1,0,1,rating\nmore,2PL,1,0,,\n")
    pathlib.Path("blank.csv").write_text(answers)
    pathlib.Path("marked.csv").write_text("id,sum,more\nada,0,1\n")
    assert (tailor.csv("score", "bank.csv", "blank.csv", "--omissions", "wrong", "--coding", 0)
            == tailor.csv("score", "bank.csv", "marked.csv", "--coding", 0))


def orders(*options, people=12):
    """The different orders in which people see the first question's options."""
    seen = set()
    for person in range(people):
        with Host(f"p{next(SEATS)}", "--seed", person, *options) as host:
            seen.add(tuple(host.read()["options"]))
    return seen


SEATS = itertools.count()


def moodle_xml(kind, setting, *answers):
    return (f'<quiz><question type="{kind}"><name><text>q</text></name><questiontext><text>Q'
            f"</text></questiontext>{setting}"
            + "".join(f'<answer fraction="{0 if n else 100}"><text>{answer}</text></answer>'
                      for n, answer in enumerate(answers)) + "</question></quiz>")


@pytest.mark.parametrize("text, shuffled", [
    ("::q:: Q {=right ~w1 ~w2 ~w3}\n", True),
    ("::q:: Q {T}\n", False),
    (moodle_xml("multichoice", "<shuffleanswers>true</shuffleanswers>", "x", "y", "z"), True),
    (moodle_xml("multichoice", "<shuffleanswers>1</shuffleanswers>", "x", "y", "z"), True),
    (moodle_xml("multichoice", "<shuffleanswers>0</shuffleanswers>", "x", "y", "z"), False),
    (moodle_xml("multichoice", "", "x", "y", "z"), False),
    (moodle_xml("truefalse", "<shuffleanswers>1</shuffleanswers>", "true", "false"), False),
])
def test_questions_are_shuffled_as_in_moodle(tailor, text, shuffled):
    load(tailor, "id,a,b\nq,1,0\n", *fixed(1))
    load(tailor, text, name="questions.txt")
    load(tailor, "id,a,b\nq,2,0\n")
    load(tailor, exported(tailor), "--replace")
    assert (len(orders()) > 1) == shuffled
    assert (len(orders("--shuffle-options", "yes", people=6)) > 1) == shuffled
    assert len(orders("--shuffle-options", "off", people=4)) == 1


@pytest.mark.parametrize("options, still", [
    (["w", "x", "y", "None of the above"], [3]),
    (["w", "x", "All of these are true.", "NONE OF THE ABOVE"], [2, 3]),
    (["w", "x", "Both of the above", "y"], [2, 3]),
    (["w", "x", "y", "Ninguna de las anteriores"], [3]),
    (["w", "x", "Neither"], [2]),
    (["w", "x", "y", "Both A and B"], [0, 1, 2, 3]),
    (["w", "x", "(a) or (b)", "y"], [0, 1, 2, 3]),
    (["w", "x", "y", "Options 1 and 3"], [0, 1, 2, 3]),
    (["1 and 2", "2 and 3", "3 and 4", "1 and 4"], []),
    (["A only", "B only", "A and B", "C only"], []),
    (["Above the line", "All mammals", "A dog and a cat", "None of the water boils"], []),
])
def test_options_that_refer_to_others_stay_in_place(tailor, options, still):
    text = io.StringIO()
    csv.writer(text).writerows([
        ["id", "a", "b", "text", "key", *(f"option{n + 1}" for n in range(len(options)))],
        ["q", 1, 0, "Which?", "A", *options]])
    load(tailor, text.getvalue(), "--shuffle-options", "yes", *fixed(1))
    seen = orders()
    assert [n for n, option in enumerate(options) if all(o[n] == option for o in seen)] == still


@pytest.mark.parametrize("key, typed, mark", [
    ("18446744073709551616", "18446744073709551615", 0),
    ("18446744073709551616", "18446744073709551616.0", 1),
    ("18446744073709551616", "1.8446744073709551616e19", 1),
    ("18446744073709551616", "36893488147419103230/2", 0),
    ("18446744073709551616 +- 1", "18446744073709551000", 0),
    ("1000000000000000", "1000000000000001", 0),
    ("1000000000000000", 1000000000000001, 0),
    ("1000000000000001", 1000000000000001, 1),
    ("0.1", "0.10000000000000000001", 0),
    ("0", "-0,00", 1),
    ("-1.50", "1.5", 0),
    ("0.75", "3/4", 1),
    ("0.3 +- 0.1", "0.4", 1),
])
def test_every_digit_of_a_number_counts(tailor, key, typed, mark):
    load(tailor, f"id,a,b,text,key\nq,1,0,How many?,{key}\n", *fixed(1))
    sit("ada", lambda _: {"answer": typed})
    assert steps(tailor, "ada")[0]["category"] == mark


def test_a_long_number_in_gift_keeps_its_digits(tailor):
    load(tailor, "id,a,b\nq,1,0\n", *fixed(1))
    load(tailor, "::q:: Two to the 64? {#18446744073709551616}\n", name="questions.gift")
    assert exported(tailor).endswith(",18446744073709551616\n")


def test_the_demo_bank_can_be_imported(tailor):
    pathlib.Path("more.csv").write_text("id,passage\nN05,eggs\n")
    tailor("bank", "import", EXAM, "@demo", "more.csv")
    assert len(kinds()) == 216


def test_a_session_begun_by_the_first_release_keeps_its_marks(tailor):
    load(tailor, "id,model,a,b1,b2\np,GPCM,1,0,1\nq,GPCM,1,0,1\n", *SKIPPING, *fixed(2))
    with Host("ada") as host:
        host.read()
    sql("UPDATE sessions SET rules = 1")
    sit("ada", lambda _: SKIP)
    assert [step["category"] for step in steps(tailor, "ada")] == [None, None]
    tailor("verify", EXAM)
