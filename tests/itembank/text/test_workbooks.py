"""A workbook gives what its CSV gives, or a refusal that names the sheet or the cell."""
import csv
import datetime
import resource
import struct
import subprocess
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from itembank.text.packing import pack, row, workbook
from support.program import ROOT

BANK = [["id", "a", "b"], ["q1", 1.2, -1], ["q2", 0.7, 0.1], ["q3", 1.5, 1e-3]]
ANSWERS = [["id", "q1", "q2", "q3"], ["ada", 1, 0, 1], ["Lee, Bo", None, 1, None], [17, 0, 0, 1]]
HEADER = row("id", "a", "b", "text")


def book(**sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for cells in rows:
            sheet.append(cells)
    return made


@pytest.fixture
def scores(tailor):
    for name, rows in (("bank.csv", BANK), ("answers.csv", ANSWERS)):
        with open(name, "w", newline="") as out:
            csv.writer(out).writerows(rows)
    return tailor.csv("score", "bank.csv", "answers.csv")


def text_of(tailor):
    [item] = csv.DictReader(tailor("bank", "export", "b.xlsx").stdout.splitlines(True))
    return item["text"]


@pytest.mark.parametrize("change", [
    lambda rows: rows,
    lambda rows: [["Spring quiz"], [], *rows],
    lambda rows: [[], *([None, None, *cells] for cells in rows)],
    lambda rows: [rows[0], [], [], *rows[1:], [None, ""]],
    lambda rows: [[None if cell is None else f" {cell} " for cell in cells] for cells in rows],
    lambda rows: [["#N/A" if cell is None else cell for cell in cells] for cells in rows],
], ids=["plain", "title", "margins", "empty rows", "numbers as text", "not available"])
def test_scores_are_those_of_the_csv(tailor, scores, change):
    book(Items=change(BANK), Unused=[]).save("bank.xlsx")
    book(Answers=change(ANSWERS)).save("answers.xlsx")
    assert tailor.csv("score", "bank.xlsx", "answers.xlsx") == scores


def test_from_a_pipe_and_beside_text_in_another_encoding(tailor, scores):
    book(Answers=ANSWERS).save("answers.xlsx")
    assert tailor.csv("score", "bank.csv", "answers.xlsx", "--encoding", "windows-1252") == scores
    piped = subprocess.run(tailor.command("score", "bank.csv", "-", "--format", "csv"), check=True,
                           input=Path("answers.xlsx").read_bytes(), capture_output=True)
    assert list(csv.DictReader(piped.stdout.decode().splitlines())) == scores


def test_as_libreoffice_writes(tailor):
    """Formulas, shared strings, a merged area, a rounded slope, an empty and a hidden sheet."""
    done = tailor("bank", "export", ROOT / "tests/itembank/seeds/zip/libreoffice.xlsx")
    columns = "id a b area text option1 option2".split()
    assert [[item[name] for name in columns]
            for item in csv.DictReader(done.stdout.splitlines(True))] == [
        ["q1", "1.2", "-1", "number", 'Which is "half", as a share?', "50%", "25%"],
        ["q2", "0.1", "0.3", "number", "Which is half,\nas a fraction?", "1 1/2", "1/2"],
        ["q3", "1", "0.001", "time", "Leap day?", "2024-02-29", "TRUE"]]
    assert "hidden sheets not read: Old" in done.stderr and "from F6" in done.stderr


def test_sheets_are_never_guessed(tailor, scores):
    book(Items=BANK, Answers=ANSWERS).save("both.xlsx")
    message = tailor.error("score", "bank.csv", "both.xlsx")
    assert "several sheets (Items, Answers)" in message and "--sheet" in message
    assert tailor.csv("score", "bank.csv", "both.xlsx", "--sheet", "answers") == scores
    assert tailor.csv("score", "both.xlsx#Items", "both.xlsx#Answers") == scores
    assert "only Items, Answers" in tailor.error("bank", "export", "both.xlsx#Item")
    assert "no workbook" in tailor.error("bank", "export", "bank.csv#Items")
    assert "would overwrite" in tailor.error("bank", "export", "both.xlsx#Items", "--out",
                                             "both.xlsx", status=2)


def test_a_hidden_sheet_is_read_only_by_name(tailor, scores):
    made = book(Cover=[], Items=BANK)
    made["Items"].sheet_state = "hidden"
    made.save("bank.xlsx")
    assert "only hidden sheets" in tailor.error("bank", "export", "bank.xlsx")
    assert tailor.csv("score", "bank.xlsx", "answers.csv", "--sheet", "Items") == scores


@pytest.mark.parametrize("value, code, typed", [
    (0.1 + 0.2, "General", "0.3"), (1234.5678, '"days" #,##0.0', "1234.5678"),
    (2.5, "[Red]0.00E+00", "2.5"), (42, "00000", "00042"), (0.07, "0.0%", "7%"),
    (2 / 3, "# ??/??", "2/3"), (False, "General", "FALSE"),
    (datetime.datetime(2024, 3, 1, 9, 30), "m/d/yy h:mm", "2024-03-01 09:30"),
    (datetime.date(1999, 12, 31), "[$-409]d-mmm", "1999-12-31"),
    (datetime.time(14, 5, 9), "h:mm:ss AM/PM", "14:05:09"), (1.25, "[h]:mm", "30:00"),
])
@pytest.mark.parametrize("from_1904", [False, True])
def test_values_are_as_typed(tailor, value, code, typed, from_1904):
    made = book(Items=[["id", "a", "b", "text"], ["q1", 1, 0, value]])
    if from_1904:
        made.epoch = CALENDAR_MAC_1904
    made["Items"]["D2"].number_format = code
    made.save("b.xlsx")
    assert text_of(tailor) == typed


def run(text, place):
    return f'<r><rPr><vertAlign val="{place}"/></rPr><t>{text}</t></r>'


@pytest.mark.parametrize("string, text", [
    (run(10, "baseline") + run(-2, "superscript") + run(" H", "baseline") + run(2, "subscript"),
     "10⁻² H₂"),
    (run(2, "baseline") + run("n+1", "superscript"), "2^(n+1)"),
    ("<t>東京</t><rPh><t>トウキョウ</t></rPh>", "東京"),
    ("<t>one_x000D_\ntwo &amp; caf_x00E9_</t>", "one\ntwo & café"),
])
def test_strings_keep_their_meaning(tailor, string, text):
    for cell in ('<c t="s"><v>0</v></c>', f'<c t="inlineStr"><is>{string}</is></c>'):
        workbook("b.xlsx", HEADER + row("q1", 1, 0, cell), strings=f"<si>{string}</si>")
        assert text_of(tailor) == text


@pytest.mark.parametrize("value, cause", [
    ("#DIV/0!", "row 4, column 'b': cell C4 holds the error #DIV/0!"),
    ("=1+1", "row 4, column 'b': cell C4 holds a formula that was never worked out"),
    (datetime.date(2024, 5, 1), "row 4, column 'b': '2024-05-01' is not"),
])
def test_a_bad_cell_is_named_by_its_place_on_the_sheet(tailor, value, cause):
    book(Items=[["Two\nlines"], ["id", "a", "b", "text"], ["q1", 1, 0, "Two\nlines"],
                ["q2", 1, value]]).save("b.xlsx")
    assert cause in tailor.error("bank", "export", "b.xlsx")


@pytest.mark.parametrize("value", ["#REF!", "=1+1"])
def test_a_cell_without_a_value_matters_only_where_it_is_used(tailor, value):
    def score(text="Two?", remark="", person="ada", typed=2, total=1):
        book(Items=[["id", "a", "b", "text", "key", "remarks"],
                    ["q1", 1, 0, text, 2, remark]]).save("b.xlsx")
        book(Answers=[["id", "q1", "total"], [person, typed, total]]).save("a.xlsx")
        return "score", "b.xlsx", "a.xlsx", "--answers", "raw"

    assert tailor.csv(*score(remark=value, total=value)) == tailor.csv(*score())
    for used, cell in [("text", "D2"), ("person", "A2"), ("typed", "B2")]:
        assert f"cell {cell} holds" in tailor.error(*score(**{used: value}))
    book(Items=[["id", "a", value], ["q1", 1, 0]]).save("b.xlsx")
    assert "cell C1 holds" in tailor.error("bank", "export", "b.xlsx")


def test_a_named_sheet_may_edit_wording_alone(tailor):
    book(Items=[["id", "a", "b"], ["q1", 1, 0]],
         Words=[["id", "text", "key"], ["q1", "Two?", 2]]).save("b.xlsx")
    tailor("bank", "import", "exam.db", "b.xlsx#Items")
    tailor("bank", "import", "exam.db", "b.xlsx#Words")
    assert "q1,1,0,Two?,2" in tailor("bank", "export", "exam.db").stdout


def understate_sizes(path):
    """Makes the largest member claim to unpack to little, in both of its headers."""
    workbook(path, HEADER + " " * (70 << 20))
    content = Path(path).read_bytes()
    size = content.rindex(b"PK\1\2") + 24
    Path(path).write_bytes(content.replace(content[size:size + 4], struct.pack("<I", 1000)))


def cut_short(path):
    workbook(path, HEADER)
    Path(path).write_bytes(Path(path).read_bytes()[:-100])


LAUGHS = '<!DOCTYPE w [<!ENTITY e0 "ha">' + "".join(
    f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12)) + "]>"
