"""Reading, outlines and search, on documents made in memory."""

import re

import pytest

from pagelift.app.mcp.contents import contents_of
from pagelift.app.mcp.outline import outline_of
from pagelift.app.mcp.reading import read_table, read_text, select
from pagelift.app.mcp.search import search
from pagelift.pipeline import Box, Cell, Document, Finding, FindingCode, Kind, Location, Span
from tests.fixtures import PROSE, block, pages

MAX_REPLY = 10_000


def contents(*blocks, page_count=2, unread=()):
    document = Document(file_name="a.pdf", sha256="", pages=pages(page_count), blocks=list(blocks))
    for number in unread:
        document.pages[number - 1].status = "unread"
        document.pages[number - 1].add_finding(Finding.of(FindingCode.NO_TEXT_LAYER, "it is a scan"))
    return contents_of(document)


def heading(text, level=1, page=1):
    return block(text, Kind.HEADING, page=page, level=level)


def ledger():
    """Two header rows, and a hundred others of which the second half is on page 2."""
    rows = [["Item", "Sum"], ["name", "EUR"], *([f"item{n}", f"{n}.50"] for n in range(100))]
    cells = [
        Cell(row=row, column=column, header=row < 2, spans=[Span(text=text)])
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    ]
    table = block(kind=Kind.TABLE, cells=cells, location_rows=[(0, 52), (52, 102)])
    table.locations.append(Location(page=2, bbox=Box(10, 20, 30, 40)))
    return table


def replies(ask):
    offset = 0
    while offset is not None:
        reply = ask(offset)
        yield reply
        offset = reply.next_offset


def hits(document, query):
    return search(document, select(document, None, None), query, 0).hits


@pytest.mark.parametrize("size", [200, 333, 8000])
def test_reading_on_gives_all_the_text_once_and_within_the_size(size):
    texts = [PROSE * 9, "short", "茶" * 1000, PROSE]
    document = contents(heading("One"), *(block(text, page=1 + at // 2) for at, text in enumerate(texts)))
    whole = select(document, None, None)
    parts = [reply.markdown for reply in replies(lambda offset: read_text(document, whole, offset, size))]
    assert max(map(len, parts)) <= size
    assert re.sub(r"<!-- page \d -->\n\n", "", "".join(parts)).split() == " ".join(["# One", *texts]).split()


def test_each_part_of_a_table_has_its_header_and_a_page_has_only_its_rows():
    document = contents(ledger())
    parts = [reply.markdown for reply in replies(lambda offset: read_table(document, 1, offset, 300))]
    assert all("Item" in part and "EUR" in part and len(part) <= 300 for part in parts)
    assert re.findall(r"\| item(\d+) \| \d+.50 \|", "".join(parts)) == [str(n) for n in range(100)]
    second = read_text(document, select(document, None, "2"), 0, 8000).markdown
    assert "EUR" in second and "item50" in second and "item49" not in second
    (hit,) = hits(document, "item77")
    assert (hit.text, hit.pages, hit.bbox, hit.table) == ("item77 | 77.50", "2", "[10, 20, 30, 40]", 1)
    assert re.search(r"item\d+", read_table(document, 1, hit.offset, 300).markdown)[0] == "item77"


def test_a_table_comes_with_the_short_line_above_it():
    document = contents(block("In millions"), ledger(), ledger(), block(PROSE * 9), ledger())
    assert [read_table(document, n, 0, 300).preceded_by for n in (1, 2, 3)] == ["In millions", None, None]


def test_a_section_has_its_subsections_and_answers_for_the_unread_pages_at_its_end():
    document = contents(
        heading("One"), heading("Inner", 3), block("text"), heading("Two", page=3), page_count=3, unread=[2]
    )
    one = read_text(document, select(document, 1, None), 0, 8000)
    assert one.markdown == "<!-- page 1 -->\n\n# One\n\n### Inner\n\ntext\n\n"
    assert one.review.unread_pages == "2"
    assert read_text(document, select(document, 3, None), 0, 8000).review.unread_pages is None


def test_a_long_outline_leaves_out_its_deep_levels_and_a_section_shows_them():
    blocks = [heading("Book")]
    for chapter in range(20):
        blocks += [heading(f"Chapter {chapter}", 2), *(heading(f"Part {n}", 3) for n in range(10))]
    document = contents(*blocks)
    top = outline_of(document, None, 0)
    assert [entry.subsections for entry in top.sections] == [None, *[10] * 20]
    inner = outline_of(document, top.sections[2].section, 0).sections
    assert [entry.title for entry in inner] == ["Chapter 1", *(f"Part {n}" for n in range(10))]


def test_lists_are_bounded_and_can_be_read_to_their_end():
    blocks = [heading(f"Tea {n} " + "long " * 200) for n in range(60)]
    document = contents(*blocks, page_count=2000, unread=range(2, 2000, 2))
    outlines = list(replies(lambda offset: outline_of(document, None, offset)))
    found = list(replies(lambda offset: search(document, select(document, None, None), "tea", offset)))
    assert [entry.section for reply in outlines for entry in reply.sections] == list(range(1, 61))
    assert [hit.section for reply in found for hit in reply.hits] == list(range(1, 61))
    assert max(len(reply.to_json()) for reply in [*outlines, *found]) < MAX_REPLY
    assert outlines[0].review.unread_pages.endswith("and more, up to 1998")


def test_a_document_without_text_answers_every_tool():
    document = contents(unread=[1, 2])
    assert outline_of(document, None, 0).review.status == "failed"
    assert read_text(document, select(document, None, None), 0, 200).review.unread_pages == "1-2"
    assert hits(document, "tea") == []


@pytest.mark.parametrize(
    ("query", "best", "other"),
    [
        ("CAFE", "The Café opens", "A decafe"),
        ("net income", "Net income rose", "Income, net of tax"),
        ("12", "On day 12", "In 2012"),
        ("supplier's", "The supplier’s duty", "The supplier"),
        ("C++ (new)", "C++ is new", "C is new"),
        ("30日", "应在３０日内付清", "应在十日内付清"),
        ("合计", "合 计", "合同总计"),
        ("茶", "绿茶", "咖啡"),
        ("货款什么时候付清", "甲方应付清全部货款", "货款另计"),
        ("ｉｐｈｏｎｅ销量", "iPhone的销量", "销量"),
        ("계약", "이 계약은", "계산"),
        ("?", "Why?", "So."),
    ],
)
def test_the_best_passage_comes_first(query, best, other):
    assert hits(contents(block(other), block(best)), query)[0].text == best


def test_a_hit_shows_the_place_of_its_match_and_the_words_that_it_lacks():
    (hit,) = hits(contents(block("ﬃ " * 500 + "the walrus sleeps " + "z " * 500)), "walrus zeppelin")
    assert "the walrus sleeps" in hit.text and len(hit.text) < 310
    assert hit.missing == "zeppelin"
