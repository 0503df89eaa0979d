"""A class through a real sshd on loopback, set up as `exam ssh` prints it. Only the account and
the paths are replaced, and the room's one key stands for its password."""
import getpass
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, fixed, questions, steps, store
from itembank.roster.classes import enrol
from support.program import PROGRAM
from support.terminal import Terminal
from ui.commands import test_ssh
from ui.commands.test_ssh import make_key, run, serving

pytestmark = test_ssh.pytestmark


def people(count):
    return [{"id": f"s{number:02}x", "name": f"Pupil{number:02} Surname"}
            for number in range(count)]


@pytest.fixture
def room(tailor, tmp_path):
    """Enrols one pupil, and gives the client's command line and the PINs."""
    store(tailor, questions(), *fixed(3), "--exposure", "eligibility", "--max-exposure", 0.3)
    pins = enrol(tailor, people(1))
    script = tailor("exam", "ssh", EXAM).stdout
    subprocess.run(["sh", "-n"], input=script, text=True, check=True)
    settings = re.search(r"<<'END'\n(.*)^END$", script, re.DOTALL | re.MULTILINE)[1]
    for given, ours in [("User exam", f"User {getpass.getuser()}"),
                        ("/etc/ssh/exam_keys", tmp_path / "keys"),
                        ("/usr/local/libexec/tailor-exam/tailor", PROGRAM),
                        ("/var/lib/exam/exam.db", tmp_path / EXAM),
                        ("PasswordAuthentication yes", "PasswordAuthentication no")]:
        assert given in settings
        settings = settings.replace(given, str(ours))
    Path("keys").write_text(make_key("room"))
    with serving(tmp_path, settings) as ssh:
        yield ssh("room", "-oKexAlgorithms=curve25519-sha256"), pins


def test_sixty_people_sign_in_at_once_and_finish(tailor, room):
    ssh, pins = room
    pins |= enrol(tailor, people(60))
    for name, pin in ("s00x", "12345678"), ("s00x", pins["s01x"]):
        assert "do not match" in run(ssh, f"{name}\n{pin}\ny\n1\n").stdout
    assert "Your id" in run(ssh + ["--", "--examinee", "s00x"]).stdout
    assert tailor.json("results", EXAM) == []
    with ThreadPoolExecutor(60) as pool:
        sittings = list(pool.map(lambda name: run(ssh, f"{name}\n{pins[name]}\ny\n1\n2\n3\n"),
                                 pins))
    for person, done in zip(people(60), sittings):
        assert done.returncode == 0 and f"Are you {person['name']}?" in done.stdout, done.stderr
    assert {(row["examinee"], row["status"], row["length"]) for row in tailor.json("results", EXAM)
            } == {(name, "finished", 3) for name in pins}
    tailor("exam", "forget", EXAM, "s17x")
    assert not any(re.search(b"s17x|Pupil17", path.read_bytes())
                   for path in [Path("log"), *Path().glob(EXAM + "*")])
    tailor("verify", EXAM)
    tailor("exam", "clock", EXAM, "--closes", "now")
    late, = enrol(tailor, [{"id": "late"}]).values()
    assert "closed on" in run(ssh, f"late\n{late}\ny\n").stderr


def serving_process(exam):
    """The one `take` that this test's server has started."""
    def has(path):
        try:
            return path.read_bytes().split(b"\0")[1:3] == [b"take", bytes(exam)]
        except OSError:
            return False
    found, = filter(has, Path("/proc").glob("[0-9]*/cmdline"))
    return int(found.parent.name)


def test_a_closed_window_and_a_crash_lose_nothing(tailor, room, tmp_path):
    ssh, pins = room
    for number, crash in (1, False), (2, True):
        desk = Terminal(ssh)
        try:
            desk.wait_for("Your PIN")
            desk.type(f"s00x\r{pins['s00x']}\r")
            desk.wait_for("Are you Pupil00")
            desk.press("y")
            if number == 1:
                desk.wait_for("Enter begin")
                desk.press("Enter")
            desk.wait_for(f"Question {number} of 3")
            desk.press("a", "Enter")
            desk.wait_for(f"Question {number + 1} of 3")
            assert "another terminal" in run(ssh, f"s00x\n{pins['s00x']}\ny\n").stderr
            if crash:
                os.kill(serving_process(tmp_path / EXAM), signal.SIGKILL)
        finally:
            desk.close()
        desk.wait_until(lambda: re.search("s00x +away", tailor("watch", EXAM).stdout), "it leave")
    assert run(ssh, f"s00x\n{pins['s00x']}\ny\n1\n").returncode == 0
    assert [step["code"] for step in steps(tailor, "s00x")] == ["answered"] * 3
    tailor("verify", EXAM)
