"""Files that release 0.1.0 wrote. Each has finished sessions and an open one, and expected.json
holds what that release listed and how it went on with the open session."""
import json
import shutil
import zlib
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, ids, sit

RELEASED = Path(__file__).parent / "version-1"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())
every_file = pytest.mark.parametrize("name", EXPECTED)


def copy(name):
    shutil.copyfile(RELEASED / f"{name}.db", EXAM)


def upgrade(tailor, name):
    tailor("exam", "allow", EXAM, EXPECTED[name]["resumes"]["examinee"],
           "--extra-attempts", 0)


def as_released(examinee):
    def answer(event):
        options = event["options"]
        index = zlib.crc32(f"{examinee} {event['id']}".encode()) % len(options)
        return {"choice": options.index(sorted(options)[index]) + 1}
    return answer


def check_results(tailor, name):
    listed, expected = tailor.json("results", EXAM), EXPECTED[name]["results"]
    assert len(listed) == len(expected)
    for row, wanted in zip(listed, expected):
        assert {key: row[key] for key in wanted} == pytest.approx(wanted, abs=1e-9)
    assert tailor.json("verify", EXAM)["sessions"] == len(expected)


@every_file
def test_results_are_the_same_and_verify_before_and_after(tailor, name):
    copy(name)
    check_results(tailor, name)
    assert Path(EXAM).read_bytes() == (RELEASED / f"{name}.db").read_bytes()
    upgrade(tailor, name)
    check_results(tailor, name)


@every_file
def test_the_open_session_goes_on(tailor, name):
    copy(name)
    expected = EXPECTED[name]["resumes"]
    asked, result = sit(expected["examinee"], as_released(expected["examinee"]))
    assert ids(asked) == expected["items"]
    assert result["theta"] == pytest.approx(expected["theta"], abs=1e-6)
    tailor("verify", EXAM)