OUTSIDE = '<!DOCTYPE w [<!ENTITY e SYSTEM "secret.txt">]>'
SHARED = '<c t="s"><v>0</v></c>'
HOSTILE = {
    "expands": (lambda p: workbook(p, HEADER + " " * (70 << 20)), "unpacks to more than 64 MiB"),
    "understates its size": (understate_sizes, "unpacks to more than 64 MiB"),
    "nests": (lambda p: workbook(p, "<a>" * 100_000), "nested more deeply"),
    "entities that multiply": (lambda p: workbook(p, row("&e12;"), prolog=LAUGHS), "entity"),
    "outside entity": (lambda p: workbook(p, row("&e;"), prolog=OUTSIDE), "entity"),
    "outside type": (lambda p: workbook(p, HEADER, prolog='<!DOCTYPE w SYSTEM "secret.txt">'),
                     "document type"),
    "attributes": (lambda p: workbook(p, "<row " + " ".join(f'a{i}=""' for i in range(200_000))
                                      + "/>"), "tag is longer"),
    "far cell": (lambda p: workbook(p, HEADER + row('<c r="XFD1048576"><v>1</v></c>')),
                 "stray cell"),
    "off the sheet": (lambda p: workbook(p, row('<c r="A99999999999"><v>1</v></c>')), "outside"),
    "one string many times": (lambda p: workbook(p, row(SHARED) * 50_000,
                                                 strings=f"<si><t>{'x' * 30_000}</t></si>"),
                              "larger than 64 MiB"),
    "merges": (lambda p: workbook(p, row(1) + row('<c r="A1000000"><v>1</v></c>'),
                                  after='<mergeCell ref="A1:A1000000"/>' * 1000),
               "larger than 64 MiB"),
    "absent string": (lambda p: workbook(p, row(SHARED)), "cell A1 refers to a text"),
    "broken XML": (lambda p: workbook(p, HEADER + "<row>"), "not valid XML"),
    "absent part": (lambda p: pack(p, {"_rels/.rels": "<r><x Id='1' Type='/officeDocument' "
                                                      "Target='../../secret.txt'/></r>"}), "lacks"),
    "cut short": (cut_short, "damaged"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_workbooks_are_refused_within_limits(tailor, kind):
    # A sanitizer reserves terabytes of addresses, and is slow.
    sanitized = b"__asan_init" in tailor.path.read_bytes() or b"__tsan" in tailor.path.read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60) if sanitized else (5, 5))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

    Path("secret.txt").write_text("classified")
    write, cause = HOSTILE[kind]
    write("b.xlsx")
    message = tailor.error("bank", "export", "b.xlsx", preexec_fn=limit)
    assert "b.xlsx" in message and cause in message and "classified" not in message
