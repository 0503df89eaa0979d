"""Kills, crowds, full disks and files that are not what they should be."""
import contextlib
import os
import resource
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from itembank.exam.exams import (EXAM, Host, always, answering, fixed, pick, questions, sit, sql,
                                 steps, store, write_rows)
from itembank.exam.trials import fill_a_room, kill_at_random

READERS = [("results", EXAM), ("verify", EXAM), ("bank", "export", EXAM), ("simulate", EXAM)]
WRITERS = [("take", EXAM, "--examinee", "bo"), ("bank", "import", EXAM, "bank.csv"),
           ("rescore", EXAM), ("exam", "design", EXAM, "--se", 0.5)]


@pytest.fixture
def taken(tailor):
    store(tailor, questions(), *fixed(30))
    sit("ada", always(True))
    return tailor


def refuse(tailor, commands, cause):
    before = Path(EXAM).read_bytes()
    for command in commands:
        message = tailor.error(*command)
        assert EXAM in message and cause in message, (command, message)
    assert Path(EXAM).read_bytes() == before
    assert sorted(os.listdir()) == ["bank.csv", EXAM]


def test_kills_lose_nothing(tailor):
    kill_at_random(tailor, 40)


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is absent")
def test_every_question_follows_a_sync(taken):
    """A kill spares the system's cache, so only this shows that an answer outlives a power cut."""
    command = taken.command("take", EXAM, "--examinee", "bo", "--ui", "json")
    traced = subprocess.run(["strace", "-o", "calls", "-ewrite,fsync,fdatasync", *command],
                            input=b'{"choice":1}\n' * 30, capture_output=True,
                            env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    if b"ptrace" in traced.stderr.lower():
        pytest.skip("this account cannot trace a process")
    before_events = Path("calls").read_text().split("write(1,")[:-1]
    # One commit syncs the journal twice, its name, the file, and the journal's deletion.
    assert [calls.count("sync(") for calls in before_events[1:]] == [5] * 30


def test_a_small_room(tailor):
    fill_a_room(tailor, 20)


def test_a_newer_schema(taken):
    sql("PRAGMA user_version = 3")
    refuse(taken, READERS + WRITERS, "newer Tailor")


def test_a_foreign_database(tailor):
    write_rows("bank.csv", questions())
    sql("CREATE TABLE items (name)")
    refuse(tailor, READERS + WRITERS, "another program's")


@pytest.mark.parametrize("damage", ["cut short", "overwritten"])
def test_a_corrupt_file(taken, damage):
    whole = Path(EXAM).read_bytes()
    kept = whole[:8192]
    Path(EXAM).write_bytes(kept if damage == "cut short" else kept.ljust(len(whole), b"\xa5"))
    refuse(taken, READERS + WRITERS, "damaged")


@pytest.mark.parametrize("change", [
    "UPDATE versions SET model = 'other'", "UPDATE versions SET slopes = 'x', intercepts = ''",
    "DELETE FROM wordings", "DELETE FROM banks", "UPDATE designs SET settings = 'colour = red'",
    "DROP TABLE options"])
def test_rows_that_make_no_sense(taken, change):
    sql(change)
    assert EXAM in taken.error("take", EXAM, "--examinee", "bo")
    assert sql("SELECT count(*) FROM sessions") == [(1,)]


def test_a_read_only_file_can_still_be_read(taken):
    os.chmod(EXAM, 0o400)
    refuse(taken, WRITERS, "read-only")
    for command in READERS:
        taken(*command)
    assert sorted(os.listdir()) == ["bank.csv", EXAM]


def test_a_missing_file_is_not_created(tailor):
    assert "bank import" in tailor.error("take", EXAM, "--examinee", "ada")
    assert os.listdir() == []


def test_a_locked_file(taken):
    with Host("bo") as host, contextlib.closing(sqlite3.connect(EXAM)) as other:
        event = host.reply(pick(host.read(), True))
        other.execute("BEGIN IMMEDIATE")
        taken("results", EXAM)
        assert host.reply(pick(event, True)) is None
        status, message = host.end()
    assert status == 1 and "locked" in message
    assert sit("bo", always(True))[0][0] == event


def resume_after_full_disk(tailor, fill, free):
    bank = questions()
    expected, score = sit("twin", answering("bo", bank))
    with Host("bo") as host:
        event = last = host.read()
        fill(host)
        while event:
            last, event = event, host.reply(answering("bo", bank)(event))
        status, message = host.end()
    assert status == 1 and "the disk is full" in message
    free()
    assert sit("bo", answering("bo", bank)) == (expected[last["number"] - 1:], score)
    assert len(steps(tailor, "bo")) == 30
    tailor("verify", EXAM)


def limit_files(process=0):
    resource.prlimit(process, resource.RLIMIT_FSIZE, (100_000, 100_000))


def test_a_file_size_limit(taken):
    resume_after_full_disk(taken, lambda host: limit_files(host.process.pid), lambda: None)
    write_rows("large.csv", questions(3000))
    before = taken("bank", "export", EXAM).stdout
    for path in EXAM, "new.db":
        assert "full" in taken.error("bank", "import", path, "large.csv", preexec_fn=limit_files)
    assert taken("bank", "export", EXAM).stdout == before
    assert not list(Path().glob("new*"))


def test_a_really_full_disk(taken, tmp_path, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode != 0:
        pytest.skip("this account cannot mount a small file system")

    def fill(_):
        with pytest.raises(OSError):
            Path("ballast").write_bytes(bytes(4 << 20))

    try:
        shutil.copy(EXAM, disk)
        monkeypatch.chdir(disk)
        resume_after_full_disk(taken, fill, Path("ballast").unlink)
    finally:
        monkeypatch.chdir(tmp_path)
        subprocess.run(["umount", "--lazy", disk], check=True)
