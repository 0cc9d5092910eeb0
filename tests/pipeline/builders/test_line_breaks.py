import pytest

from pagelift.layout.regions import Region
from pagelift.layout.text.glyphs import Style
from pagelift.pipeline import Box, Kind, Span
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.builders.heading_regions import with_headings
from pagelift.pipeline.passes import refine
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import PROSE, block, new_pdf, pages

LONG = "The harbour office keeps a record of every ship that enters, and"
CHINESE = "双方应当本着诚实信用的原则履行本合同约定的各项义务任何一方不得擅自"


def read(*lines, kind=Kind.PARAGRAPH, font="helv"):
    """One region of these lines. One that opens with a backtick is monospaced, and one with # is large."""
    page = new_pdf().new_page()
    for index, text in enumerate(lines):
        face, size = {"`": ("cour", 11), "#": ("hebo", 14)}.get(text[:1], (font, 11))
        page.insert_text((72, 100 + 14 * index), text.lstrip("`#"), fontname=face, fontsize=size)
    words = read_layer(page).visible
    return blocks_from(
        words,
        with_headings([Region(kind, Box(60, 80, 560, 400))], words, read_layer(page).tags.headings),
        1,
    )


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ([LONG, "keeps it.", LONG, "keeps it."], 2),
        ([LONG, f"{LONG} keeps it.", "", LONG], 2),
        ([LONG, "keeps it for the", "Admiralty."], 1),
        ([LONG, f"{LONG[:-5]}.", "Clerks copy it."], 1),
        (["Ships .......... 1", "Cargo .......... 12", "Dues .......... 20"], 3),
        ([LONG, f"{LONG} keeps it.", "#Repairs"], 2),
    ],
)
def test_lines_that_were_ended_on_purpose_stay_apart(lines, count):
    assert len(read(*lines)) == count


def test_a_short_chinese_line_needs_no_stop_to_end():
    assert [b.text for b in read("乙方：张三", CHINESE, "变更。", font="china-s")] == [
        "乙方：张三",
        f"{CHINESE}变更。",
    ]


def test_a_listing_is_parted_from_the_item_around_it():
    blocks = read(
        "2. Unpack it:", "`if fresh:", "`    unpack()", "This makes a new folder.", kind=Kind.LIST_ITEM
    )
    assert [b.kind for b in blocks] == [Kind.LIST_ITEM, Kind.CODE, Kind.PARAGRAPH]
    assert blocks[1].text == "if fresh:\n    unpack()"


def test_a_long_name_that_fills_a_line_stays_in_its_sentence():
    assert len(read(LONG, "`/var/lib/harbour/records/ships/arrivals/today.txt", "holds it.")) == 1


@pytest.mark.parametrize("option", ["--port", "-p"])
def test_an_option_keeps_its_dashes(option):
    spans = [Span(text=option, styles=(Style.CODE,)), Span(text=" The port to listen on.")]
    (item,) = refine([block(kind=Kind.LIST_ITEM, spans=spans)], pages(1))
    assert item.text.startswith(option)


def test_a_listing_goes_on_over_a_page_and_keeps_its_blank_lines():
    code, _ = refine(
        [
            block("a = 1", Kind.CODE, (72, 680, 102, 690), font_size=10),
            block("if a:", Kind.CODE, (72, 704, 102, 714), font_size=10),
            block("1", Kind.PAGE_FOOTER, (72, 760, 80, 772)),
            block("b()", Kind.CODE, (96, 100, 114, 110), page=2, font_size=10),
        ],
        pages(2),
    )
    assert code.text == "a = 1\n\nif a:\n    b()"


def test_prose_that_breaks_off_goes_on_with_a_name():
    parts = [block(f"{PROSE} Ships leave", font_size=10), block("Dover at dawn.", page=2, font_size=10)]
    assert len(refine(parts, pages(2))) == 1


def test_an_indented_chinese_line_goes_on_in_the_next():
    first = block(CHINESE, box=(96, 200, 500, 212), font_size=12)
    assert len(refine([first, block("变更。", box=(72, 220, 110, 232), font_size=12)], pages(1))) == 1
