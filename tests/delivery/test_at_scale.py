"""The full-sized trials."""
import csv
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from delivery.exams import EXAM, answering, ids, questions, sit, store
from delivery.trials import fill_a_room, kill_at_random


def test_500_kills_lose_nothing(tailor):
    kill_at_random(tailor, 500)


def test_200_simultaneous_sessions(tailor):
    fill_a_room(tailor, 200)


@pytest.mark.parametrize("method", ["sympson-hetter", "eligibility"])
def test_2000_sessions_show_the_predicted_exposure(tailor, method):
    """The live examinees are other people, with other seeds, than the simulated ones."""
    sessions, cap, bank = 2000, 0.2, questions(200)
    store(tailor, bank, "--estimator", "eap", "--max-items", 15, "--exposure", method,
          "--max-exposure", cap)
    tailor("simulate", EXAM, "--examinees", 100_000, "--out", "run")
    with open("run/items.csv") as file:
        predicted = {row["id"]: float(row["exposure"]) for row in csv.DictReader(file)}

    def take(row):
        return ids(sit(f"p{row}", answering(f"p{row}", bank), "--seed", 99, "--row", row)[0])

    with ThreadPoolExecutor(4) as pool:
        seen = Counter(item for test in pool.map(take, range(1, sessions + 1)) for item in test)
    errors = [(seen[item] - sessions * rate) / math.sqrt(sessions * rate * (1 - rate))
              for item, rate in predicted.items() if sessions * rate >= 10]
    spread = math.sqrt(sum(error ** 2 for error in errors) / len(errors))
    highest = max(seen.values()) / sessions
    print(f"{method}: {len(errors)} items, RMS z {spread:.2f}, largest |z| "
          f"{max(map(abs, errors)):.2f}, highest exposure {highest:.3f} live and "
          f"{max(predicted.values()):.3f} predicted")
    assert spread < 1.3 and max(map(abs, errors)) < 4
    assert highest < cap + 4 * math.sqrt(cap * (1 - cap) / sessions)
    assert {row["id"]: row["shown"] for row in tailor.json("bank", "show", EXAM)["items"]
            if row["shown"]} == seen
    assert tailor.json("verify", EXAM)["sessions"] == sessions
