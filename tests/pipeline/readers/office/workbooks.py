"""Workbooks, from a sketch of each sheet's cells."""

from html import escape

from pagelift.pipeline.document.packed_table import unpacked
from pagelift.pipeline.limits import Limits
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.office.excel.areas import cell_name
from pagelift.pipeline.readers.registry import open_reader
from pagelift.pipeline.render.markdown import render_markdown

from .packages import XMLNS, relationships, write_package

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
BOLD, MONEY, SHORT_DATE, INVISIBLE, ASIAN_DATE, CENTRED_ACROSS = range(1, 7)
STYLES = """
<numFmts><numFmt numFmtId="164" formatCode="\\$#,##0.00"/><numFmt numFmtId="165" formatCode=";;;"/></numFmts>
<fonts><font><name val="{font}"/></font><font><b/></font></fonts>
<cellXfs><xf/><xf fontId="1"/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="165"/><xf numFmtId="57"/>
<xf><alignment horizontal="centerContinuous"/></xf></cellXfs>
"""


def xml(root, content):
    return f'<{root} xmlns="{MAIN}" {XMLNS}>{content}</{root}>'


def sketched(sketch):
    """Lines are rows, and `|` parts cells. A `*` makes a line bold."""
    rows = ""
    for number, line in enumerate(sketch.split("\n"), 1):
        style = BOLD if line.startswith("*") else 0
        texts = enumerate(line.lstrip("*").split("|"), 1)
        cells = "".join(cell(cell_name(number, column), text, style) for column, text in texts if text)
        rows += f'<row r="{number}">{cells}</row>'
    return f"<sheetData>{rows}</sheetData>"


def cell(name, text, style=0):
    if text.isdigit():
        return f'<c r="{name}" s="{style}"><v>{text}</v></c>'
    return f'<c r="{name}" s="{style}" t="inlineStr"><is><t>{escape(text)}</t></is></c>'


def merges(*areas):
    return "<mergeCells>" + "".join(f'<mergeCell ref="{area}"/>' for area in areas) + "</mergeCells>"


def workbook_parts(sheets, *, settings="", strings="", font="Arial", hidden=(), related=(), parts=None):
    """`sheets` has each one's XML by its name, and `related` the relationships of the first."""
    states = {name: "hidden" if name in hidden else "visible" for name in sheets}
    tabs = "".join(f'<sheet name="{name}" r:id="{name}" state="{states[name]}"/>' for name in sheets)
    return {
        "xl/workbook.xml": xml("workbook", f"{settings}<sheets>{tabs}</sheets>"),
        "xl/_rels/workbook.xml.rels": relationships(*((name, "worksheet", f"{name}.xml") for name in sheets)),
        "xl/styles.xml": xml("styleSheet", STYLES.format(font=font)),
        "xl/sharedStrings.xml": xml("sst", strings),
        f"xl/_rels/{next(iter(sheets))}.xml.rels": relationships(*related),
        **{f"xl/{name}.xml": xml("worksheet", content) for name, content in sheets.items()},
        **(parts or {}),
    }


def write_workbook(folder, parts):
    return write_package(folder / "book.xlsx", "xl/workbook.xml", parts)


def read_page(path, number=1, **limits):
    return open_reader(identify(path, None, Limits(**limits))).read_page(number)


def read_sheet(folder, content, **options):
    return read_page(write_workbook(folder, workbook_parts({"Data": content}, **options)))


def body(page):
    return [unpacked(block) for block in page.blocks[1:]]


def markdown(page):
    return render_markdown(body(page)).strip()


def outline(page):
    """Each block's text. A table is its rows, with `|` between cells and `#` before a header row."""
    return [_rows(block) if block.cells else block.text for block in body(page)]


def _rows(table):
    headers = {cell.row for cell in table.cells if cell.header}
    lines = table.text.replace("\t", "|").split("\n")
    return ["#" * (index in headers) + line for index, line in enumerate(lines)]
