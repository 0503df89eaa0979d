"""Files that other programs wrote, against a separate reading of each layout."""
import csv
import io
import math
import random
import re

import pytest

from itembank.scoring import binary, brute_eap, eaps, graded, near, partial, saved, score_arguments


def numbers(cells):
    return [float(cell.replace(",", ".")) for cell in cells if cell not in ("", "NA")]


def table(model, first=1, name=0, delimiter=","):
    """A reader of rows whose cells from `first` on are the arguments of the model."""
    def read(text):
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))[1:]
        return {row[name]: model(*numbers(row[first:])) for row in rows}
    return read


def tcals(text):
    return {str(position): binary(*numbers(line.split()[:4]))
            for position, line in enumerate(text.splitlines()[1:], 1)}


def pool(text):
    models = {"3PL": binary, "GR": graded, "GPC": partial}
    return {row[0]: models[row[1]](*numbers(row[2:]))
            for row in list(csv.reader(io.StringIO(text)))[1:]}


def flexmirt(text):
    items = {}
    for kind, label, _, _, model, _, *cells in (line.split() for line in text.splitlines()):
        *rest, a = numbers(cells)
        if kind == "1" and model == "1":
            items[label] = binary(a, -rest[1] / a, 1 / (1 + math.exp(-rest[0])))
        elif kind == "1":
            items[label] = graded(a, *(-intercept / a for intercept in rest))
    return items


def winsteps(text):
    return {line[line.index("Item"):].strip(): binary(1, float(line.split()[1]))
            for line in text.splitlines()[2:]}


BANKS = {
    "bank_spi_neuro_ipip_grm.csv --model grm --answers scored": table(graded, first=3),
    "catR_GPCM.csv": table(partial),
    "catR_GRM.csv": table(graded),
    "catR_MGRM.csv": table(lambda a, b, *offsets: graded(a, *(b - c for c in offsets))),
    "catR_PCM.csv": table(lambda *steps: partial(1, *steps)),
    "catR_RSM.csv": table(lambda place, *steps: partial(1, *(place + step for step in steps))),
    "catR_cat_pav.txt": table(partial, delimiter="\t"),
    "catR_dicho.csv": table(binary),
    "catR_tcals.txt": tcals,
    "flexmirt_2pl-prm.txt": flexmirt,
    "flexmirt_3pl-prm.txt": flexmirt,
    "flexmirt_mixed-prm.txt": flexmirt,
    "mirt_2pl_irtpars.csv": table(binary),
    "mirt_3pl_irtpars.csv": table(binary),
    "mirt_rasch_irtpars.csv": table(binary),
    "mirt_graded_irtpars.csv --model grm": table(graded),
    "mirt_gpcm_irtpars.csv --model gpcm": table(partial),
    "prosetta_anchor_grm.csv": table(graded, first=2, name=1),
    "testdesign_itempool_bayes_320.csv": pool,
    "testdesign_itempool_fatigue_95.csv": pool,
    "testdesign_itempool_reading_303.csv": pool,
    "testdesign_itempool_science_1000.csv": pool,
    "winsteps_lsat_ifile.txt": winsteps,
}


@pytest.fixture
def samples(shared):
    return shared / "samples"


@pytest.mark.parametrize("words", BANKS)
def test_every_category_of_every_item_scores_as_by_brute_force(tailor, samples, words):
    name, *options = words.split()
    items = BANKS[words]((samples / name).read_text())
    cells = [(item, category) for item in items for category in range(len(items[item]))]
    answers = "id,item,resp\n" + "".join(f"p{i},{item},{category}\n"
                                         for i, (item, category) in enumerate(cells))
    expected = [brute_eap([items[item][category]]) for item, category in cells]
    assert eaps(tailor, samples / name, answers, *options) == near(*expected)


LSAT = {f"Item.{number}": 2 for number in range(1, 6)}
SCIENCE = dict.fromkeys(["Comfort", "Work", "Future", "Benefit"], 4)


@pytest.mark.parametrize("one, other, model, categories", [
    ("2pl_irtpars", "2pl_slopeint", "2pl", LSAT),
    ("2pl_irtpars", "2pl_irtpars_csv2", "2pl", LSAT),
    ("2pl_irtpars", "2pl_wholelist", "2pl", LSAT),
    ("3pl_irtpars", "3pl_slopeint", "3pl", LSAT),
    ("rasch_irtpars", "rasch_slopeint", "rasch", LSAT),
    ("graded_irtpars", "graded_slopeint", "grm", SCIENCE),
    ("gpcm_irtpars", "gpcm_slopeint", "gpcm", SCIENCE),
    ("mixed_irtpars", "mixed_slopeint", "grm,Benefit=gpcm", {**SCIENCE, "Comfort": 2, "Work": 3}),
])
def test_one_fit_in_two_layouts_gives_the_same_scores(tailor, samples, one, other, model,
                                                      categories):
    draw = random.Random(1).randrange
    rows = [categories, *([str(draw(count)) for count in categories.values()] for _ in range(60))]
    answers = "".join(",".join(row) + "\n" for row in rows)
    assert (eaps(tailor, samples / f"mirt_{one}.csv", answers, "--model", model) ==
            eaps(tailor, samples / f"mirt_{other}.csv", answers))


