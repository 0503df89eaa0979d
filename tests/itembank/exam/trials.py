"""Trials that the quick suite runs small, and the slow suite in full."""
import math
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from itembank.exam.exams import (EXAM, Host, answering, fixed, ids, question, questions, sit, sql,
                                 store)

DESIGN = *fixed(15), "--exposure", "randomesque", "--shuffle-options", "yes", "--pilot-items", 2


def store_with_pilots(tailor):
    bank = questions(80)
    pilots = [question(f"new{n}", "", "") for n in range(5)]
    store(tailor, bank + pilots, "--uncalibrated", "pilot", *DESIGN)
    return bank + [{**pilot, "a": 1, "b": 0} for pilot in pilots]


def answers_stored(name):
    return sql("SELECT count(*) FROM answers JOIN sessions ON sessions.id = session"
               " JOIN examinees ON examinees.id = examinee WHERE name = ? AND code = 'answered'",
               name)[0][0]


def run_until_killed(name, options, answer, delay, expected):
    """Returns how many answers were acknowledged, the result if it came, and whether the kill
    found the process alive."""
    acknowledged = 0
    with Host(name, *options) as host:
        killer = threading.Timer(delay, host.process.kill)
        killer.start()
        event = host.read()
        while event and event["event"] == "item":
            assert event == expected[event["number"] - 1]
            acknowledged = event["number"] - 1
            event = host.reply(answer(event))
        status, errors = host.end()
        killer.cancel()
    assert status in (0, -9), errors
    return (len(expected) if event else acknowledged), event, status == -9


def kill_at_random(tailor, kills):
    """Each examinee is killed again and again, beside a twin who is left in peace."""
    bank = store_with_pilots(tailor)
    moments, person = random.Random(1), 0
    while kills > 0:
        person += 1
        name, options = f"p{person}", ("--seed", 5, "--row", person)
        start = time.monotonic()
        expected, score = sit(f"twin of {name}", answering(name, bank), *options)
        duration = time.monotonic() - start
        floor, result = 0, None
        while not result:
            acknowledged, result, killed = run_until_killed(
                name, options, answering(name, bank), moments.uniform(0, duration), expected)
            kills -= killed
            floor = max(floor, acknowledged)
            duration *= 1.05
            # Reading undoes a broken commit, which mostly should be left for `take` to do.
            if result or moments.random() < 0.3:
                assert answers_stored(name) >= floor
        assert result == score
    assert tailor.json("verify", EXAM)["sessions"] == 2 * person


def fill_a_room(tailor, size):
    """All the sessions are open at once, and then all answer as fast as they can."""
    bank = questions(200)
    store(tailor, bank, *fixed(12), "--exposure", "eligibility", "--max-exposure", 0.3)
    everyone = threading.Barrier(size, timeout=600)

    def take(name):
        with Host(name) as host:
            event = host.read()
            everyone.wait()
            return host.finish(event, answering(name, bank))

    names = [f"p{n}" for n in range(size)]
    with ThreadPoolExecutor(size) as pool:
        taken = dict(zip(names, pool.map(take, names)))
    assert all(len(set(ids(asked))) == 12 for asked, _ in taken.values())
    stored = {row["examinee"]: round(row["theta"], 6) for row in tailor.json("results", EXAM)}
    assert stored == {name: round(result["theta"], 6) for name, (_, result) in taken.items()}
    assert sql("SELECT max(shown) FROM items")[0][0] <= math.ceil(0.3 * size)
    assert tailor.json("verify", EXAM)["sessions"] == size
