"""Keys and raw answers as people write them are marked rightly, or refused."""
import pytest

from itembank.scoring import ANSWERS, B3, eaps, score_arguments

HEADER = "id,a,b,option1,option2,option3,key\n"
TEXT, POSITIONS = ["--choices", "text"], ["--choices", "positions"]


def raw(cells):
    return "id,q1\n" + "".join(f"p{i},{cell}\n" for i, cell in enumerate(cells.split()))


def marks(tailor, bank, cells, *options):
    """+ for right, - for wrong and 0 for no answer."""
    rows = tailor.csv(*score_arguments(bank, raw(cells), "--answers", "raw", *options))
    thetas = [float(row["theta"] or 0) for row in rows]
    return "".join("+" if theta > 0.01 else "-" if theta < -0.01 else "0" for theta in thetas)


@pytest.mark.parametrize("question, cells, options, expected", [
    ("2,3,1,A", "2 1 2.0", TEXT, "+-+"),
    ("2,3,1,A", "2 1", POSITIONS, "-+"),
    ("2,3,1,A", "A B A", [], "+-+"),
    ("B,A,O,A", "B A O", TEXT, "+--"),
    ("1,2,3,B", "2 3", [], "+-"),
    ("CO,Co,Cb,B", "Co CO cb", [], "+--"),
    ("K,Na,Cl,B", "NA Na . Na NA", [], "0+0+0"),
    ("Hiver,Été,Mai,B", "été", [], "+"),
    ("EU,NA,SA,NA", "NA EU", TEXT, "+-"),
    ("NaN,NULL,NA,C", "C A", [], "+-"),
    ("Rome,Paris,Oslo,paris", "B A", [], "+-"),
    (",,,Na", "Na K .", [], "+-0"),
    (",,,K", "Na NA", [], "-0"),
    (",,,NA", "NA", TEXT, "+"),
    (',,,"1000|1,000"', '1000 "1,000" 1', [], "++-"),
])
def test_marks(tailor, question, cells, options, expected):
    assert marks(tailor, f"{HEADER}q1,1,0,{question}\n", cells, *options) == expected


@pytest.mark.parametrize("question, cells, advice", [
    ("2,3,1,A", "B 2", "--choices positions"),
    ("B,A,O,A", "2 B", "--choices positions"),
    ("3,4,5,A", "1 4", "--choices text"),
    ("EU,NA,SA,B", ". NA", "--choices text"),
    (",,,Na", "K NA", "--missing"),
    ("CO,Co,Cb,B", "A co", "more than one option"),
])
def test_an_ambiguous_cell_is_refused_even_after_a_clear_one(tailor, question, cells, advice):
    arguments = score_arguments(f"{HEADER}q1,1,0,{question}\n", raw(cells), "--answers", "raw")
    message = " ".join(tailor.error(*arguments).split())
    assert "row 3, column 'q1'" in message and advice in message


@pytest.mark.parametrize("header", [
    "id,a,b,opt_a,opt_b,opt_c,key", "id,a,b,answer1,answer2,answer3,answer",
    "id,a,b,Response 1,Response 2,Response 3,key", "Item,Discrimination,Difficulty,A,B,C,Answer"])
def test_usual_headings_of_options(tailor, header):
    assert marks(tailor, f"{header}\nq1,1,0,red,green,blue,B\n", "2 green 1") == "++-"


def test_r_leaves_na_bare_where_there_is_no_option(tailor):
    header = ",".join(f'"{name}"' for name in HEADER.strip().split(","))
    assert marks(tailor, header + '\n"q1",1,0,NA,NA,NA,"7"\n', "7 8") == "+-"


def test_a_two_point_rating_is_declared_by_its_model(tailor):
    assert marks(tailor, "id,model,a,b,option1,option2\nq1,GRM,1,0,No,Yes\n", "Yes No") == "+-"


def test_a_forms_email_column_is_passed_over(tailor):
    assert eaps(tailor, B3, "Email Address,q1\nada,1\n") == eaps(tailor, B3, "q1\n1\n")


def test_repeated_people_are_noted(tailor):
    assert "repeat" not in tailor(*score_arguments(B3, ANSWERS + "p0,1,1,1\n")).stderr
    for last in ("p7", "p8999"):
        notes = tailor(*score_arguments(B3, raw("1 " * 9000) + f"{last},0\n")).stderr
        assert f"1 row repeats an earlier row's id, starting with {last};" in notes
