"""Workbooks written part by part, for what no ordinary writer produces."""
import zipfile

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def relationships(**targets):
    return "<Relationships>" + "".join(
        f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()) + "</Relationships>"


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def workbook(path, rows, strings="", prolog="", after=""):
    pack(path, {
        "_rels/.rels": relationships(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relationships(worksheet="one.xml",
                                                    sharedStrings="/xl/strings.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATION}"><sheets>'
                           '<sheet name="One" r:id="worksheet"/></sheets></workbook>',
        "xl/strings.xml": f"<sst>{strings}</sst>",
        "xl/one.xml": f"{prolog}<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>"})


def row(*cells):
    """Each cell is a number, a text or, if it starts with "<c", its own XML."""
    return "<row>" + "".join(
        f"<c><v>{cell}</v></c>" if not isinstance(cell, str) else
        cell if cell.startswith("<c") else f'<c t="inlineStr"><is><t>{cell}</t></is></c>'
        for cell in cells) + "</row>"
