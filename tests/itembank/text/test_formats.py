"""SPSS and Stata files are read, and other formats are refused by their names."""
import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from itembank.text.packing import pack
from support.program import ROOT

SEEDS = ROOT / "tests/itembank/seeds/statistical"
BANK = "id,model,a,b1,b2\nq1,2PL,1.2,-1,\nq2,2PL,0.7,0,\nq3,GRM,1.5,-1,1\n"
STATISTICAL = ["answers.sav", "answers.zsav", "answers.dta", "answers-114.dta"]


@pytest.mark.parametrize("name", STATISTICAL)
def test_declared_missing_values_are_missing_and_labelled_ones_are_asked_about(tailor, name):
    """In SPSS, q1 declares 7 missing and q2 90 to 99; Stata has .a there. q3 labels its codes."""
    Path("bank.csv").write_text(BANK)
    Path("clean.csv").write_text('id,q1,q2,q3\nada,1,0,2\n"Lee, Bo",,1,0\ncy,0,,\ndi,,1,1\n')
    message = tailor.error("score", "bank.csv", SEEDS / name)
    assert "row 4, column 'q3'" in message and "8 (Don't know)" in message
    assert "2 values are declared missing" in message
    clean = tailor.csv("score", "bank.csv", "clean.csv")
    for code in ("8", "q3=8", "8 (Don't know)"):
        assert tailor.csv("score", "bank.csv", SEEDS / name, "--missing", code) == clean


def test_a_published_spss_file_scores_as_its_clean_equivalent(tailor, shared):
    Path("bank.csv").write_text("id,a,b\nmcvar1,1.2,-1\nmcother,0.8,1\n")
    rows = [f"{i + 1},{cells}\n" for i, cells in enumerate(["1,", ",0", "0,1"] * 4)]
    Path("clean.csv").write_text("id,mcvar1,mcother\n" + "".join(rows))
    path = shared / "samples" / "resp_spss.sav"
    assert tailor.csv("score", "bank.csv", path, "--ignore", "stringvar") == \
        tailor.csv("score", "bank.csv", "clean.csv")


@pytest.mark.parametrize("name", STATISTICAL)
def test_a_file_cut_short_is_refused(tailor, name):
    Path("bank.csv").write_text(BANK)
    content = (SEEDS / name).read_bytes()
    Path(name).write_bytes(content[:len(content) * 3 // 4])
    assert "file cannot be read" in tailor.error("score", "bank.csv", name)


@pytest.mark.parametrize("name, content, words", [
    ("a.xls", b"\xD0\xCF\x11\xE0\xA1\xB1", "Excel 97 workbook"),
    ("a.doc", b"\xD0\xCF\x11\xE0\xA1\xB1", "Word document"),
    ("a.pdf", b"%PDF-1.7\n", "PDF"),
    ("a.rtf", b"{\\rtf1\\ansi", "Rich Text"),
    ("a.rds", gzip.compress(b"X\n"), "write.csv"),
    ("a.RData", lzma.compress(b"RDX3\n"), "write.csv"),
    ("a.mbz", gzip.compress(b""), "Moodle backup"),
    ("a.csv.gz", gzip.compress(b"id\n"), "gunzip"),
    ("a.bz2", bz2.compress(b"id\n"), "bunzip2"),
    ("a.xz", lzma.compress(b"id\n"), "unxz"),
    ("a.sas7bdat", bytes(12) + b"\xC2\xEA\x81\x60", "SAS data set"),
    ("a.parquet", b"PAR1\x15\x04", "Parquet"),
    ("a.json", b'[\n  {"id": "q1"}]', "JSON"),
    ("a.txt", b"[[1,0],[0,1]]", "JSON"),
    ("a.ods", {"META-INF/manifest.xml": ""}, "OpenDocument spreadsheet"),
    ("a.docx", {"_rels/.rels": "", "word/document.xml": ""}, "Word document"),
    ("a.xlsb", {"_rels/.rels": "", "xl/workbook.bin": ""}, "binary Excel"),
    ("a.numbers", {"Index/Document.iwa": ""}, "Apple Numbers"),
    ("a.zip", {"moodle_backup.xml": ""}, "Moodle backup"),
    ("a.zip", {"answers.csv": "id\n"}, "unpack it"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_other_formats_are_refused_by_name(tailor, name, content, words):
    if isinstance(content, dict):
        pack(name, content)
    else:
        Path(name).write_bytes(content)
    Path("bank.csv").write_text(BANK)
    assert words in tailor.error("bank", "export", name)
    assert words in tailor.error("score", "bank.csv", name, "--encoding", "windows-1252")


def test_text_that_starts_like_another_format_is_read(tailor):
    Path("bank.csv").write_text("PAR1,PAR2,ID,MODEL\n1.5,0.5,q1,2PL\n")
    assert "1.5,0.5" in tailor("bank", "export", "bank.csv").stdout
