"""Blueprints and attributes as users give them: files, exam files and reports."""
import csv
import io
import math
from pathlib import Path

import pytest

from itembank.exam.exams import EXAM, Host, always, ids, questions, sit, write_rows

RULES = "id,condition,min,max\nlength,,8,8\nlow,level = 1,3,3\ndeep,level = 2 and dok >= 2,2,\n"
JOINED = ("bank.csv", "--attributes", "items.csv", "--blueprint", "rules.csv")


def described(number):
    return {"id": f"q{number}", "level": number % 3 + 1, "dok": number % 4, "KEY": "AB"[number % 2]}


@pytest.fixture
def files(tailor):
    write_rows("bank.csv", questions())
    write_rows("items.csv", [described(number) for number in range(1, 61)])
    Path("rules.csv").write_text(RULES)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def levels(events):
    return [described(int(name[1:]))["level"] for name in ids(events)]


def test_the_report_shows_what_each_row_attained(tailor, files):
    report = tailor.json("simulate", *JOINED, "--examinees", 200, "--out", "run")
    assert report["blueprint_met"] == 1 and report["mean_length"] == 8
    deep = {f"q{n}" for n in range(1, 61) if n % 3 == 1 and n % 4 >= 2}
    given = sum(int(row["given"]) for row in rows_of(Path("run/items.csv").read_text())
                if row["id"] in deep)
    row = report["blueprint"][2]
    assert (row["id"], row["matches"], row["met"], row["max"]) == ("deep", len(deep), 1, None)
    assert row["mean"] == pytest.approx(given / 200) and row["least"] >= 2
    assert "blueprint_met" not in tailor.json("simulate", "bank.csv", "--examinees", 10)


@pytest.mark.parametrize("rules", [
    'CONSTRAINT_ID,TYPE,WHAT,CONDITION,LB,UB,ONOFF\n"length",Number,Item,,8,8,\n'
    'low,Number,Item,LEVEL == 1,3,3,\ndeep,Count,Item,"LEVEL %in% c(2) & DOK >= 2",2,NA,ON\n'
    'more,Exclude,Item,NO.SUCH == 1,,,OFF',
    "Our blueprint\n\nName;Condition;Exactly;At least;Notes\nlength;;8;;\nlow;level is 1;3;;x\n"
    ";;;;\ndeep;not (level <> 2 or dok < 2);;2;\n"])
def test_other_spellings_give_the_same_tests(tailor, files, rules):
    def figures():
        report = tailor.json("simulate", *JOINED, "--examinees", 50)
        return report["rmse"], [(row["id"], row["mean"]) for row in report["blueprint"]]
    plain = figures()
    Path("rules.csv").write_text(rules)
    assert figures() == plain


@pytest.mark.parametrize("rules, place, cause", [
    ("condition,min\n,5\nlevel = 1 and dock > 2,1\n", "row 3: character 15", "no column 'dock'"),
    ("id,condition,min\nC7,level = = 1,1\n", "row C7: character 9", "where a value should"),
    ("type,condition,min\nnumbr,level = 1,1\n", "rules.csv, row 2", "not 'numbr'"),
    ("condition,min,max\nlevel = 1,3,2\n", "row 2", "above the maximum"),
    ("condition,min,max\nlevel = 1,0.4,\n", "row 2", "whole numbers"),
    ("condition,min,max\nlevel = 1,,\n", "row 2", "a minimum, a maximum or both"),
    ("condition,min,maks\nlevel = 1,1,2\n", "column 'maks'", "head remarks 'note'"),
    ("condition,min,on\nlevel = 1,1,perhaps\n", "column 'on'", "on or off"),
    ("type,condition,max\nsum,key,1\n", "row 2", "holds text such as 'A'"),
    ('type,condition,max\nsum,dok,"1,200"\n', "column 'max'", "thousands or a decimal"),
    ("what,condition,max\npassage,,1\n", "row 2", "the bank has none"),
    ("condition,min,max\n,5,6\n,8,9\n", "row 3", "no length")])
def test_an_error_names_the_row_and_the_cause(tailor, files, rules, place, cause):
    Path("rules.csv").write_text(rules)
    done = tailor("simulate", *JOINED, status=None)
    assert done.returncode in (1, 2) and place in done.stderr and cause in done.stderr


