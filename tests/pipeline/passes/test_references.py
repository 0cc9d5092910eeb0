"""Each entry of a reference list is one block."""

import textwrap

import pytest

from tests.fixtures import new_pdf

NAMES = ["Abel", "Brook", "Crane", "Dunn", "Egan", "Frost", "Gale", "Hart"]
TITLE = "Tides and tonnage in the northern ports, with tables of the dues that were paid. Harbour Review"
LINES_IN_A_COLUMN = 7


def entries(label):
    return [
        f"{label.format(n + 1)}{name}, J. ({1990 + n}). {TITLE}, {n + 3}." for n, name in enumerate(NAMES)
    ]


def typeset(texts):
    """In two columns on each page, with no space between entries, and breaks in the middle of some."""
    pdf = new_pdf()
    lines = [(index > 0, line) for text in texts for index, line in enumerate(textwrap.wrap(text, 52))]
    for number, (hangs, line) in enumerate(lines):
        column, row = divmod(number, LINES_IN_A_COLUMN)
        if number % (2 * LINES_IN_A_COLUMN) == 0:
            page = pdf.new_page()
        page.insert_text((60 + 250 * (column % 2) + 15 * hangs, 300 + 12 * row), line, fontsize=9)
    pdf[0].insert_text((60, 280), "References", fontsize=13, fontname="hebo")
    return pdf


@pytest.mark.parametrize("label", ["", "[{}] ", "{}. "])
def test_each_entry_is_one_block_across_columns_and_pages(convert, label):
    _, *blocks = convert(typeset(entries(label))).blocks
    assert [f"{block.label or ''} {block.text}".strip() for block in blocks] == entries(label)


def test_the_line_for_a_repeated_author_is_a_dash(convert):
    pdf = typeset(entries("[{}] ")[:2])
    pdf[0].insert_text((60, 372), "[3]", fontsize=9)
    pdf[0].draw_line((75, 372), (102, 372), width=0.4)
    pdf[0].insert_text((103, 372), ", More tides, Harbour Review (1999).", fontsize=9)
    assert convert(pdf).blocks[-1].text == "———, More tides, Harbour Review (1999)."


def test_initials_are_no_labels_of_a_list(convert):
    authors = "Abel, M. Cranefield, L. Eganson, and Wu Dunleavy,"
    authors += " J. Frostington, P. Hartleyman, and Richard Ivesson, K. Kemp"
    texts = [f"{initial}. {authors}. Tides, 199{n}." for n, initial in enumerate("ABCD")]
    _, *blocks = convert(typeset(texts)).blocks
    assert [(block.label, block.level, block.text) for block in blocks] == [(None, 1, text) for text in texts]


def test_a_list_may_have_only_one_entry(convert):
    (entry,) = entries("")[:1]
    assert [block.text for block in convert(typeset([entry])).blocks] == ["References", entry]
