import io
import pickle

import pytest
from PIL import Image

from pagelift.pipeline.document.errors import ErrorCode, ReadError
from pagelift.pipeline.document.packed_table import unpacked
from pagelift.pipeline.document.schema import Block
from pagelift.pipeline.parser import parse
from pagelift.pipeline.readers.office.markup import NAMESPACES

from .packages import relationships
from .workbooks import (
    ASIAN_DATE,
    INVISIBLE,
    MAIN,
    MONEY,
    SHORT_DATE,
    body,
    markdown,
    merges,
    outline,
    read_page,
    read_sheet,
    sketched,
    workbook_parts,
    write_workbook,
    xml,
)

PORTS = sketched("Port|Ships\nOslo|4")


def row(cells):
    return f"<sheetData><row>{cells}</row></sheetData>"


def messages(page):
    return [finding.message for finding in page.findings]


def test_a_workbook_has_a_page_for_each_sheet(tmp_path):
    sheets = {"Ports": PORTS, "Wages": sketched("secret"), "Sums": row("<c><f>1+1</f></c>")}
    document = parse(write_workbook(tmp_path, workbook_parts(sheets, hidden=["Wages"])), mode="text")
    assert (
        document.markdown == "# Ports\n\n| Port | Ships |\n| --- | --- |\n| Oslo | 4 |\n\n# Sums\n\n`=1+1`\n"
    )
    assert [page.label for page in document.pages] == list(sheets)
    assert document.pages[1].warnings == ['the hidden sheet "Wages" was left out']
    assert document.needs_review == [3]


