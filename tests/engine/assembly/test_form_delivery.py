"""Designs that give fixed forms and panels: simulated, delivered and verified."""
from collections import Counter
from pathlib import Path

import pytest

from engine.selection.blueprint_checker import delivered
from itembank.exam.exams import (EXAM, Host, always, answering, ids, questions, sit, store,
                                 write_answers, write_rows)

PANEL = "--form-items", "q1+q2,q3+q4,q5+q6+q7", "--stages", "1,2", "--routing", 0


def assembled(tailor, *options):
    """Saves forms.ini, and returns each form's items."""
    forms = {}
    for row in tailor.csv("assemble", "bank.csv", "--save", "forms.ini", *options):
        forms.setdefault(row["form"], []).append(row["item"])
    return list(forms.values())


def test_parallel_forms_are_given_whole_and_in_turn(tailor):
    write_rows("bank.csv", questions())
    forms = assembled(tailor, "--max-items", 8, "--forms", 3, "--information", 2, "--at", 0)
    tailor("simulate", "bank.csv", "--design", "forms.ini", "--examinees", 300, "--out", "out",
           "--se", 2, "--max-exposure", 0.2)
    assert Counter(map(tuple, delivered("out"))) == {tuple(form): 100 for form in forms}


def test_a_form_may_pass_the_default_length_but_not_one_that_is_set(tailor):
    write_rows("bank.csv", questions())
    form = "--form-items", "+".join(f"q{n}" for n in range(1, 56))
    assert tailor.json("simulate", "bank.csv", *form, "--examinees", 20)["mean_length"] == 55
    assert "given whole" in tailor.error("simulate", "bank.csv", *form, "--max-items", 9, status=2)


def test_a_blueprint_counts_forms_without_changing_them(tailor):
    write_rows("bank.csv", questions())
    write_rows("rules.csv", [
        {"TYPE": "Number", "WHAT": "Item", "CONDITION": condition, "LB": count, "UB": count}
        for condition, count in (("", 2), ('ID == "q1"', 1))])
    result = tailor.json("simulate", "bank.csv", "--form-items", "q1+q2,q3+q4",
                         "--blueprint", "rules.csv", "--examinees", 100)
    assert result["blueprint_met"] == 0.5


def test_a_saved_design_keeps_its_blueprint_and_tells_of_what_it_drops(tailor):
    write_rows("bank.csv", questions())
    Path("rules.csv").write_text("condition,min,max\n,6,6\nb > 0,,2\n")
    Path("cat.ini").write_text("blueprint = rules.csv\nse = 0.4\nmax-exposure = 0.3\n")
    result = tailor.json("assemble", "bank.csv", "--design", "cat.ini", "--enemies", "q1+q2",
                         "--save", "form.ini")
    assert result["warnings"][0].endswith("no effect: se, max-exposure.")
    Path("rules.csv").unlink()
    command = "simulate", "bank.csv", "--design", "form.ini", "--examinees", 20
    result = tailor.json(*command)
    assert result["blueprint_met"] == 1 and not result.get("warnings")
    [warning] = tailor.json(*command, "--exposure", "priced")["warnings"]
    assert warning.endswith("no effect: exposure.")


@pytest.mark.parametrize("options, broken", [
    (("--enemies", "q2+q7"), "enemies"),
    (("--enemies", "q3+q7"), None),  # they are on different routes
    (("--area-max", "odd=2"), "area-min and area-max"),
    (("--balance", "odd=0.9"), "balance"),
    (("--blueprint", "rules.csv"), "row few")])
def test_a_rule_that_any_route_breaks_is_named(tailor, options, broken):
    write_rows("bank.csv", [{**row, "area": ("odd", "even")[n % 2]}
                            for n, row in enumerate(questions())])
    Path("rules.csv").write_text('id,condition,min,max\nall,,4,5\nfew,"id in (q1, q3, q4)",,2\n')
    result = tailor.json("simulate", "bank.csv", *PANEL, *options, "--examinees", 1)
    named = [text.split(": ")[1].split(".")[0] for text in result.get("warnings", [])]
    assert named == [broken] * bool(broken)