@pytest.mark.parametrize("name, cause", [
    ("mirt_graded_irtpars.csv", "--model grm or --model gpcm"),
    ("flexmirt_3pl-irt.txt", "printed report.*-prm.txt"),
    ("testdesign_itemattrib_science_1000.csv", "no item parameters.*--area-column"),
    ("moodle_questions.gift.txt", "Q8.*essay.*matching"),
])
def test_a_refusal_gives_its_cause(tailor, samples, name, cause):
    message = tailor.error(*score_arguments(samples / name, "x\n1\n"))
    assert re.search(cause, message.replace("\n", " "))


def rasch_bank(names):
    return "id,a,b\n" + "".join(f"{name},1,{i / 20}\n" for i, name in enumerate(names))


def test_raw_answers_and_their_key_give_mirts_marks(tailor, shared, samples):
    bank = rasch_bank(f"Item.{number}" for number in range(1, 33))
    raw = samples / "resp_wide_raw_SAT12.csv"
    key = ["--key", samples / "resp_wide_raw_SAT12_key.csv"]
    assert "--missing 8" in tailor.error(*score_arguments(bank, raw, *key))
    assert (eaps(tailor, bank, raw, *key, "--missing", 8) ==
            eaps(tailor, bank, shared / "reference" / "data-sat12.csv"))


def test_ratings_from_one_agree_in_the_wide_and_long_layouts(tailor, samples):
    wide = samples / "resp_wide_bfi500.csv"
    people = list(csv.DictReader(wide.open()))
    bank = "id,a,cb1,cb2,cb3,cb4,cb5\n" + "".join(f"N{i},1.5,-2,-1,0,1,2\n" for i in range(1, 6))
    curves = graded(1.5, -2, -1, 0, 1, 2)
    expected = [brute_eap([curves[int(person[f"N{i}"]) - 1] for i in range(1, 6)
                           if person[f"N{i}"] != "NA"]) for person in people]
    others = ",".join(name for name in people[0] if name[:1] in tuple("ACEO"))
    assert eaps(tailor, bank, wide, "--ignore", others) == near(*expected)
    long = samples / "resp_long_irwlayout_bfi.csv"
    by_id = {person[""]: theta for person, theta in zip(people, expected)}
    ids = dict.fromkeys(row["id"] for row in csv.DictReader(long.open()))
    assert eaps(tailor, bank, long) == near(*(by_id[name] for name in ids))


@pytest.mark.parametrize("bank, name", [("testdesign_itempool_fatigue_95.csv",
                                         "testdesign_resp_fatigue_95.csv"),
                                        ("flexmirt_3pl-prm.txt", "resp_space_g341-19.dat")])
def test_headerless_answers_are_taken_in_the_banks_order(tailor, samples, bank, name):
    items = BANKS[bank]((samples / bank).read_text()).values()
    expected = [brute_eap([item[int(code)] for item, code in zip(items, re.findall(r"\d", line))])
                for line in (samples / name).read_text().strip().splitlines()]
    assert eaps(tailor, samples / bank, samples / name) == near(*expected)


def test_attributes_join_a_pool(tailor, samples):
    tailor("bank", "import", "exam.db", samples / "testdesign_itempool_science_1000.csv",
           samples / "testdesign_itemattrib_science_1000.csv", "--area-column", "STANDARD")
    first = next(csv.DictReader(io.StringIO(tailor("bank", "export", "exam.db").stdout)))
    assert (first["id"], first["a"], first["area"]) == ("SC00001", "0.296120154", "1")


def test_moodles_own_gift_file_joins_parameters(tailor, samples):
    gift = samples / "moodle_questions.gift.txt"
    skip = ["--unsupported", "skip", "--uncalibrated", "pilot"]
    parameters = saved("parameters.csv", "id,a,b\nQ2,1,0\n")
    assert "share a name" in tailor("bank", "import", "exam.db", parameters, gift, *skip).stderr
    rows = csv.DictReader(io.StringIO(tailor("bank", "export", "exam.db").stdout))
    assert {row["id"]: row["key"] for row in rows} == {
        "Q2": "A", "Q5": "3 +- 2|!*", "Shortanswer": "Frog|!Cat|!*", "Q1": "B",
        "2-08 TSL (1)": "A", "2-08 TSL (2)": "A", "colours": "[A,C]"}
