"""Tables of data, and tables that only lay out a page."""

import pytest

from pagelift.pipeline.document.captions import link_captions

from .pages import markdown, read


def table(*rows, attributes=""):
    return f"<table {attributes}>{''.join(f'<tr>{row}' for row in rows)}</table>"


def cells(markup):
    (block,) = (block for block in read(markup).blocks if block.cells)
    return block.cells


def test_spans_end_with_their_group_and_the_foot_comes_last():
    markup = "<table><tfoot><td>f<td>g<thead><td rowspan=9>a<td>b<tr><td>c<tbody><td colspan=2>d</table>"
    found = [(c.spans[0].text, c.row, c.column, c.row_span, c.column_span, c.header) for c in cells(markup)]
    assert found == [
        ("a", 0, 0, 2, 1, True),
        ("b", 0, 1, 1, 1, True),
        ("c", 1, 1, 1, 1, True),
        ("d", 2, 0, 1, 2, False),
        ("f", 3, 0, 1, 1, False),
        ("g", 3, 1, 1, 1, False),
    ]


def test_a_filing_loses_its_spacers_and_keeps_its_signs():
    markup = table(
        "<td>" * 8,
        "<td><td colspan=3>2024<td>&nbsp;<td colspan=3>2023",
        "<td>Sales<td>$<td>1,200<td><td><td>$<td>(90<td>)",
        "<td>Margin<td colspan=2>4.5<td>%<td><td colspan=2>—<td>",
    )
    assert markdown(markup).splitlines() == [
        "|  | 2024 | 2023 |",
        "| --- | --- | --- |",
        r"| Sales | \$1,200 | \$(90) |",
        "| Margin | 4.5% | — |",
    ]


def test_a_caption_between_two_tables_belongs_to_its_own():
    blocks = read("<table><caption>A<tr><td>a<td>b</table>" * 2).blocks
    link_captions(blocks)
    assert [block.caption_of for block in blocks] == [1, None, 3, None]


def test_a_column_of_units_stays_one():
    assert markdown(table("<th>Value<th>Unit", "<td>4<td>%", "<td>5<td>kg")).endswith("| 4 | % |\n| 5 | kg |")


@pytest.mark.parametrize(
    ("rows", "has_header"),
    [
        (["<td><b>Port<td><b>Ship", "<td>Oslo<td>Fram"], True),
        (["<td bgcolor=red>Port<td bgcolor=red>Ship", "<td>Oslo<td>Fram"], True),
        (["<td>Port<td>Calls", "<td>Oslo<td>12"], True),
        (["<td>Port:<td>Oslo", "<td>Calls:<td>12"], False),
        (["<th>Port<td>Oslo", "<th>Ship<td>Fram"], False),
    ],
)
def test_the_first_row_is_a_header_if_it_is_set_apart(rows, has_header):
    assert [cell.header for cell in cells(table(*rows))] == [has_header, has_header, False, False]


def test_a_table_in_a_cell_keeps_its_rows():
    inner = table("<td>c<td>d", "<td>e<td>f")
    assert markdown(table("<td>A<td>B", f"<td>a<td>{inner}")).endswith(r"| a | c \| d<br>e \| f |")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (table("<td>a", "<td>b"), "a\n\nb"),
        (table("<td>(a)<td>A clause"), "(a) A clause"),
        (table("<td>•<td>a", "<td>•<td>b"), "- a\n- b"),
        (table("<td>a<td>b", "<td>c<td>d", attributes="role=presentation"), "a b\n\nc d"),
        (table("<td colspan=2>Top", "<td>Side<td><h1>A</h1>b"), "Top\n\nSide\n\n# A\n\nb"),
    ],
)
def test_a_layout_table_gives_its_content(markup, expected):
    assert markdown(markup) == expected


@pytest.mark.parametrize("header", [("Count", "%"), ("2024", "%"), ("$", "%")])
def test_a_sign_over_a_column_of_numbers_is_its_heading(header):
    markup = table("<th>Port<th>{}<th>{}".format(*header), "<td>Oslo<td>12<td>4.5")
    assert [cell.text for cell in cells(markup)] == ["Port", *header, "Oslo", "12", "4.5"]
