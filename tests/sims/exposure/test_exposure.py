import re
from collections import Counter
from pathlib import Path

import pytest

from sims.banks import generate, rows

SHARES = "Audio1=10,Audio2=20,Written1=20,Written2=20,Written3=30"


@pytest.mark.parametrize("method", ["sympson-hetter", "eligibility", "progressive", "priced"])
def test_the_cap_holds_on_a_large_bank(tailor, method):
    options = [generate(tailor, "--items", 1000), "--exposure", method,
               "--max-exposure", 0.15, "--examinees", 30000]
    result = tailor.json("simulate", *options, "--threads", 1)
    assert 0.14 < result["max_exposure"] <= 0.16
    assert result == tailor.json("simulate", *options, "--threads", 2)


@pytest.mark.parametrize("method", ["sympson-hetter", "eligibility", "priced"])
def test_bands_hold_the_cap_among_people_of_like_ability(tailor, method):
    options = [generate(tailor, "--items", 500, "--model", "2pl"), "--estimator", "eap", "--se", 0,
               "--max-items", 12, "--exposure", method, "--examinees", 30000]

    def worst(*extra):
        bands = tailor.json("simulate", *options, *extra)["conditional"]
        return max(band["max_exposure"] for band in bands if abs(band["theta"]) <= 1.5)

    assert worst() > 0.8 and worst("--exposure-bands", "-1.2,-0.4,0.4,1.2") < 0.33


@pytest.mark.parametrize("method", ["randomesque", "stratified", "progressive", "sympson-hetter",
                                    "eligibility", "priced"])
def test_every_method_covers_the_first_item(tailor, method):
    tailor("simulate", generate(tailor, "--model", "2pl"), "--exposure", method, "--se", 0.5,
           "--examinees", 2000, "--out", "run")
    firsts = Counter(row["items"].split()[0] for row in rows("run/examinees.csv"))
    assert max(firsts.values()) < 0.29 * 2000


def test_a_methods_own_option_chooses_it_and_an_idle_one_is_pointed_out(tailor):
    assert tailor.json("simulate", "@demo", "--randomesque", 10)["max_exposure"] < 0.6
    result = tailor.json("simulate", "@demo", "--exposure", "randomesque", "--max-exposure", 0.2)
    assert "max-exposure has no effect" in result["warnings"][0]


def test_live_counts_adapt_to_people_unlike_the_prior(tailor):
    options = [generate(tailor, "--model", "2pl"), "--distribution", "normal:1,0.7", "--se", 0.4,
               "--examinees", 20000, "--exposure"]
    assert tailor.json("simulate", *options, "sympson-hetter")["max_exposure"] > 0.4
    assert tailor.json("simulate", *options, "eligibility")["max_exposure"] < 0.265
    assert tailor.json("simulate", *options, "priced")["max_exposure"] < 0.265
    assert tailor.json("simulate", *options[:-1], "--max-exposure", 0.25)["max_exposure"] < 0.265


@pytest.mark.parametrize("method", ["eligibility", "priced"])
def test_passages_are_capped_as_a_whole(tailor, method):
    lines = Path(generate(tailor, "--items", 300, "--model", "2pl")).read_text().splitlines()
    Path("bank.csv").write_text("\n".join(
        f"{line},{'passage' if number == 0 else f'p{(number - 1) // 3}'}"
        for number, line in enumerate(line for line in lines if line[0] != "#")))
    result = tailor.json("simulate", "bank.csv", "--se", 0, "--max-items", 15,
                         "--exposure", method, "--max-exposure", 0.2, "--examinees", 20000)
    assert 0.18 < result["max_exposure"] < 0.215 and result["mean_length"] == 15


@pytest.mark.parametrize("cap, longest", [(0.15, 27.2), (0.1, 31.2)])
def test_prices_shorten_the_test_at_the_same_cap(tailor, shared, cap, longest):
    result = tailor.json("simulate", shared / "workloads" / "bank-3pl-1000.csv", "--estimator",
                         "eap", "--exposure", "priced", "--max-exposure", cap, "--examinees", 20000)
    assert result["mean_length"] <= longest and result["max_exposure"] <= cap + 0.01
    assert result["rmse"] < 0.303


def test_prices_and_gates_are_never_taken_for_each_other(tailor):
    options = ["simulate", generate(tailor, "--items", 200, "--model", "2pl"), "--se", 0.45]
    gated = tailor.json(*options, "--exposure", "sympson-hetter", "--out", "gated")
    priced = tailor.json(*options, "--exposure", "priced", "--out", "priced")
    assert priced["mean_length"] < gated["mean_length"]
    for folder, method, fresh in ("gated", "priced", priced), ("priced", "sympson-hetter", gated):
        found = tailor.json(*options, "--design", f"{folder}/simulated.ini", "--exposure", method)
        assert found["mean_length"] == fresh["mean_length"]


