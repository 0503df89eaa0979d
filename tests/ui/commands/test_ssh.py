"""The manual's SSH recipe, against a real sshd on loopback. It runs under the current account, with
throwaway keys, and only the recipe's account and paths are replaced."""
import contextlib
import getpass
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, fixed, steps, store, three_questions
from support.program import PROGRAM, ROOT
from support.terminal import Terminal

SSHD = shutil.which("sshd", path="/usr/sbin:" + os.environ["PATH"])
pytestmark = pytest.mark.skipif(not (SSHD and shutil.which("ssh")), reason="OpenSSH is absent")


def recipe(kind):
    manual = (ROOT / "docs/administering.md").read_text()
    return re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1]


def make_key(name):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
    return Path(f"{name}.pub").read_text()


def configure(folder):
    line = recipe("authorized_keys").splitlines()[0].split("ssh-ed25519")[0]
    Path("keys").write_text(line + make_key("ada") + line.replace("ada", "bo") + make_key("bo")
                            + make_key("nameless"))
    settings = recipe("sshd_config")
    for given, ours in [("User exam", f"User {getpass.getuser()}"),
                        ("/etc/ssh/exam_keys", folder / "keys"), ("/usr/local/bin/tailor", PROGRAM),
                        ("/var/lib/exam/exam.db", folder / EXAM)]:
        assert given in settings
        settings = settings.replace(given, str(ours))
    return settings


@contextlib.contextmanager
def serving(folder, settings):
    """Runs sshd, and gives the client's command line for a key."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    make_key("host")
    Path("sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
        f"AcceptEnv LANG LC_*\nSubsystem sftp internal-sftp\n{settings}")
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    log = folder / "log"
    log.touch()
    server = subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", log])

    def command(key, *options):
        return ["ssh", "-F", "none", "-p", str(port), "-i", key, "-oIdentitiesOnly=yes",
                "-oIdentityAgent=none", "-oBatchMode=yes", "-oStrictHostKeyChecking=accept-new",
                "-oUserKnownHostsFile=known", *options, "127.0.0.1"]

    command.port = port
    try:
        while "listening" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.02)
        yield command
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def ssh(tailor, tmp_path):
    store(tailor, three_questions(), *fixed(3))
    with serving(tmp_path, configure(tmp_path)) as command:
        yield command


def run(command, input=""):
    return subprocess.run(command, input=input, capture_output=True, text=True, timeout=120)


def test_a_test_survives_a_dropped_connection(tailor, ssh):
    session = Terminal(ssh("ada"))
    try:
        session.wait_for("Enter begin")
        session.press("Enter")
        session.wait_for("Question 1 of 3")
        session.press("a", "Enter")
        session.wait_for("Question 2 of 3")
    finally:
        session.close()
    session.wait_until(lambda: re.search("ada +away", tailor("watch", EXAM).stdout), "it leave")
    assert "T-score" in run(ssh("ada", "-T"), "1\n1\n").stdout
    row, = tailor.json("results", EXAM)
    assert (row["examinee"], row["length"]) == ("ada", 3)


def test_the_designs_language_reaches_the_examinee(tailor, ssh):
    tailor("exam", "design", EXAM, "--language", "zh")
    assert "第 1 题" in run(ssh("ada", "-T")).stdout


def test_plain_lines_drop_what_was_typed_ahead(tailor, ssh):
    session = Terminal(ssh("ada", "-t") + ["plain"])
    try:
        session.wait_for("Press Enter to begin.")
        session.type("\r1\r1\r1\r")
        session.wait_for("Your answer, from")
        session.type("/quit\r")
        assert session.wait() == 0
    finally:
        session.close()
    assert [step["code"] for step in steps(tailor, "ada")] == ["pending"]


def test_a_key_gives_its_owners_test_and_nothing_else(tailor, ssh):
    for command in (ssh("bo") + ["touch", str(Path("marker").absolute())],
                    ssh("bo") + ["--", "--examinee", "ada", "--show-estimate"],
                    ssh("bo", "-oSetEnv=TAILOR_EXAMINEE=ada"), ssh("bo", "-s") + ["sftp"]):
        assert "Examinee: bo" in run(command).stdout
    assert not Path("marker").exists()
    assert "prohibited" in run(ssh("bo", "-W", f"127.0.0.1:{ssh.port}")).stderr
    assert "1 to 200 characters" in run(ssh("nameless")).stderr
    assert [row["examinee"] for row in tailor.json("results", EXAM)] == ["bo"]