@pytest.mark.parametrize("table, cause", [
    ("level,dok\n1,2\n", "needs a column 'id'"),
    ("id,level\nq1,1\nq1,2\n", "row 3: row 2 has the same id"),
    ("id,level\nQ1,1\n", "no row is of an item"),
    ("id,level,Level\nq1,1,2\n", "has the same name"),
    ("passage,genre\np1,poem\n", "no row is of a passage")])
def test_a_table_that_cannot_be_joined_is_refused(tailor, files, table, cause):
    Path("items.csv").write_text(table)
    assert cause in tailor.error("simulate", *JOINED)


def test_options_may_narrow_the_length_but_not_contradict_it(tailor, files):
    assert "leave --max-items out" in tailor.error("simulate", *JOINED, "--max-items", 6, status=2)
    Path("rules.csv").write_text("condition,min,max\n,52,58\n")
    run = ("simulate", *JOINED, "--examinees", 5)
    assert tailor.json(*run, "--se", 0)["mean_length"] == 58
    assert tailor.json(*run, "--se", 0, "--max-items", 55)["mean_length"] == 55
    assert tailor.json(*run, "--se", 5)["mean_length"] == 52


def test_a_mistyped_value_is_pointed_out(tailor, files):
    Path("rules.csv").write_text("type,condition\nexclude,\"key in (A, Z)\"\n")
    warnings = tailor.json("bank", "check", *JOINED)["warnings"]
    assert any("Row 2" in text and "key 'Z'" in text for text in warnings)


def test_a_conflict_is_named_and_nothing_stores_it(tailor, files):
    Path("rules.csv").write_text(RULES + "spare,dok = 0,,5\nhigh,level = 3,4,\n")
    report = tailor.json("bank", "check", *JOINED)
    assert [row["id"] for row in report["conflict"]] == ["length", "low", "deep", "high"]
    assert report["conflict_is_smallest"]
    assert report["blueprint_feasible"] is False and report["feasible"] is False
    for command in ("simulate",), ("tune",), ("bank", "import", EXAM):
        assert "bank check" in tailor.error(*command, *JOINED, status=2)
    assert not Path(EXAM).exists()


def test_the_designs_own_rules_can_be_part_of_a_conflict(tailor, files):
    Path("rules.csv").write_text('id,type,condition\nboth,include,"id in (q1, q2)"\n')
    report = tailor.json("bank", "check", *JOINED, "--enemies", "q1+q2", "--exclude", "q9")
    assert [row["id"] for row in report["conflict"]] == ["both", "enemies"]


def test_costs_point_to_the_weak_items(tailor):
    slopes = {"weak": 0.5, "fair": 2, "good": 2}
    write_rows("bank.csv", [{"id": f"{grade}{n}", "a": a, "b": 0, "grade": grade}
                            for grade, a in slopes.items() for n in range(10)])
    Path("rules.csv").write_text("id,condition,min\nfair,grade = fair,2\nweak,grade = weak,3\n")
    report = tailor.json("bank", "check", "bank.csv", "--blueprint", "rules.csv", "--max-items", 6,
                         "--max-exposure", 0.25)

    def information(a, theta):
        return a * a / (2 + 2 * math.cosh(a * theta))
    gains = [2 / (1 + information(0.5, theta) / information(2, theta)) - 1
             for theta in (-1.2816, -0.5244, 0, 0.5244, 1.2816)]
    weak, fair = report["blueprint_costs"]
    assert (weak["id"], weak["write"], weak["difficulty"]) == ("weak", "matching", 0)
    assert weak["gain_if_dropped"] == pytest.approx(sum(gains) / 5)
    assert fair["gain_if_dropped"] == pytest.approx(0) and fair["write"] is None
    assert [text for text in report["warnings"] if "Row" in text] == [
        "Row weak needs 3 of its 10 items in every test, so the cap will give way. "
        "It would hold with 12."]