def test_prices_hold_the_cap_with_several_traits(tailor):
    result = tailor.json("simulate", generate(tailor, "--items", 40, "--dimensions", 2, "--model",
                                              "2pl"), "--estimator", "map", "--se", 0,
                         "--max-items", 4, "--exposure", "priced", "--examinees", 5000)
    assert 0.23 < result["max_exposure"] < 0.26


def test_prices_hold_the_cap_within_a_blueprint(tailor, shared):
    samples = shared / "samples"
    result = tailor.json(
        "simulate", samples / "testdesign_itempool_science_1000.csv",
        "--attributes", samples / "testdesign_itemattrib_science_1000.csv",
        "--blueprint", shared / "blueprints" / "constraints_science_1000.csv", "--estimator", "eap",
        "--exposure", "priced", "--max-exposure", 0.25, "--examinees", 3000, "--out", "run")
    exposures = sorted(float(row["exposure"]) for row in rows("run/items.csv"))
    # The blueprint leaves no choice about three items.
    assert result["blueprint_met"] == 1 and exposures[-3] == 1 and exposures[-4] < 0.26


def test_prices_refuse_a_cap_that_the_bank_cannot_hold(tailor):
    options = ["simulate", generate(tailor, "--items", 30, "--model", "2pl"), "--se", 0.6,
               "--max-items", 10, "--exposure", "priced", "--max-exposure"]
    lowest = float(re.search(r"length is (0\.\d+)", tailor.error(*options, 0.17, status=2))[1])
    assert tailor.json(*options, lowest)["max_exposure"] < lowest + 0.012


def test_an_impossible_cap_is_refused_with_the_lowest_possible(tailor):
    options = ["simulate", generate(tailor, "--items", 150, "--model", "2pl"), "--se", 0.45,
               "--examinees", 20000, "--exposure", "sympson-hetter", "--max-exposure"]
    assert "a cap of 0.0334 or more" in tailor.error(*options, 0.02, status=2)
    lowest = float(re.search(r"length is (0\.\d+)", tailor.error(*options, 0.06, status=2))[1])
    assert tailor.json(*options, lowest)["max_exposure"] < lowest + 0.012
    assert "impossible" in tailor.error(*options, 0.85 * lowest, status=2)


def test_gates_are_kept_with_the_design_and_derived_again_when_stale(tailor):
    bank = generate(tailor, "--items", 200, "--model", "2pl")
    first = tailor.json("simulate", bank, "--exposure", "sympson-hetter", "--max-exposure", 0.3,
                        "--se", 0.4, "--out", "run")
    text = Path("run/simulated.ini").read_text()
    assert tailor.json("simulate", bank, "--design", "run/simulated.ini") == first
    # Gates that are current are used as they stand.
    Path("open.ini").write_text(re.sub(r"(gates = for=\w+).*", r"\1", text))
    assert tailor.json("simulate", bank, "--design", "open.ini")["max_exposure"] == 1
    changed = tailor.json("simulate", bank, "--design", "open.ini", "--se", 0.45)
    assert changed["max_exposure"] < 0.32


@pytest.mark.parametrize("length", [[], ["--se", 0, "--max-items", 30]])
def test_colliding_rules_run_to_the_end_and_are_reported(tailor, shared, length):
    result = tailor.json("simulate", shared / "samples" / "catR_tcals.txt", "--balance", SHARES,
                         "--max-exposure", 0.3, "--examinees", 3000, *length)
    relaxed = {row["rule"]: row["items"] for row in result["relaxed"]}
    assert relaxed["content_share"] > 0 and relaxed["max_exposure"] > 0
    assert {row["reason"] for row in result["stop_reasons"]} <= {"se", "max_items"}
    assert any("cap of 0.3 was not held" in warning for warning in result["warnings"])


def test_bank_check_foresees_both_pitfalls(tailor, shared):
    bank = shared / "samples" / "catR_tcals.txt"
    result = tailor.json("bank", "check", bank, "--estimator", "eap")
    assert (result["bank_from"], result["bank_to"]) == pytest.approx((-2.40, 1.04), abs=0.005)
    assert result["bank_share_outside"] == pytest.approx(0.157, abs=0.002)
    assert sum(b > 1 for b in result["new_difficulties"]) >= 7
    assert "from -2.40 to 1.04" in tailor("bank", "check", bank).stdout
    result = tailor.json("bank", "check", bank, "--max-items", 30, "--balance", "Written3=0.3",
                         "--max-exposure", 0.3)
    assert not result["feasible"] and "22 items supply 6.6 of the 9.0" in result["warnings"][0]


