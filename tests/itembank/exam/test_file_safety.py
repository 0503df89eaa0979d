"""Backups, restores, and files that are moved, replaced or parted from their journals."""
import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest

from itembank.exam.administration import administer_at_random, crash_in_commit
from itembank.exam.exams import EXAM, Host, always, fixed, pick, questions, sit, sql, steps, store

VERSION_1 = Path(__file__).parent / "version-1"
JOURNAL, LOG = EXAM + "-journal", EXAM + "-wal"


@pytest.fixture
def backed_up(tailor):
    store(tailor, questions(), *fixed(10))
    sit("ada", always(True))
    tailor("exam", "backup", EXAM, "backup.db")
    return tailor


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def examinees(tailor, path=EXAM):
    return [row["examinee"] for row in tailor.json("results", path)]


def crash(name="bo", answers=3, written=0.5):
    """Returns the question that was on screen."""
    with Host(name) as host:
        event = host.read()
        for _ in range(answers):
            event = host.reply(pick(event, True))
        crash_in_commit(host, pick(event, True), written=written)
    return event


@pytest.mark.parametrize("seed", range(3))
def test_random_administration_loses_nothing(tailor, seed):
    administer_at_random(tailor, seed, 60)


def test_an_acknowledged_answer_is_in_the_file_itself(backed_up):
    with Host("bo") as host:
        event = host.reply(pick(host.read(), True))
        assert [path.name for path in Path().glob("exam*")] == [EXAM]
        shutil.copy(EXAM, "plain.db")
    assert sit("bo", always(True), exam="plain.db")[0][0] == event


@pytest.mark.parametrize("written", [0, 0.3, 1])
@pytest.mark.parametrize("path", [EXAM, "elsewhere/renamed.db"])
def test_a_crash_in_a_commit_is_undone_even_after_a_rename(backed_up, path, written):
    event = crash(written=written)
    if path != EXAM and not os.listxattr(EXAM):
        pytest.skip("this file system has no extended attributes")
    os.renames(EXAM, path)
    assert sit("bo", always(True), exam=path)[0][0] == event
    assert backed_up.json("verify", path)["sessions"] == 2
    assert not Path(JOURNAL).exists()


@pytest.mark.parametrize("put_back", [shutil.copyfile, os.rename])
def test_a_crashs_journal_is_not_applied_to_a_backup(backed_up, put_back):
    expected = dump("backup.db")
    crash()
    put_back("backup.db", EXAM)
    backed_up("verify", EXAM)
    assert dump(EXAM) == expected


def test_a_crashs_journal_is_not_applied_to_a_copy_with_as_many_commits(backed_up):
    with Host("cy", exam="backup.db") as host:
        host.reply(pick(host.reply(pick(host.read(), False)), False))
    crash(answers=2, written=0)
    assert Path(EXAM).read_bytes()[24:28] == Path("backup.db").read_bytes()[24:28]
    shutil.copyfile("backup.db", EXAM)
    assert examinees(backed_up) == ["ada", "cy"]
    assert dump(EXAM) == dump("backup.db")


@pytest.mark.parametrize("accident, cause", [
    (lambda: os.rename(EXAM, "moved.db"), "moved"), (lambda: os.unlink(EXAM), "deleted"),
    (lambda: os.rename("backup.db", EXAM), "replaced"),
    (lambda: shutil.copyfile("backup.db", EXAM), "overwritten")])
def test_nothing_is_acknowledged_once_the_file_has_gone(backed_up, accident, cause):
    with Host("bo") as host:
        event = host.reply(pick(host.read(), True))
        accident()
        assert host.reply(pick(event, True)) is None
        status, message = host.end()
    assert status == 1 and cause in message
    if cause == "moved":
        assert sit("bo", always(True), exam="moved.db")[0][0] == event
    elif cause != "deleted":
        assert examinees(backed_up) == ["ada"]


def test_a_seat_never_answers_in_the_session_that_took_its_place(backed_up):
    with Host("bo") as host:
        event = host.read()
        shutil.copyfile("backup.db", EXAM)
        with Host("cy") as other:
            other.read()
            assert host.reply(pick(event, True)) is None
    assert [step["code"] for step in steps(backed_up, "cy")] == ["pending"]


def test_a_seat_never_shows_the_result_of_the_session_that_took_its_place(backed_up):
    with Host("bo") as host:
        event = host.read()
        shutil.copyfile("backup.db", EXAM)
        sit("cy", always(True))
        assert host.reply(pick(event, True)) is None
        assert "no longer at this question" in host.end()[1]


def test_a_hard_link_takes_no_second_seat_but_a_symbolic_one_does(backed_up):
    with Host("bo") as host:
        event = host.read()
        os.link(EXAM, "hard.db")
        assert "hard link" in backed_up.error("take", "hard.db", "--examinee", "cy")
        os.unlink("hard.db")
        os.symlink(EXAM, "soft.db")
        sit("cy", always(True), exam="soft.db")
        host.finish(event, always(True))
    assert backed_up.json("verify", EXAM)["sessions"] == 3


def test_a_restore_keeps_the_old_file_and_its_access(backed_up):
    event = crash()
    assert os.stat(JOURNAL).st_mode & 0o777 == 0o600
    os.chmod(EXAM, 0o660)
    kept = backed_up.json("exam", "restore", EXAM, "backup.db")["kept_as"]
    assert dump(EXAM) == dump("backup.db") and os.stat(EXAM).st_mode & 0o777 == 0o660
    assert backed_up.json("exam", "restore", EXAM, "backup.db")["kept_as"] != kept
    assert sit("bo", always(True), exam=kept)[0][0] == event