def test_a_design_file_names_or_carries_the_blueprint(tailor, files):
    Path("rules.csv").write_text("condition,min,max\n,6,20\nlevel,2,\n")
    Path("designs").mkdir()
    Path("designs/named.ini").write_text("blueprint = ../rules.csv\n")
    joined = JOINED[:3]
    tailor("tune", *joined, "--design", "designs/named.ini", "--target-rmse", 0.5, "--examinees",
           200, "--save", "tuned.ini")
    Path("rules.csv").unlink()
    report = tailor.json("simulate", *joined, "--design", "tuned.ini", "--examinees", 100)
    assert report["blueprint_met"] == 1 and 6 <= report["mean_length"] < 20
    assert "blueprint" not in tailor.json("simulate", *joined, "--design", "tuned.ini",
                                          "--blueprint", "none", "--examinees", 10)


def test_a_session_keeps_the_blueprint_and_attributes_that_it_began_with(tailor, files):
    tailor("bank", "import", EXAM, *JOINED)
    with Host("ada") as host:
        first = host.read()
    write_rows("items.csv", [{"id": f"q{n}", "level": (n + 1) % 3 + 1} for n in range(1, 61)])
    Path("rules.csv").write_text("condition,exactly\n,4\nlevel = 2,4\n")
    tailor("exam", "design", EXAM, "--attributes", "items.csv", "--blueprint", "rules.csv")
    asked, _ = sit("ada", always(True))
    assert asked[0]["id"] == first["id"] and len(asked) == 8 and levels(asked).count(1) == 3
    assert levels(sit("bo", always(True))[0]) == [1] * 4
    tailor("verify", EXAM)


def test_export_gives_back_what_was_stored_and_edits_merge(tailor, files):
    tailor("bank", "import", EXAM, *JOINED)
    tailor("bank", "export", EXAM, "--out", "whole.csv")
    tailor("bank", "export", EXAM, "--as", "blueprint", "--out", "again.csv")
    again = tailor.json("bank", "import", EXAM, "whole.csv", "--blueprint", "again.csv")
    assert (again["changed"], again["design"]) == (0, "unchanged")
    Path("edit.csv").write_text('id,text,dok,source\nq1,New.,,"a, b = 5%"\n')
    assert tailor.json("bank", "import", EXAM, "edit.csv")["changed"] == 1
    tailor("bank", "export", EXAM, "--out", "edited.csv")
    one, two = rows_of(Path("edited.csv").read_text())[:2]
    names = "level", "dok", "attribute.KEY", "source"
    assert [one[name] for name in names] == ["2", "", "B", "a, b = 5%"]
    assert [two[name] for name in names] == ["3", "2", "A", ""]
    assert tailor.json("bank", "import", EXAM, "edited.csv")["changed"] == 0


def test_passages_have_attributes_and_bounds_of_their_own(tailor, files):
    write_rows("items.csv", [{"ID": f"q{n}", "STID": f"p{n % 6}"} for n in range(1, 61)])
    Path("passages.csv").write_text("passage;genre;words;LB;UB;text\n" + "".join(
        f"p{p};{'poem' if p < 2 else 'news'};{p},5;{2 + p % 2};3;Text {p}.\n" for p in range(6)))
    Path("rules.csv").write_text("type,what,condition,min,max\ncount,item,,8,8\n"
                                 "count,passage,genre,1,2\nsum,passage,words,,6.5\n"
                                 "order,passage,words,,\n")
    tailor("bank", "import", EXAM, "bank.csv", "--attributes", "passages.csv", "items.csv",
           "--blueprint", "rules.csv")
    report = tailor.json("simulate", EXAM, "--examinees", 100)
    words, sizes = report["blueprint"][2], report["blueprint"][4]
    assert report["blueprint_met"] == 1 and 4.5 <= words["least"] <= words["most"] <= 6.5
    assert (sizes["least"], sizes["most"]) == (2, 3)
    Path("move.csv").write_text("id,passage\nq1,p2\n")
    tailor("bank", "import", EXAM, "move.csv")
    moved, kept = rows_of(tailor("bank", "export", EXAM).stdout)[:2]
    assert moved["passage.genre"] != "poem"
    assert (kept["passage.words"], kept["passage_text"]) == ("2.5", "Text 2.")


