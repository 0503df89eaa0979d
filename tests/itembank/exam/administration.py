"""Random administration of one exam, checked against a list of the answers acknowledged."""
import contextlib
import os
import random
import shutil
import sqlite3
import time
from pathlib import Path

from itembank.exam.exams import EXAM, Host, fixed, question, questions, sql, store, write_rows

ANSWERS = ("SELECT examinees.name, position, items.name, options.text FROM answers"
           " JOIN sessions ON sessions.id = session JOIN examinees ON examinees.id = examinee"
           " JOIN versions ON versions.id = answers.version JOIN items ON items.id = item"
           " JOIN options ON options.version = answers.version AND options.number = choice")


def crash_in_commit(host, reply, path=EXAM, written=0.5):
    """Leaves what a power cut would, once this share of the file has been written with the reply.
    A reader holds the commit up, so that a second name can save its journal from deletion."""
    journal, saved = Path(f"{path}-journal"), Path("saved journal")
    before = Path(path).read_bytes()
    with contextlib.closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM sessions")
        host.send(reply)
        while not journal.exists():
            assert host.process.poll() is None, host.end()
            time.sleep(0.001)
        os.link(journal, saved)
    assert host.read()
    host.process.kill()
    host.process.wait()
    saved.rename(journal)
    with open(path, "r+b") as file:
        file.write(before[file.seek(int(written * len(before)) // 4096 * 4096):])


class Administration:
    def __init__(self, tailor, seed, cleanup):
        self.tailor, self.draw, self.cleanup = tailor, random.Random(seed), cleanup
        self.path, self.bank, self.count = EXAM, questions(40, seed), 0
        self.seats = {}  # examinee: (host, the question on screen)
        self.away = set()
        self.acknowledged = set()
        self.backups = []  # (path, acknowledged, the examinees with open sessions)
        pilots = [question(f"new{n}", "", "") for n in range(3)]
        store(tailor, self.bank + pilots, "--uncalibrated", "pilot", "--pilot-items", 1,
              *self.design())

    def design(self):
        exposure = self.draw.choice(["none", "randomesque", "eligibility", "progressive"])
        cap = ["--max-exposure", 0.5] if exposure in ("eligibility", "progressive") else []
        return [*fixed(self.draw.randint(4, 9))[:-1], self.draw.choice(["eap", "wle", "map"]),
                "--shuffle-options", self.draw.choice(["yes", "no"]), "--exposure", exposure, *cap]

    def new_name(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def check(self, path=None):
        self.tailor("watch", path or self.path)
        assert self.acknowledged <= set(sql(ANSWERS, path=path or self.path))

    def sit_down(self):
        resumes = self.away and self.draw.random() < 0.7
        name = self.draw.choice(sorted(self.away)) if resumes else self.new_name("p")
        self.away.discard(name)
        host = self.cleanup.enter_context(Host(name, "--seed", self.count, exam=self.path))
        event = host.read()
        assert event, host.end()
        self.show(name, host, event)
        return name

    def show(self, name, host, event):
        if event["event"] == "item":
            assert all(event["number"] > answer[1] for answer in self.acknowledged
                       if answer[0] == name)
            self.seats[name] = host, event
        else:
            assert host.end() == (0, "")

    def take_a_seat(self):
        while not self.seats:
            self.sit_down()
        name = self.draw.choice(sorted(self.seats))
        host, event = self.seats.pop(name)
        return name, host, event, {"choice": self.draw.randint(1, 4)}

    def note(self, name, event, reply):
        self.acknowledged.add(
            (name, event["number"], event["id"], event["options"][reply["choice"] - 1]))

    def answer(self):
        for _ in range(self.draw.randint(1, 6)):
            name, host, event, reply = self.take_a_seat()
            following = host.reply(reply)
            assert following, host.end()
            self.note(name, event, reply)
            self.show(name, host, following)

    def kill(self):
        """At any moment of an answer. Whoever may have finished unawares does not come back."""
        name, host, event, reply = self.take_a_seat()
        host.send(reply)
        time.sleep(self.draw.uniform(0, 0.002))
        host.process.kill()
        host.process.wait()
        if host.read():
            self.note(name, event, reply)
        if event["number"] < 4:
            self.away.add(name)

    def crash(self):
        name, host, event, reply = self.take_a_seat()
        self.check()
        with contextlib.suppress(FileNotFoundError):
            os.unlink(f"{self.path}-journal")  # an unfinished one, from a kill
        if event["number"] >= 4:  # the last answer is followed by a second commit
            self.seats[name] = host, event
            return
        crash_in_commit(host, reply, self.path, self.draw.random())
        self.away.add(name)
        self.draw.choice([self.rename, self.copy_back, self.restore, self.answer])()

    def stop_seats(self):
        """Whatever has happened to the file, each seat answers once more, and may be refused."""
        for name, (host, event) in self.seats.items():
            if host.reply({"choice": 1}):
                self.note(name, event, {"choice": 1})
            host.process.kill()
            host.process.wait()
            if event["number"] < 4:
                self.away.add(name)
        self.seats = {}

    def back_up(self):
        path = self.new_name("backup")
        if self.draw.random() < 0.5:
            self.tailor("exam", "backup", self.path, path)
        else:
            self.check()
            shutil.copy(self.path, path)
        self.backups.append((path, set(self.acknowledged), self.away | set(self.seats)))

    def go_back(self, backup):
        self.acknowledged, self.away = set(backup[1]), set(backup[2])

    def restore(self):
        backup = self.draw.choice(self.backups)
        self.stop_seats()
        self.check(self.tailor.json("exam", "restore", self.path, backup[0])["kept_as"])
        self.go_back(backup)

    def copy_back(self):
        backup = self.draw.choice(self.backups)
        shutil.copyfile(backup[0], self.path)
        self.go_back(backup)
        self.stop_seats()
        self.away &= backup[2]
        self.away -= {answer[0] for answer in self.acknowledged - backup[1]}

    def rename(self):
        old, self.path = self.path, self.new_name("exam")
        os.rename(old, self.path)
        self.stop_seats()

    def edit(self):
        row = self.draw.choice(self.bank)
        row.update(self.draw.choice([{"key": self.draw.randint(1, 4)}, {"b": self.draw.gauss(0, 1)},
                                     {"text": self.new_name("Text ")}]))
        self.tailor("bank", "import", self.path, write_rows("edit.csv", [row]))

    def retire(self):
        stored = [row["id"] for row in self.tailor.csv("bank", "show", self.path)]
        self.tailor("bank", "retire", self.path, self.draw.choice(stored[:20]))

    def redesign(self):
        self.tailor("exam", "design", self.path, "--reset", *self.design())

    def rescore(self):
        drop = ["--drop", self.draw.choice(self.bank)["id"]]
        self.tailor("rescore", self.path,
                    *self.draw.choice([[], drop, ["--parameters"], ["--reworded"], ["--reset"]]))

    def close(self):
        name, host, _, reply = self.take_a_seat()
        self.tailor("exam", "close", self.path, name, *self.draw.choice([[], ["--abandon"]]))
        host.reply(reply)
        host.end()

    def run(self, steps):
        self.back_up()
        actions = [self.sit_down] * 3 + [self.answer] * 8 + [self.kill, self.crash] * 2 + [
            self.back_up, self.back_up, self.restore, self.copy_back, self.rename, self.edit,
            self.edit, self.retire, self.redesign, self.rescore, self.close]
        for _ in range(steps):
            self.draw.choice(actions)()
            if self.draw.random() < 0.2:
                self.check()
        self.stop_seats()
        self.tailor("exam", "close", self.path, "--all")
        self.check()
        assert sql("PRAGMA integrity_check", path=self.path) == [("ok",)]
        self.tailor("verify", self.path)


def administer_at_random(tailor, seed, steps):
    with contextlib.ExitStack() as cleanup:
        Administration(tailor, seed, cleanup).run(steps)