def test_any_id_survives_the_design_file(tailor):
    names = ["a+b", "c,d", "e=f", "100%25", "g #h"]
    write_rows("bank.csv", [{"id": name, "a": 1, "b": 0} for name in names])
    assert assembled(tailor, "--max-items", 5) == [names]
    assert tailor.json("simulate", "bank.csv", "--design", "forms.ini")["unused_items"] == 0


def test_a_panel_routes_by_the_estimate(tailor):
    store(tailor, questions(), *PANEL)
    assert ids(sit("able", always(True))[0]) == ["q1", "q2", "q5", "q6", "q7"]
    assert ids(sit("weak", always(False))[0]) == ["q1", "q2", "q3", "q4"]
    tailor("verify", EXAM)


def test_a_session_resumes_within_its_module(tailor):
    store(tailor, questions(), *PANEL)
    with Host("ann") as host:
        event = host.read()
        for _ in range(3):
            event = host.reply(always(True)(event))
    assert ids(sit("ann", always(False))[0]) == ["q6", "q7"]
    tailor("verify", EXAM)


def test_live_panels_equal_replayed_ones(tailor):
    rows, people = questions(), [f"p{n}" for n in range(6)]
    write_rows("bank.csv", rows)
    assembled(tailor, "--max-items", 9, "--stages", "1,3,3", "--estimator", "eap")
    store(tailor, rows, "--design", "forms.ini")
    live = [ids(sit(name, answering(name, rows))[0]) for name in people]
    tailor("simulate", EXAM, "--responses", write_answers(people, rows), "--out", "out")
    assert delivered("out") == live and len(set(map(tuple, live))) > 1


def test_a_retake_gets_a_form_not_yet_seen(tailor):
    store(tailor, questions(), "--form-items", "q1+q2,q3+q4,q5+q6", "--attempts", 3)
    seen = []
    for attempt in range(3):
        seen += ids(sit("ann", always(True))[0])
        for other in range(2):  # so that ann's turn falls on the same form again
            sit(f"p{attempt}{other}", always(True))
    assert sorted(seen) == [f"q{n}" for n in range(1, 7)]
    tailor("verify", EXAM)


def test_a_retired_item_leaves_its_module(tailor):
    store(tailor, questions(), *PANEL)
    Path("rules.csv").write_text("id,condition,min,max\nlength,,4,5\n")
    assert not tailor.json("exam", "design", EXAM, "--blueprint", "rules.csv").get("warnings")
    assert "row length" in tailor.json("bank", "retire", EXAM, "q2")["warnings"][0]
    assert ids(sit("weak", always(False))[0]) == ["q1", "q3", "q4"]


def test_a_fixed_form_replaces_an_exams_panel(tailor):
    store(tailor, questions(), *PANEL)
    [form] = assembled(tailor, "--max-items", 7)
    tailor("exam", "design", EXAM, "--design", "forms.ini")
    assert ids(sit("ann", always(True))[0]) == form


def test_panels_simulate_alike_on_any_number_of_threads(tailor):
    write_rows("bank.csv", questions())
    assembled(tailor, "--max-items", 9, "--stages", "1,2,3", "--forms", 2, "--effort", 0.01)
    one, three = (tailor.csv("simulate", "bank.csv", "--design", "forms.ini", "--threads", count)
                  for count in (1, 3))
    assert one == three


@pytest.mark.parametrize("options, message", [
    ("--stages 1,3", "need --form-items"),
    ("--form-items q1+q2+q1", "q1 twice"),
    ("--form-items q1+q99", "no item 'q99'"),
    ("--form-items q1,q2 --stages 1,2", "the stages need 3"),
    ("--form-items q1,q2,q3 --stages 1,2", "need --routing"),
    ("--form-items q1,q2,q3 --stages 1,2 --routing 0,1", "1 are needed"),
    ("--form-items q1,q2,q3,q4 --stages 1,3 --routing 1,0", "must rise"),
    ("--form-items q1,q2 --exclude q2", "set 2 has no item"),
])
def test_a_bad_form_is_refused_with_its_cause(tailor, options, message):
    write_rows("bank.csv", questions())
    assert message in tailor.error("simulate", "bank.csv", *options.split(), status=2)


def test_a_form_has_nothing_to_tune(tailor):
    assert "given whole" in tailor.error("tune", "@demo", "--form-items", "N16+N17", status=2)
