"""The full-sized trials."""
import csv
import math
import shutil
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from itembank.exam.administration import administer_at_random
from itembank.exam.exams import (EXAM, Host, always, answering, fixed, ids, questions, sit, store,
                                 write_answers)
from itembank.exam.rooms import able_people, highest_count, replayed, sit_together
from itembank.exam.trials import fill_a_room, kill_at_random
from support.program import PROGRAM, environment


def test_500_kills_lose_nothing(tailor):
    kill_at_random(tailor, 500)


@pytest.mark.parametrize("seed", range(100, 120))
def test_long_random_administration_loses_nothing(tailor, seed):
    administer_at_random(tailor, seed, 120)


def test_200_simultaneous_sessions(tailor):
    fill_a_room(tailor, 200)


def simulate(tailor, table, *options):
    tailor("simulate", EXAM, *options, "--out", "run")
    with open(f"run/{table}.csv") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("method", ["sympson-hetter", "eligibility", "priced"])
def test_2000_sessions_show_the_predicted_exposure(tailor, method):
    """Eligibility feeds back on itself, so its sampling error is not binomial. The error is taken
    from simulated cohorts of the same size, who are other people with other seeds."""
    cap, bank, people = 0.2, questions(200), [f"p{n}" for n in range(2000)]
    store(tailor, bank, "--estimator", "eap", "--max-items", 15, "--exposure", method,
          "--max-exposure", cap)
    cohorts = np.array([[float(row["exposure"]) for row in
                         simulate(tailor, "items", "--examinees", len(people), "--seed", seed)]
                        for seed in range(1, 61)])
    tests = [ids(sit(name, answering(name, bank), "--seed", 99)[0]) for name in people]
    seen = Counter(item for test in tests for item in test)
    live = np.array([seen[item] for item in ids(bank)]) / len(people)

    predicted = cohorts.mean(axis=0)
    used = predicted * len(people) >= 10
    errors = (live - predicted)[used] / cohorts.std(axis=0, ddof=1)[used]
    spread = np.sqrt(np.mean(errors ** 2))
    print(f"{method}: {used.sum()} items, RMS z {spread:.2f}, largest |z| {abs(errors).max():.2f}, "
          f"highest exposure {live.max():.3f} live and {cohorts.max(axis=1).mean():.3f} simulated")
    assert spread < 1.4 and abs(errors).max() < 4.5
    assert live.max() < cap + 4 * np.sqrt(cap * (1 - cap) / len(people))

    answers = write_answers(people, bank)
    replayed = simulate(tailor, "examinees", "--responses", answers, "--seed", 99)
    assert [row["items"].split() for row in replayed] == tests
    assert {row["id"]: row["shown"] for row in tailor.json("bank", "show", EXAM)["items"]
            if row["shown"]} == seen
    assert tailor.json("verify", EXAM)["sessions"] == len(people)


@pytest.mark.parametrize("method", ["eligibility", "progressive"])
def test_400_able_people_who_start_together_stay_under_the_cap(tailor, method):
    bank = questions(300)
    store(tailor, bank, *fixed(10), "--exposure", method, "--max-exposure", 0.2)
    people = able_people(bank, 400)
    tests = sit_together(people, "--seed", 7)
    assert highest_count(tests) <= 0.2 * 400
    assert replayed(tailor, people, "--seed", 7, "--room", 400) == tests
    assert tailor.json("verify", EXAM)["sessions"] == 400

    # Other people, drawn by the simulator, give every item the same rate within sampling error.
    tailor("simulate", EXAM, "--distribution", "normal:1.5,0.5", "--room", 400, "--examinees", 400,
           "--out", "drawn")
    live = Counter(item for test in tests for item in test)
    with open("drawn/items.csv") as file:
        for row in csv.DictReader(file):
            both = live[row["id"]] + int(row["given"])
            assert abs(live[row["id"]] - int(row["given"])) <= 4 * math.sqrt(both)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_a_seat_outwaits_a_long_write_of_tailors_own(tailor):
    store(tailor, questions(), *fixed(3))
    sit("gone", always(True))
    slow_commit = ["strace", "-o/dev/null", "-einject=/^unlink:delay_enter=12000000:when=1"]
    with Host("ada") as host:
        first = host.read()
        with subprocess.Popen([*slow_commit, PROGRAM, "exam", "forget", EXAM, "gone"],
                              env=environment({"ASAN_OPTIONS": "detect_leaks=0"})) as forget:
            while forget.poll() is None and not Path(f"{EXAM}-journal").exists():
                time.sleep(0.01)
            host.send(always(True)(first))
            assert forget.poll() is None
        assert forget.returncode == 0
        assert len(host.finish(host.read(), always(True))[0]) == 2
    tailor("verify", EXAM)
