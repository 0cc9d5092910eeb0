import pytest

from pagelift.pipeline import Kind, Span, Style
from pagelift.pipeline.passes.document_title import document_title
from tests.fixtures import PROSE, block, pages

NOWHERE = (0, 0, 0, 0)


def prose(page=1):
    return block(PROSE, page=page, font_size=10)


def heading(text, size=16, level=1, page=1):
    return block(text, Kind.HEADING, page=page, level=level, font_size=size)


def title_of(*blocks, declared=None):
    return document_title(list(blocks), pages(max(each.page for each in blocks)), declared)


def test_the_printed_title_comes_before_the_declared_one_and_is_one_line():
    assert title_of(block("Harbour\nrules", Kind.TITLE), prose(), declared="Old rules") == "Harbour rules"


@pytest.mark.parametrize("printed", ["X", "CONFIDENTIAL", "Research Article", "Click to add title"])
def test_a_mark_a_banner_or_a_placeholder_gives_way(printed):
    assert (
        title_of(block(printed, Kind.TITLE, level=1), heading("Harbour rules", level=2), prose())
        == "Harbour rules"
    )


@pytest.mark.parametrize(
    "declared",
    [
        "Document1",
        "Slide 1",
        "演示文稿1",
        "(anonymous)",
        "doi:10.1016/j.x",
        "标准网 www.example.org",
        "Scan 0042",
    ],
)
def test_a_name_that_a_program_gave_is_no_title(declared):
    assert title_of(prose(), declared=declared) is None


@pytest.mark.parametrize(
    ("blocks", "title"),
    [
        ([heading("Harbour rules"), prose(), heading("Fees", 13, level=2)], "Harbour rules"),
        ([heading("2024 Harbour Survey"), prose()], "2024 Harbour Survey"),
        ([heading("Node.js"), prose()], "Node.js"),
        ([heading("Quay Ltd"), heading("INVOICE"), prose()], "INVOICE"),
        ([heading("The Harbour"), heading("Moorings", 24, page=2), prose(2)], "The Harbour"),
        ([block("", Kind.FIGURE), heading("The Harbour", page=2), prose(3)], "The Harbour"),
        ([block(spans=[Span(text="Tide times", styles=(Style.BOLD,))], font_size=10), prose()], "Tide times"),
        ([block("Quay Ltd Annual Report 2024", Kind.PAGE_HEADER), prose()], "Quay Ltd Annual Report 2024"),
        ([heading("Moorings"), prose(), heading("Fees"), prose()], None),
        ([heading("3.2 Moorings"), prose()], None),
        ([heading("Introduction"), prose()], None),
        ([heading("A Appendix A: Losses"), prose()], None),
        ([prose(), heading("Moorings"), prose()], None),
        ([block("Contains Nonbinding Recommendations", Kind.PAGE_HEADER), prose()], None),
    ],
)
def test_an_opening_line_is_the_title_unless_it_heads_a_section(blocks, title):
    assert title_of(*blocks) == title


def test_the_first_of_some_later_pages_gives_no_title():
    assert document_title([heading("Moorings", page=2), prose(2)], pages(2)[1:], None) is None


@pytest.mark.parametrize(
    ("name", "lines", "title"),
    [("Sheet1", ["Port dues"], "Port dues"), ("Dues", [], "Dues"), ("Sheet1", ["(In millions)"], None)],
)
def test_a_workbook_is_named_by_its_first_line_or_its_only_sheet(name, lines, title):
    blocks = [block(text, box=NOWHERE) for text in lines]
    assert title_of(block(name, Kind.HEADING, NOWHERE, reader="xlsx"), *blocks) == title
