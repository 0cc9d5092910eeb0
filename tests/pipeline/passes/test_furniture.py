import pytest

from pagelift.pipeline import Kind
from pagelift.pipeline.document.schema import Page
from pagelift.pipeline.passes import refine
from tests.fixtures import PROSE, block, pages

TOP, BOTTOM = (72, 30, 300, 42), (72, 760, 300, 772)


def kinds(*blocks):
    """Of these blocks, on pages that have text as well."""
    text = [block(PROSE, page=page, font_size=10) for page in {b.page for b in blocks}]
    refine(sorted([*blocks, *text], key=lambda b: (b.page, b.bbox.y0)), pages(9))
    return [b.kind for b in blocks]


def test_running_headers_and_page_numbers_become_furniture():
    headers = [block(f"Report 2026, page {page + 10}", box=TOP, page=page) for page in (1, 2, 3)]
    found = kinds(*headers, block("- 4 -", box=BOTTOM, page=4), block("A unique line.", box=TOP, page=5))
    assert found == [Kind.PAGE_HEADER] * 3 + [Kind.PAGE_FOOTER, Kind.PARAGRAPH]


def test_a_small_header_under_a_wide_margin_goes_too():
    headers = [block("Sea Letters", box=(72, 95, 300, 104), page=page, font_size=9) for page in (1, 2, 3)]
    assert set(kinds(*headers)) == {Kind.PAGE_HEADER}


def test_numbered_headings_at_the_top_of_pages_stay():
    assert set(kinds(*(block(f"Article {page}", Kind.HEADING, TOP, page) for page in (1, 2, 3)))) == {
        Kind.HEADING
    }


def test_a_header_that_never_repeats_and_is_set_like_a_heading_is_one():
    headers = [("Tides", 14), ("Printed in May", 8)]
    found = kinds(*(block(t, Kind.PAGE_HEADER, TOP, n, font_size=s) for n, (t, s) in enumerate(headers, 2)))
    assert found == [Kind.HEADING, Kind.PAGE_HEADER]


@pytest.mark.parametrize(
    ("text", "box", "size", "is_kept"),
    [
        ("Journal of Tides, spring 2026", BOTTOM, 8, False),
        ("Revision 2.4", (72, 700, 300, 712), 10, False),
        ("Harbour Board | Annual report | 7", (72, 580, 300, 590), 8, False),
        ("VALID FROM 12 May 2026", BOTTOM, 14, True),
        ("Prices include tax.", (72, 235, 300, 245), 10, True),
        (PROSE, BOTTOM, 7, True),
        ("Date: 12 May 2026", BOTTOM, 8, True),
        ("Invoice No. 2026-117", BOTTOM, 8, True),
        ("Name: ______ Date: ______", BOTTOM, 8, True),
    ],
)
def test_a_footer_on_a_file_of_one_page_is_weighed(text, box, size, is_kept):
    (kind,) = kinds(block(text, Kind.PAGE_FOOTER, box, font_size=size))
    assert kind.is_furniture != is_kept


def test_a_footer_that_only_one_of_several_pages_has_stays():
    footer = block("Document 7-A, version 2", Kind.PAGE_FOOTER, BOTTOM, page=2, font_size=8)
    assert kinds(block("Overleaf"), footer)[1] is Kind.PARAGRAPH


def test_a_footer_may_have_taken_in_its_page_number():
    first = block("Complaint", Kind.PAGE_FOOTER, BOTTOM)
    second = block("2 Complaint", Kind.PAGE_FOOTER, (72, 745, 300, 772), page=2)
    assert kinds(first, second) == [Kind.PAGE_FOOTER] * 2


def test_an_invoice_keeps_its_margins_once_but_not_its_page_numbers():
    headers = [block("Harbour Glass Ltd", Kind.PAGE_HEADER, TOP, page) for page in (1, 2, 3)]
    number = block("2117", Kind.PAGE_HEADER, (500, 30, 540, 42))
    sums = block("Subtotal 174.00 VAT 34.80", box=(72, 400, 300, 412))
    found = kinds(*headers, number, block("Page 1 of 3", box=BOTTOM), sums)
    assert [kind.is_furniture for kind in found] == [False, True, True, False, True, False]


def test_a_header_with_its_page_number_is_no_heading():
    assert kinds(block("2 | Harbour Board", Kind.HEADING, TOP, page=2, font_size=10)) == [Kind.PAGE_HEADER]
    heads = [
        block(f"{page} Ann Lee", Kind.HEADING, (72, 93, 300, 102), page, font_size=9) for page in (2, 4, 6)
    ]
    assert set(kinds(*heads)) == {Kind.PAGE_HEADER}


def test_a_header_that_changes_with_the_section_stays_furniture():
    texts = enumerate(["Sea Letters", "Tides", "Sea Letters"], 2)
    assert set(kinds(*(block(t, Kind.PAGE_HEADER, TOP, n, font_size=12) for n, t in texts))) == {
        Kind.PAGE_HEADER
    }


def test_text_on_the_row_of_a_footer_is_part_of_it():
    footer = block("May 2026", Kind.PAGE_FOOTER, (400, 760, 500, 772))
    assert kinds(block("Edition 3", box=BOTTOM), footer) == [Kind.PAGE_FOOTER] * 2


def test_prose_well_inside_the_page_is_no_footer_whatever_the_layout_says():
    inside = block(PROSE, Kind.PAGE_FOOTER, (72, 500, 500, 540))
    small_print = block(f"© 2026. {PROSE}", Kind.PAGE_FOOTER, (72, 740, 500, 780), font_size=7)
    stamp = block(PROSE, Kind.PAGE_HEADER, (20, 200, 32, 600))
    assert kinds(inside, small_print, stamp) == [Kind.PARAGRAPH, Kind.PAGE_FOOTER, Kind.PAGE_HEADER]


def slide_kinds(*blocks):
    """The same on landscape pages."""
    numbers = sorted({b.page for b in blocks})
    text = [block(PROSE, page=page, font_size=11) for page in numbers]
    slides = [Page(number=number, width=720, height=540) for number in numbers]
    refine(sorted([*blocks, *text], key=lambda b: (b.page, b.bbox.y0)), slides)
    return [b.kind for b in blocks]


def slide_title(text, page, size, kind=Kind.HEADING):
    return block(text, kind, (60, 24, 300, 24 + size), page, font_size=size)


@pytest.mark.parametrize("kind", [Kind.HEADING, Kind.PAGE_HEADER, Kind.PARAGRAPH])
def test_a_title_that_slides_share_is_a_heading_and_their_running_header_is_not(kind):
    titles = [slide_title("Results", page, 28, kind) for page in (2, 3, 4)]
    headers = [block("Harbour Board", box=(60, 4, 300, 18), page=page, font_size=14) for page in (2, 3, 4)]
    assert slide_kinds(*titles, *headers) == [Kind.HEADING] * 3 + [Kind.PAGE_HEADER] * 3


def test_smaller_type_is_a_slide_title_only_if_another_slide_has_its_own_in_that_style():
    def shared():
        return [slide_title("Results", page, 15) for page in (2, 3, 4)]

    assert set(slide_kinds(*shared())) == {Kind.PAGE_HEADER}
    assert set(slide_kinds(*shared(), slide_title("Next steps", 5, 15))) == {Kind.HEADING}


def test_a_large_letterhead_on_upright_pages_is_a_running_header():
    assert set(kinds(*(slide_title("Harbour Board", page, 28) for page in (1, 2, 3)))) == {Kind.PAGE_HEADER}