def test_bank_check_on_a_bank_worked_by_hand(tailor):
    # 100 Rasch items at 0 give 100 P Q, which is 1 / 0.3^2 at +-1.925.
    Path("bank.csv").write_text("id,a,b\n" + "".join(f"q{i},1,0\n" for i in range(100)))
    result = tailor.json("bank", "check", "bank.csv")
    assert (result["bank_from"], result["bank_to"]) == pytest.approx((-1.925, 1.925), abs=0.002)
    assert result["test_to"] == pytest.approx(0.693, abs=0.002) and result["feasible"]
    assert next(row for row in result["curve"] if row["theta"] == 0)["items_needed"] == 45
    assert sum(b > 0 for b in result["new_difficulties"]) == 5
    assert not tailor.json("bank", "check", "bank.csv", "--max-exposure", 0.01)["feasible"]


ABLE_ROOM = ["--se", 0, "--max-items", 10, "--max-exposure", 0.2, "--distribution",
             "normal:1.5,0.5"]


@pytest.mark.parametrize("method", ["sympson-hetter", "eligibility", "progressive", "priced"])
def test_the_cap_holds_in_rooms_on_any_number_of_threads(tailor, method):
    options = ["simulate", generate(tailor, "--items", 300, "--model", "2pl"), *ABLE_ROOM,
               "--exposure", method, "--room", 400, "--examinees", 1000]
    result = tailor.json(*options, "--threads", 1, "--out", "run")
    assert 0.19 < result["max_exposure"] <= 0.2
    assert result == tailor.json(*options, "--threads", 2)
    tests = [row["items"].split() for row in rows("run/examinees.csv")]
    for room in tests[:400], tests[400:800], tests[800:]:
        assert max(Counter(item for test in room for item in test).values()) <= 0.2 * len(room)
    traced = tailor.json(*options, "--examinee", 500)["steps"]
    assert [step["item"] for step in traced] == tests[499]


def test_a_room_changes_nothing_without_a_cap(tailor):
    options = ["simulate", "@demo", "--exposure", "randomesque", "--examinees", 500]
    assert tailor.json(*options, "--room", 50) == {**tailor.json(*options), "room": 50}


def test_bands_hold_the_cap_within_a_room(tailor):
    options = [generate(tailor, "--items", 500, "--model", "2pl"), "--estimator", "eap", "--se", 0,
               "--max-items", 12, "--exposure", "progressive", "--examinees", 3000]

    def worst(*extra):
        bands = tailor.json("simulate", *options, *extra)["conditional"]
        return max(band["max_exposure"] for band in bands if abs(band["theta"]) <= 1.5)

    # The report's bands are of true ability, so even one at a time they pass the cap a little.
    bands = "--exposure-bands", "-1.2,-0.4,0.4,1.2"
    assert worst("--room", 3000) > 0.8 and worst(*bands, "--room", 3000) < worst(*bands) + 0.07


def reading_pool():
    """Forty passages of eight items, in two areas."""
    Path("reading.csv").write_text("id,a,b,area,passage\n" + "".join(
        f"q{n},{0.8 + n % 7 / 5},{n * 37 % 41 / 10 - 2},{'XY'[n // 8 % 2]},p{n // 8}\n"
        for n in range(320)))
    return "reading.csv", "--se", 0, "--max-items", 30, "--examinees", 200


def test_a_room_counts_a_passage_whichever_item_opens_it(tailor):
    result = tailor.json("simulate", *reading_pool(), "--passage-items", 5, "--exposure",
                         "progressive", "--max-exposure", 0.2, "--room", 200, "--out", "run")
    seen = Counter(passage for row in rows("run/examinees.csv")
                   for passage in {int(item[1:]) // 8 for item in row["items"].split()})
    assert max(seen.values()) == 40 and result["mean_length"] == 30


def test_the_report_says_what_finished_tests_lack(tailor):
    def lacking(*rules):
        result = tailor.json("simulate", *reading_pool(), *rules)
        return {row["rule"]: row["items"] / 200 for row in result["relaxed"] if row["items"]}

    assert lacking("--passage-items", 6, "--area-min", "X=15,Y=15", "--area-max", "X=15,Y=15") == {
        "whole_passage": 6}
    assert lacking("--passage-items", 5, "--balance", "X=1,Y=1") == {}
    assert lacking("--passage-items", 6, "--balance", "X=1,Y=1") == {"content_share": 3}
    assert lacking() == {"whole_passage": 2}


def test_an_overfull_room_spreads_what_it_must_repeat(tailor):
    result = tailor.json("simulate", generate(tailor, "--items", 50, "--model", "2pl"), "--se", 0.2,
                         "--max-items", 20, "--exposure", "progressive", "--max-exposure", 0.2,
                         "--room", 300, "--examinees", 300)
    assert result["mean_length"] == 20 and result["max_exposure"] < 0.5
    assert any("was not held" in warning for warning in result["warnings"])