@pytest.mark.parametrize(
    ("cell", "options", "shown"),
    [
        (f'<c s="{MONEY}"><v>2500</v></c>', {}, r"\$2,500.00"),
        (f'<c s="{SHORT_DATE}"><v>45355</v></c>', {}, "2024-03-04"),
        (f'<c s="{SHORT_DATE}"><v>43893</v></c>', {"settings": '<workbookPr date1904="1"/>'}, "2024-03-04"),
        (f'<c s="{SHORT_DATE}" t="d"><v>2024-03-04T10:00:00Z</v></c>', {}, "2024-03-04"),
        (f'<c s="{ASIAN_DATE}"><v>45355</v></c>', {"font": "宋体"}, "2024年3月"),
        (f'<c s="{ASIAN_DATE}"><v>45355</v></c>', {"font": "游ゴシック"}, "R6.3.4"),
        ('<c t="b"><v>0</v></c>', {}, "FALSE"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', {}, r"\#DIV/0!"),
        ('<c t="str"><f>""</f><v></v></c>', {}, ""),
        ("<c><f>1-1</f><v>0</v></c>", {}, "0"),
        ('<c t="str"><v>a_x000D_\nb _x005F_x0041_ _xD83D__xDE00_</v></c>', {}, "a  \nb \\_x0041\\_ 😀"),
        ('<c t="s"><v>0</v></c>', {"strings": "<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>"}, "東京"),
        (
            '<c t="inlineStr"><is><r><t>m</t></r>'
            '<r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></is></c>',
            {},
            "m<sup>2</sup>",
        ),
    ],
)
def test_a_cell_is_as_displayed(tmp_path, cell, options, shown):
    page = read_sheet(tmp_path, row(cell), **options)
    assert (markdown(page), page.findings) == (shown, [])


@pytest.mark.parametrize("value", ["", "<v/>", "<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_a_finding(tmp_path, value):
    page = read_sheet(
        tmp_path, row(f"<c><f>SUM(B1:B9)</f>{value}</c>"), settings='<calcPr fullCalcOnLoad="1"/>'
    )
    [finding] = page.findings
    assert markdown(page) == "`=SUM(B1:B9)`"
    assert (finding.code, finding.severity) == ("formula_uncalculated", "loss")
    assert "in A1," in finding.message


def test_a_zero_among_other_results_is_a_result(tmp_path):
    cells = row("<c><f>1-1</f><v>0</v></c><c><f>1+1</f><v>2</v></c>")
    page = read_sheet(tmp_path, cells, settings='<calcPr fullCalcOnLoad="1"/>')
    assert (outline(page), page.findings) == ([["0|2"]], [])


def test_what_is_hidden_is_named_and_leaves_no_gap(tmp_path):
    sheet = '<cols><col min="2" max="3" hidden="1"/></cols>' + sketched(
        "Name|x|y|Role\nAda|1|2|Pilot\nBo\nCy|3|4|Cook|9"
    )
    sheet = sheet.replace('<row r="3"', '<row r="3" hidden="1"').replace(
        '"E4" s="0"', f'"E4" s="{INVISIBLE}"'
    )
    page = read_sheet(tmp_path, sheet)
    assert outline(page) == [["#Name|Role", "Ada|Pilot", "Cy|Cook"]]
    assert messages(page) == [
        "hidden rows were left out: 3",
        "hidden columns were left out: B to C",
        "cells whose format hides them were left out: E4",
    ]


def test_a_merged_cell_stays_while_any_of_it_shows(tmp_path):
    sheet = sketched("Sea|Port\nNorth|Oslo\n|Hull") + merges("A2:A3")
    page = read_sheet(tmp_path, sheet.replace('<row r="2"', '<row r="2" hidden="1"'))
    assert outline(page) == [["#Sea|Port", "North|Hull"]]


def test_a_wrong_dimension_and_a_far_styled_cell_change_nothing(tmp_path):
    far = '<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>'
    page = read_sheet(tmp_path, '<dimension ref="A1"/>' + PORTS.replace("</sheetData>", far))
    assert outline(page) == [["#Port|Ships", "Oslo|4"]]


def test_cells_and_rows_need_no_references(tmp_path):
    rows = '<row><c><v>1</v></c><c/><c><v>3</v></c></row><row><c r="B2"><v>5</v></c><c><v>6</v></c></row>'
    assert outline(read_sheet(tmp_path, f"<sheetData>{rows}</sheetData>")) == [["1||3", "|5|6"]]


def test_a_strict_workbook_is_read(tmp_path):
    strict = "http://purl.oclc.org/ooxml"
    parts = {
        name: part.replace(MAIN, f"{strict}/spreadsheetml/main").replace(
            NAMESPACES["r"], f"{strict}/officeDocument/relationships"
        )
        for name, part in workbook_parts({"Data": PORTS}).items()
    }
    assert outline(read_page(write_workbook(tmp_path, parts))) == [["#Port|Ships", "Oslo|4"]]


def test_links_and_comments_stay_with_their_cells(tmp_path):
    notes = "".join(
        f'<comment ref="{name}"><text><t>{text}</t></text></comment>'
        for name, text in [("B1", "old"), ("B2", "About"), ("F9", "Check")]
    )
    page = read_sheet(
        tmp_path,
        PORTS + '<hyperlinks><hyperlink ref="A2" r:id="a"/></hyperlinks>',
        related=[
            ("a", "hyperlink", "https://example.org/"),
            ("b", "comments", "n.xml"),
            ("c", "threadedComment", "t.xml"),
        ],
        parts={
            "xl/n.xml": xml("comments", f"<commentList>{notes}</commentList>"),
            "xl/t.xml": xml("t", '<threadedComment ref="B1"><text>Why?</text></threadedComment>'),
        },
    )
    assert markdown(page).split("\n\n") == [
        "| Port | Ships[^1] |\n| --- | --- |\n| [Oslo](https://example.org/) | 4[^2] |",
        "F9: Check",
        "[^1]: Why?",
        "[^2]: About",
    ]


def png():
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_text_boxes_and_pictures_are_placed_by_their_anchors(tmp_path):
    box = "<sp><nvSpPr><cNvPr/></nvSpPr><txBody><a:p><a:r><a:t>Draft</a:t></a:r></a:p></txBody></sp>"
    picture = (
        '<pic><nvPicPr><cNvPr descr="A quay"/></nvPicPr><blipFill><a:blip r:embed="a"/></blipFill></pic>'
    )
    anchors = "".join(
        f"<oneCellAnchor><from><col>0</col><row>{top}</row></from>{shape}</oneCellAnchor>"
        for top, shape in [(9, picture), (0, box)]
    )
    parts = {
        "xl/d.xml": xml("wsDr", anchors),
        "xl/_rels/d.xml.rels": relationships(("a", "image", "quay.png")),
        "xl/quay.png": png(),
    }
    page = read_sheet(
        tmp_path, sketched("\n\nPort|Ships\nOslo|4"), related=[("a", "drawing", "d.xml")], parts=parts
    )
    assert outline(page) == ["Draft", ["#Port|Ships", "Oslo|4"], "A quay"]
    assert list(page.images.values()) == [png()]


@pytest.mark.parametrize("sketch", ["\n".join(["1|2|3"] * 50), "1|2|3|4|5|6|7|8\n" + "1|2\n" * 6])
def test_too_many_cells_are_refused_whether_filled_or_empty(tmp_path, sketch):
    path = write_workbook(tmp_path, workbook_parts({"Data": sketched(sketch)}))
    with pytest.raises(ReadError) as refusal:
        read_page(path, max_cells=40)
    assert refusal.value.code is ErrorCode.TOO_MANY_CELLS


@pytest.mark.parametrize("sheet", ["<sheetData><row>", row('<c r="?1"><v>7</v></c>')])
def test_a_damaged_sheet_is_called_so(tmp_path, sheet):
    with pytest.raises(ReadError) as refusal:
        read_sheet(tmp_path, sheet)
    assert refusal.value.code is ErrorCode.FILE_DAMAGED


def test_a_packed_table_unpacks_to_an_ordinary_block(tmp_path):
    table = unpacked(pickle.loads(pickle.dumps(read_sheet(tmp_path, PORTS).blocks[1])))
    assert Block.model_validate_json(table.model_dump_json()) == table


def test_a_missing_string_costs_only_its_cell(tmp_path):
    page = read_sheet(tmp_path, row('<c t="s"><v>7</v></c><c><v>5</v></c>'))
    assert outline(page) == ["5"]
    assert [finding.code for finding in page.findings] == ["page_damaged"]


def anchored(shape, top, left=0):
    return f"<oneCellAnchor><from><col>{left}</col><row>{top}</row></from>{shape}</oneCellAnchor>"


PICTURE = '<pic><nvPicPr><cNvPr name="ID_1"/></nvPicPr><blipFill><a:blip r:embed="a"/></blipFill></pic>'


def pictured_cells(page):
    [table] = body(page)
    return [(cell.row, cell.column, cell.spans) for cell in table.cells if cell.pictures]


def test_a_column_of_pictures_goes_into_its_rows(tmp_path):
    parts = {
        "xl/d.xml": xml("wsDr", anchored(PICTURE, 1, 1) + anchored(PICTURE, 2, 1)),
        "xl/_rels/d.xml.rels": relationships(("a", "image", "lamp.png")),
        "xl/lamp.png": png(),
    }
    sheet = sketched("Item|Photo|Price\nLamp||4\nBulb||1")
    page = read_sheet(tmp_path, sheet, related=[("a", "drawing", "d.xml")], parts=parts)
    assert pictured_cells(page) == [(1, 1, []), (2, 1, [])]


def test_excel_and_wps_place_pictures_in_cells(tmp_path):
    parts = {
        "sheetMetadata": '<futureMetadata name="XLRICHVALUE"><bk><rvb i="0"/></bk></futureMetadata>'
        '<valueMetadata><bk><rc t="1" v="0"/></bk></valueMetadata>',
        "rdRichValue": '<rv s="0"><v>0</v></rv>',
        "rdRichValueStructure": '<s><k n="_rvRel:LocalImageIdentifier"/></s>',
        "richValueRel": '<rel r:id="a"/>',
        "cellImage": f"<cellImage>{PICTURE}</cellImage>",
    }
    files = {f"xl/{kind}.xml": xml("root", content) for kind, content in parts.items()}
    files |= {f"xl/_rels/{kind}.xml.rels": relationships(("a", "image", "lamp.png")) for kind in parts}
    files["xl/_rels/workbook.xml.rels"] = relationships(
        *((kind, kind, f"{kind}.xml") for kind in [*parts, "Data"])
    )
    cells = row('<c t="e" vm="1"><v>#VALUE!</v></c><c t="str"><v>=DISPIMG("ID_1",1)</v></c>')
    page = read_sheet(tmp_path, cells, parts={**files, "xl/lamp.png": png()})
    assert pictured_cells(page) == [(0, 0, []), (0, 1, [])]


def test_a_tick_box_shows_its_state(tmp_path):
    properties = '<nvSpPr><cNvPr id="7" hidden="1"><a14:compatExt/></cNvPr></nvSpPr>'
    parts = {
        "xl/d.xml": xml("wsDr", anchored(f"<sp>{properties}<a:p><a:r><a:t>Paid</a:t></a:r></a:p></sp>", 0)),
        "xl/c.xml": '<formControlPr objectType="CheckBox" checked="Checked"/>',
    }
    related = [("a", "drawing", "d.xml"), ("b", "ctrlProp", "c.xml")]
    page = read_sheet(
        tmp_path, '<controls><control shapeId="7" r:id="b"/></controls>', related=related, parts=parts
    )
    assert (outline(page), page.findings) == (["☑ Paid"], [])


def test_a_chart_sheet_is_a_table_of_its_data(tmp_path):
    names = '<c:cat><c:strLit><c:pt idx="0"><c:v>Oslo</c:v></c:pt></c:strLit></c:cat>'
    values = '<c:val><c:numLit><c:pt idx="0"><c:v>4</c:v></c:pt></c:numLit></c:val>'
    plot = f"<c:barChart><c:ser><c:tx><c:v>Ships</c:v></c:tx>{names}{values}</c:ser></c:barChart>"
    frame = '<graphicFrame><nvGraphicFramePr><cNvPr/></nvGraphicFramePr><c:chart r:id="a"/></graphicFrame>'
    parts = {
        "xl/Data.xml": xml("chartsheet", '<drawing r:id="a"/>'),
        "xl/d.xml": xml("wsDr", f"<absoluteAnchor>{frame}</absoluteAnchor>"),
        "xl/_rels/d.xml.rels": relationships(("a", "chart", "chart.xml")),
        "xl/chart.xml": xml("c:chartSpace", f"<c:chart><c:plotArea>{plot}</c:plotArea></c:chart>"),
    }
    page = read_sheet(tmp_path, "", related=[("a", "drawing", "d.xml")], parts=parts)
    assert outline(page) == [["#|Ships", "Oslo|4"]]


def test_merges_that_overlap_still_give_a_whole_grid(tmp_path):
    [table] = body(read_sheet(tmp_path, sketched("1|2|3\n4||6\n7|8|9") + merges("A2:B2", "B1:B2")))
    assert sum(cell.row_span * cell.column_span for cell in table.cells) == 9


def test_a_picture_that_is_not_in_the_file_is_a_finding(tmp_path):
    parts = {"xl/d.xml": xml("wsDr", anchored(PICTURE, 0))}
    page = read_sheet(tmp_path, "", related=[("a", "drawing", "d.xml")], parts=parts)
    assert [finding.code for finding in page.findings] == ["object_unread"]
