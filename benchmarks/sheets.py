"""A workbook with one long sheet of names, dates and amounts."""

import zipfile
from pathlib import Path

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STYLES = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="4"/></cellXfs>'
TABS = f'<sheets><sheet name="Orders" xmlns:r="{RELATIONSHIPS}" r:id="a"/></sheets>'


def write_sheet(path: Path, rows: int, columns: int) -> None:
    names = "".join(f"<si><t>Customer {row}</t></si>" for row in range(rows))
    cells = "".join(_row(row, columns) for row in range(rows))
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": _relationship("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _relationship("worksheet", "sheet.xml"),
        "xl/workbook.xml": f"<workbook {MAIN}>{TABS}</workbook>",
        "xl/styles.xml": f"<styleSheet {MAIN}>{STYLES}</styleSheet>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{names}</sst>",
        "xl/sheet.xml": f"<worksheet {MAIN}><sheetData>{cells}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def _row(row: int, columns: int) -> str:
    amounts = "".join(f'<c s="2"><v>{row * column / 7}</v></c>' for column in range(2, columns))
    return f'<row><c t="s"><v>{row}</v></c><c s="1"><v>{40_000 + row % 3000}</v></c>{amounts}</row>'


def _relationship(kind: str, target: str) -> str:
    entry = f'<Relationship Id="a" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
    return f"<Relationships>{entry}</Relationships>"