def test_a_banks_other_columns_are_attributes_but_not_its_standard_errors(tailor):
    Path("bank.csv").write_text("id,a,b,se_a,b_se,set,section,step\nq1,1,0,.1,.2,x,2,3\n")
    assert "may be a parameter" in tailor.error("bank", "export", "bank.csv")
    text = tailor("bank", "export", "bank.csv", "--not-parameters", "step").stdout
    assert text == "id,a,b,set,section,attribute.step\nq1,1,0,x,2,3\n"
    assert tailor("bank", "export", "-", input=text).stdout == text


def science(shared):
    return (shared / "samples/testdesign_itempool_science_1000.csv", "--attributes",
            shared / "samples/testdesign_itemattrib_science_1000.csv")


def test_a_conflict_in_a_real_blueprint_is_found(tailor, shared):
    rules = (shared / "blueprints/constraints_science_1000.csv").read_text()
    Path("rules.csv").write_text(rules.replace("3 & DOK >= 3,2,", "3 & DOK >= 3,5,"))
    report = tailor.json("bank", "check", *science(shared), "--blueprint", "rules.csv")
    assert [row["id"] for row in report["conflict"]] == ["C7", "C23"]


def test_a_real_blueprint_with_passages_runs_alike_from_an_exam_file(tailor, shared):
    folder = shared / "blueprints"
    files = (shared / "samples/testdesign_itempool_reading_303.csv", "--attributes",
             folder / "itemattrib_reading_303.csv", folder / "stimattrib_reading_303.csv",
             "--blueprint", folder / "constraints_reading_303.csv")
    tailor("bank", "import", EXAM, *files)
    direct, stored = (tailor.json("simulate", *bank, "--examinees", 20) for bank in (files, [EXAM]))
    assert direct["blueprint_met"] == 1 and len(direct["blueprint"]) == 17
    assert (direct["rmse"], direct["blueprint"]) == (stored["rmse"], stored["blueprint"])


def small_blueprint(*rows):
    write_rows("bank.csv", questions(30))
    Path("rules.csv").write_text("\n".join(["id,type,condition,min,max", *rows]))
    return "bank.csv", "--blueprint", "rules.csv", "--estimator", "eap"


@pytest.mark.parametrize("command", [("assemble",), ("tune", "--examinees", 100),
                                     ("simulate", "--examinees", 10), ("bank", "check"),
                                     ("bank", "import", EXAM)])
def test_every_command_points_out_a_row_that_matches_nothing(tailor, command):
    design = small_blueprint("length,count,,4,6", "out,exclude,id = q999,,")
    assert any("Row out" in text for text in tailor.json(*command, *design)["warnings"])


def test_a_fixed_length_misses_only_an_se_that_was_asked_for(tailor):
    command = "simulate", *small_blueprint("length,count,,4,4"), "--examinees", 20
    assert not tailor.json(*command).get("warnings")
    assert "before reaching SE 0.3" in tailor.json(*command, "--se", 0.3)["warnings"][0]


@pytest.mark.parametrize("method", ["eligibility", "priced"])
def test_required_items_are_not_blamed_on_the_supply(tailor, method):
    design = small_blueprint("length,count,,4,4", "anchor,include,id = q7,,",
                             'pair,all or none,"id in (q7, q9)",,')
    result = tailor.json("simulate", *design, "--exposure", method, "--max-exposure", 0.25,
                         "--examinees", 1000)
    [warning] = result["warnings"]
    assert "puts q7, q9 in every test" in warning
    assert float(warning.split()[-1].rstrip(".")) < 0.28
    assert "--max-exposure 0.25" in result["design"]


def test_a_row_too_narrow_for_the_cap_is_named(tailor):
    design = small_blueprint("length,count,,4,4", 'few,count,"id in (q1, q2, q3)",2,')
    [warning] = tailor.json("simulate", *design, "--max-exposure", 0.25)["warnings"]
    assert "not held" in warning and "few of the blueprint takes 2 of only 3" in warning


def test_required_items_do_not_put_every_cap_out_of_reach(tailor):
    design = small_blueprint("length,count,,3,5", "anchor,include,id = q7,,")
    rows = tailor.json("tune", *design, "--target-rmse", 0.8, "--examinees", 300, "--caps",
                       0.4)["security"][1:]
    assert rows and all(row["reached"] and row["max_exposure"] < 0.47 for row in rows)
