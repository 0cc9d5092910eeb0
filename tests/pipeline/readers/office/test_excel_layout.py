import pytest

from .packages import relationships
from .workbooks import CENTRED_ACROSS, body, cell, merges, outline, read_sheet, sketched, xml

PORTS = ["#Port|Ships", "Oslo|4", "Riga|7"]
CARGO = ["#Cargo|Tons", "Salt|90", "Wool|12"]
LAYOUTS = {
    "away from the corner": ("\n\n||Port|Ships\n||Oslo|4\n||Riga|7", [PORTS]),
    "stacked": ("Port|Ships\nOslo|4\nRiga|7\n\nCargo|Tons\nSalt|90\nWool|12", [PORTS, CARGO]),
    "stacked, with titles": (
        "Ports\nPort|Ships\nOslo|4\nRiga|7\n\nGoods\n\nCargo|Tons\nSalt|90\nWool|12",
        ["Ports", PORTS, "Goods", CARGO],
    ),
    "side by side": ("Port|Ships||Cargo|Tons\nOslo|4||Salt|90\nRiga|7||Wool|12", [PORTS, CARGO]),
    "side by side, staggered": (
        "Port|Ships\nOslo|4||x|y\nRiga|7||1|2",
        [PORTS, ["#x|y", "1|2"]],
    ),
    "spacer rows": ("Port|Ships\n\nOslo|4\n\nRiga|7", [PORTS]),
    "a spacer column after the labels": ("Port||Ships\nOslo||4\nRiga||7", [PORTS]),
    "a spacer column among numbers": ("Port|In||Out|All\nOslo|4||1|5", [["#Port|In|Out|All", "Oslo|4|1|5"]]),
    "sections": (
        "|2023|2024\n\nAssets\n\nCash|5|6\nStock|7|8\n\nDebts\nLoans|1|2\n\n*Total|13|16",
        [["#|2023|2024", "Assets||", "Cash|5|6", "Stock|7|8", "Debts||", "Loans|1|2", "Total|13|16"]],
    ),
    "words under a bold header": (
        "*Name|Role\nAda|Pilot\n\nBo|Cook\nCy|Mate",
        [["#Name|Role", "Ada|Pilot", "Bo|Cook", "Cy|Mate"]],
    ),
    "titles and notes": (
        "Harbour report\n2024\nPort|Ships\nOslo|4\nRiga|7\nSource: the log\nUnaudited",
        ["Harbour report", "2024", PORTS, "Source: the log", "Unaudited"],
    ),
    "a Chinese note": ("港口|船\n上海|4\n注：估计", [["#港口|船", "上海|4"], "注：估计"]),
    "a last record with empty fields": ("Port|Ships\nOslo|4\nRiga", [["#Port|Ships", "Oslo|4", "Riga|"]]),
    "empty cells": ("A|B|C\n1||3\n||6\n7|8", [["#A|B|C", "1||3", "||6", "7|8|"]]),
    "no header": ("Oslo|4\nRiga|7", [["Oslo|4", "Riga|7"]]),
    "an amount that looks like a year": ("Rent|2000\nFood|300", [["Rent|2000", "Food|300"]]),
    "a row of units": ("Port|Depth\n|m\nOslo|4\nRiga|7", [["#Port|Depth", "#|m", "Oslo|4", "Riga|7"]]),
    "fields": ("Name:|Ada\nRole:|Pilot", [["Name:|Ada", "Role:|Pilot"]]),
    "fields above a table": (
        "Date:|Monday\n\n*Port|Ships\nOslo|4\nRiga|7",
        ["Date: Monday", PORTS],
    ),
    "fields just above a table": (
        "Report|Q3\nOwner|Ada\nPort|In|Out\nOslo|4|5",
        [["#Report|Q3", "Owner|Ada"], ["#Port|In|Out", "Oslo|4|5"]],
    ),
    "bylines": (
        "单位：万元||日期：3月\n地区|一月|二月\n华北|12|13\n制表：张三||审核：李四",
        ["单位：万元 日期：3月", ["#地区|一月|二月", "华北|12|13"], "制表：张三 审核：李四"],
    ),
    "touching at a corner": (
        "Port|Ships\nOslo|4\nRiga|7\n||Cargo|Tons\n||Salt|90\n||Wool|12",
        [PORTS, CARGO],
    ),
    "stacked with a title and no gap": (
        "Port|Ships\nOslo|4\nRiga|7\nGoods\nCargo|Tons\nSalt|90\nWool|12",
        [PORTS, "Goods", CARGO],
    ),
    "a spacer row among words": (
        "Name|Role\nAda|Pilot\n\nBo|Cook\nCy|Mate",
        [["#Name|Role", "Ada|Pilot", "Bo|Cook", "Cy|Mate"]],
    ),
    "a record without numbers after a spacer": (
        "Name|Age|Role\nAda|5|Pilot\n\nBo||Cook\nCy|7|Mate",
        [["#Name|Age|Role", "Ada|5|Pilot", "Bo||Cook", "Cy|7|Mate"]],
    ),
    "one column": ("Ships\n4\n7", [["#Ships", "4", "7"]]),
    "prose": ("Read me\nFill in each row.\nThen send it.", ["Read me", "Fill in each row.", "Then send it."]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_tables_and_text_are_told_apart(tmp_path, name):
    sketch, expected = LAYOUTS[name]
    assert outline(read_sheet(tmp_path, sketched(sketch))) == expected


def spans_of(table):
    return [(cell.row, cell.column, cell.row_span, cell.column_span) for cell in table.cells if cell.header]


def test_merged_cells_span_and_make_a_header_of_two_rows(tmp_path):
    sketch = sketched("Traffic\nPort|Ships|covered\n|In|Out\nOslo|4|5")
    page = read_sheet(tmp_path, sketch + merges("A1:XFD1", "A2:A3", "B2:C2"))
    assert outline(page) == ["Traffic", ["#Port|Ships", "#In|Out", "Oslo|4|5"]]
    assert spans_of(body(page)[1]) == [(0, 0, 2, 1), (0, 1, 1, 2), (1, 1, 1, 1), (1, 2, 1, 1)]


def test_text_centred_across_cells_spans_them(tmp_path):
    first = f'<row r="1">{cell("B1", "Ships", CENTRED_ACROSS)}<c r="C1" s="{CENTRED_ACROSS}"/></row>'
    sheet = sketched("\nPort|In|Out\nOslo|4|5").replace('<row r="1"></row>', first)
    assert spans_of(body(read_sheet(tmp_path, sheet))[0])[:2] == [(0, 0, 1, 1), (0, 1, 1, 2)]


@pytest.mark.parametrize(
    ("sketch", "areas"),
    [
        ("Port|Ships|Cargo|Tons\nOslo|4|Salt|90\nRiga|7|Wool|12", ["A1:B3", "C1:D3"]),
        ("Port|Ships\nOslo|4\nRiga|7\nCargo|Tons\nSalt|90\n\n\n\nWool|12", ["A1:B3", "A4:B9"]),
    ],
)
def test_defined_tables_need_no_gap_and_may_hold_one(tmp_path, sketch, areas):
    parts = {
        f"xl/t{at}.xml": xml("table", "").replace("<table", f'<table ref="{area}"')
        for at, area in enumerate(areas)
    }
    parts["xl/_rels/Data.xml.rels"] = relationships(("a", "table", "t0.xml"), ("b", "table", "t1.xml"))
    assert outline(read_sheet(tmp_path, sketched(sketch), parts=parts)) == [PORTS, CARGO]
