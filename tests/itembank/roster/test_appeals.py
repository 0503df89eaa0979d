"""A second key and a changed mark, against people who earned those marks outright."""
import pytest

from itembank.exam.exams import EXAM, always, fixed, pick, sit, store, three_questions
from itembank.roster.classes import scores


def choosing(text):
    """Right, except for this option of q2."""
    return lambda event: ({"choice": event["options"].index(text) + 1} if event["id"] == "q2"
                          else pick(event, True))


@pytest.fixture
def appeal(tailor):
    store(tailor, three_questions(), *fixed(3), "--shuffle-options", "yes")
    sit("right", always(True))
    sit("ada", choosing("wrong 3"))
    sit("bo", choosing("wrong 4"))
    return lambda *options: tailor.json("exam", "appeal", EXAM, *options)


def thetas(tailor):
    tailor("verify", EXAM)
    return {name: round(theta, 6) for (name, _), theta in scores(tailor).items()}


@pytest.mark.parametrize("key", ["C", "wrong 3"])
def test_a_second_key_counts_for_everybody_and_can_be_withdrawn(tailor, appeal, key):
    before = thetas(tailor)
    change, = appeal("q2", "--accept", key, "--reason", "also true")["changes"]
    assert (change["examinee"], change["reason"]) == ("ada", "appeal on q2")
    sit("late", choosing("wrong 3"))
    tailor("rescore", EXAM)
    assert thetas(tailor) == before | {"ada": before["right"], "late": before["right"]}
    record, = appeal()["appeals"]
    assert (record["accepted"], record["reason"]) == ("wrong 3", "also true")
    appeal("--withdraw", record["number"])
    assert thetas(tailor) == before | {"late": before["ada"]}


def test_one_mark_changes_one_score(tailor, appeal):
    before = thetas(tailor)
    appeal("q2", "--examinee", "ada", "--mark", "right", "--reason", "a slip")
    appeal("q2", "--examinee", "right", "--mark", "wrong", "--reason", "copied")
    assert thetas(tailor) == before | {"ada": before["right"], "right": before["ada"]}
    assert [row["q2"] for row in tailor.csv("results", EXAM, "--answers")] == ["0", "1", "0"]


def test_a_typed_answer_is_accepted_as_a_key_would_be(tailor):
    store(tailor, [{"id": "q1", "a": 1, "b": 0, "text": "Red is a...", "key": "colour"}], *fixed(1))
    for name, text in ("right", "colour"), ("ada", " COLOR"), ("bo", "shape"):
        sit(name, lambda _: {"answer": text})
    before = thetas(tailor)
    tailor("exam", "appeal", EXAM, "q1", "--accept", "color", "--reason", "US spelling")
    assert thetas(tailor) == before | {"ada": before["right"]} != before


def test_a_faulty_appeal_records_nothing(tailor, appeal):
    for options, status, cause in [
            (["q2", "--accept", "C"], 2, "--reason"), (["q2", "--reason", "x"], 2, "either"),
            (["q9", "--accept", "C", "--reason", "x"], 1, "no item"),
            (["q2", "--accept", "A", "--reason", "x"], 1, "already"),
            (["q2", "--accept", "maybe", "--reason", "x"], 1, "q2"),
            (["q2", "--examinee", "ada", "--attempt", 2, "--mark", "right", "--reason", "x"], 1,
             "no scored answer"), (["--withdraw", 1], 1, "no such appeal")]:
        assert cause in tailor.error("exam", "appeal", EXAM, *options, status=status)
    assert appeal()["appeals"] == []
