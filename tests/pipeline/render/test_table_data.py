import csv
import io
import sys
import zipfile

import pytest
from lxml import etree

from pagelift.pipeline import Cell, Document, Kind, Span, Style
from pagelift.pipeline.render.amounts import Notation
from tests.fixtures import block, pages


def cell(row, column, text, **fields):
    return Cell(row=row, column=column, spans=[Span(text=text)], **fields)


def document_of(cells, caption="Table 1: Sales"):
    blocks = [block(caption, Kind.CAPTION), block(kind=Kind.TABLE, spans=[], cells=cells)]
    return Document(file_name="a.pdf", sha256="", pages=pages(1), blocks=blocks)


def column_of(*texts):
    return document_of([cell(row, 0, text) for row, text in enumerate(texts)])


SALES = document_of(
    [
        cell(0, 0, "Region", row_span=2, header=True),
        cell(0, 1, "Sales", column_span=2, header=True),
        cell(1, 1, "2023", header=True),
        cell(1, 2, "2024", header=True),
        cell(2, 0, "007", header=True),
        cell(2, 1, "1,200.50"),
        cell(2, 2, "−3"),
    ]
)


def parts(document):
    archive = zipfile.ZipFile(io.BytesIO(document.to_bytes("xlsx")))
    return {name: etree.fromstring(archive.read(name)) for name in archive.namelist()}


def sheet_values(workbook, number=1):
    strings = ["".join(each.itertext()) for each in workbook["xl/sharedStrings.xml"]]
    cells = [each for each in workbook[f"xl/worksheets/sheet{number}.xml"].iter("{*}c") if len(each)]
    return [strings[int(each[0].text)] if each.get("t") == "s" else float(each[0].text) for each in cells]


def test_a_table_has_its_caption_pages_and_rows():
    (table,) = SALES.tables
    assert (table.number, table.caption, table.pages, table.header_rows) == (1, "Table 1: Sales", [1], 2)
    assert table.cells[0].text == "Region"
    assert list(csv.reader(io.StringIO(table.to_csv()))) == [
        ["Region", "Sales", "Sales"],
        ["Region", "2023", "2024"],
        ["007", "1,200.50", "-3"],
    ]


def test_header_rows_become_the_columns_of_a_frame(monkeypatch):
    (table,) = SALES.tables
    assert table.to_pandas()["Sales", "2023"].tolist() == ["1,200.50"]
    assert table.to_pandas(numbers=True).iloc[0].tolist() == ["007", 1200.5, -3]
    assert column_of("a", "b").tables[0].to_pandas()[0].tolist() == ["a", "b"]
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        table.to_pandas()


def test_a_table_without_a_grid_keeps_its_words():
    document = Document(file_name="a", sha256="", pages=pages(1), blocks=[block("a 1\nb 2", Kind.TABLE)])
    assert [(table.rows, table.needs_review) for table in document.tables] == [([["a 1"], ["b 2"]], True)]


def test_a_power_does_not_become_another_number():
    spans = [Span(text="10"), Span(text="2", styles=(Style.SUPERSCRIPT,))]
    assert sheet_values(parts(document_of([Cell(row=0, column=0, spans=spans)]))) == ["10²"]


def test_no_text_becomes_a_formula():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1+1", "-1-A1"]
    kept = ["-5", "-1,234.5", "+3%", "-1e-3", "-", "a;=1"]
    rows = csv.reader(io.StringIO(column_of(*formulas, *kept, "\t=1").render("csv")))
    assert [text for (text,) in rows] == [*(f"'{text}" for text in formulas), *kept, "'=1"]
    texts = [*formulas, "{=1}", "https://example.com", "<r><t>&</r>"]
    workbook = parts(column_of(*texts, "a\x00\uffffb"))
    assert sheet_values(workbook) == [*texts, "a  b"]
    assert list(workbook["xl/worksheets/sheet1.xml"].iter("{*}f")) == []


@pytest.mark.parametrize(
    ("text", "beside", "amount"),
    [
        ("-1,234.50", "", (-1234.5, "#,##0.00")),
        ("12.5%", "", (0.125, "0.0%")),
        ("$ (1,234)", "", (-1234, '"$ "#,##0;"$ "(#,##0)')),
        ("(12)", "(1,234)", (-12, "0;(0)")),
        ("(12)", "$ 5", (-12, "0;(0)")),
        ("(0.05)", "1,234", None),
        ("1.234", "12,5", None),
        ("1,234", "0,125", None),
        ("12", "12,5", (12, "0")),
        ("007", "", None),
        ("4111111111111111", "", None),
        ("+4930123", "", None),
        ("1e5", "", None),
        ("2024-01-02", "", None),
    ],
)
def test_only_what_is_surely_a_number_becomes_one(text, beside, amount):
    assert Notation.of([text, beside]).amount(text) == amount


def test_a_workbook_has_merged_cells_numbers_and_a_list_of_its_tables():
    workbook = parts(SALES)
    merged = [each.get("ref") for each in workbook["xl/worksheets/sheet1.xml"].iter("{*}mergeCell")]
    assert merged == ["A1:A2", "B1:C1"]
    assert sheet_values(workbook) == ["Region", "Sales", "2023", "2024", "007", 1200.5, -3]
    assert sheet_values(workbook, 2)[4:] == ["1 Table 1 Sales", "Table 1: Sales", "1", "no"]
    assert SALES.to_bytes("xlsx") == SALES.to_bytes("xlsx")
    with pytest.raises(ValueError, match="not text"):
        SALES.render("xlsx")


def test_a_workbook_bears_odd_captions_overlaps_and_long_texts():
    long = "😀" * 20_000
    cells = [cell(0, 0, "a", column_span=2), cell(0, 1, "b", row_span=2), cell(2, 0, long)]
    workbook = parts(document_of(cells, "[a]/b?" + "x" * 24 + "'s" + "😀" * 9))
    names = [each.get("name") for each in workbook["xl/workbook.xml"].iter("{*}sheet")]
    assert names == ["1 a b " + "x" * 24, "Contents"]
    assert sheet_values(workbook)[-1] + sheet_values(workbook, 2)[-1] == long