@pytest.mark.parametrize("loss", [os.unlink, lambda path: Path(path).write_text("rubbish")])
def test_a_lost_file_is_restored(backed_up, loss):
    loss(EXAM)
    backed_up("exam", "restore", EXAM, "backup.db")
    assert examinees(backed_up) == ["ada"]


def test_a_refused_restore_changes_nothing(backed_up):
    damaged = bytearray(Path("backup.db").read_bytes())
    page = sql("SELECT rootpage FROM sqlite_master WHERE name = 'answers'")[0][0]
    damaged[(page - 1) * 4096:page * 4096] = bytes(4096)
    Path("damaged.db").write_bytes(damaged)
    with Host("bo") as host:
        event, files = host.read(), sorted(os.listdir())
        for copy, cause in [("backup.db", "in use"), ("damaged.db", "damaged"), (EXAM, "itself"),
                            ("bank.csv", "not an exam file"), ("absent.db", "absent.db")]:
            assert cause in backed_up.error("exam", "restore", EXAM, copy)
        assert sorted(os.listdir()) == files
        host.finish(event, always(True))


def test_a_backup_never_lands_beside_a_journal(backed_up):
    crash()
    os.unlink(EXAM)
    assert "exam restore" in backed_up.error("exam", "backup", "backup.db", EXAM)


def traced(tailor, options, *arguments):
    if not shutil.which("strace"):
        pytest.skip("strace is absent")
    done = subprocess.run(["strace", *options, *tailor.command(*arguments)], capture_output=True,
                          text=True, env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    if "ptrace" in done.stderr.lower():
        pytest.skip("this account cannot trace a process")
    return done


@pytest.mark.parametrize("name, left", [("SIGKILL", []), ("SIGTERM", ["copy.db"])])
def test_a_signal_leaves_a_whole_backup_or_nothing(backed_up, name, left):
    done = traced(backed_up, [f"-einject=fsync:signal={name}:when=1"], "exam", "backup", EXAM,
                  "copy.db")
    assert done.returncode == -signal.Signals[name]
    assert [path.name for path in Path().glob("copy*")] == left
    assert all(dump(path) == dump(EXAM) for path in left)


def test_a_backup_and_then_its_name_are_synced(backed_up):
    calls = traced(backed_up, ["-y", "-efsync,linkat"], "exam", "backup", EXAM, "copy.db").stderr
    assert [line.split("(")[0] for line in calls.splitlines()[:3]] == ["fsync", "linkat", "fsync"]
    assert f"<{Path.cwd()}>" in calls.splitlines()[2]


@pytest.mark.parametrize("old", [False, True])
def test_a_watcher_who_may_only_read_follows_the_room(tailor, terminal, old):
    if old:
        shutil.copyfile(VERSION_1 / "defaults.db", EXAM)
    else:
        store(tailor, questions(), *fixed(10))
    os.chmod(EXAM, 0o400)
    watch = terminal("watch", EXAM)
    watch.wait_for("0 working")
    os.chmod(EXAM, 0o600)
    with Host("newcomer") as host:
        assert host.read(), host.end()
        watch.wait_for("1 working")
        watch.wait_for("newcomer")


def leave_a_log(*statements):
    """Changes a file of version 1 in its log alone, as a crash of that release would leave it."""
    with contextlib.closing(sqlite3.connect(EXAM)) as database:
        database.executescript(";".join(statements))
        file, log = Path(EXAM).read_bytes(), Path(LOG).read_bytes()
    Path(EXAM).write_bytes(file)
    Path(LOG).write_bytes(log)


RENAME = "UPDATE examinees SET name = 'from the log' WHERE id = 1"
ONE_MORE = ("INSERT INTO answers (session, position, version, code, shown_at)"
            " VALUES (1, 999, 1, 'unreached', 0)")


@pytest.mark.parametrize("command", [("results", EXAM), ("exam", "close", EXAM, "--all")])
def test_an_old_file_opens_whole_with_its_log(tailor, command):
    shutil.copyfile(VERSION_1 / "defaults.db", EXAM)
    leave_a_log(RENAME)
    tailor(*command)
    assert "from the log" in examinees(tailor)
    assert os.listdir() == [EXAM]


def test_an_old_log_that_does_not_continue_the_file_is_refused(tailor):
    shutil.copyfile(VERSION_1 / "defaults.db", EXAM)
    sql(ONE_MORE)
    leave_a_log("UPDATE items SET shown = shown + 1 WHERE id = 1")
    shutil.copyfile(VERSION_1 / "defaults.db", "backup.db")
    shutil.copyfile("backup.db", EXAM)
    before = Path(EXAM).read_bytes(), Path(LOG).read_bytes()
    for command in ("results", EXAM), ("take", EXAM, "--examinee", "bo"):
        assert "another state" in tailor.error(*command)
    assert (Path(EXAM).read_bytes(), Path(LOG).read_bytes()) == before
    tailor("exam", "restore", EXAM, "backup.db")
    tailor("verify", EXAM)


def test_an_old_log_is_not_applied_to_a_new_file(backed_up):
    shutil.copyfile(VERSION_1 / "defaults.db", EXAM)
    leave_a_log(RENAME)
    shutil.copyfile("backup.db", EXAM)
    assert examinees(backed_up) == ["ada"]
    assert dump(EXAM) == dump("backup.db")


def test_a_room_opens_an_old_file_all_at_once(tailor):
    shutil.copyfile(VERSION_1 / "defaults.db", EXAM)
    with contextlib.ExitStack() as room:
        hosts = [room.enter_context(Host(f"seat {n}")) for n in range(12)]
        for host in hosts:
            assert host.read(), host.end()
    assert sql("PRAGMA journal_mode") == [("delete",)]
