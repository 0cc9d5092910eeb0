from pagelift.layout.text.glyphs import Style
from pagelift.pipeline import Kind, Span
from pagelift.pipeline.passes import refine
from tests.fixtures import PROSE, block, pages


def bold(text, kind, size, x=72, y=200):
    return block(
        kind=kind,
        box=(x, y, x + 100, y + size),
        spans=[Span(text=text, styles=(Style.BOLD,))],
        font_size=size,
    )


def prose():
    return block(PROSE, box=(72, 400, 500, 440), font_size=10)


def outline(*blocks):
    return [(b.kind is Kind.TITLE, b.level, b.text) for b in refine(list(blocks), pages(1)) if b.level]


def test_a_key_figure_is_no_title_and_a_title_may_be_set_as_its_sections():
    assert outline(
        bold("Annual Report", Kind.HEADING, 18, y=100),
        bold("Highlights", Kind.HEADING, 18, y=150),
        bold("$4.2bn", Kind.TITLE, 24),
        prose(),
    ) == [(True, 1, "Annual Report"), (False, 2, "Highlights")]


def test_a_missed_heading_may_stand_right_above_its_first_subsection():
    found = outline(
        bold("Highlights", Kind.HEADING, 18, y=100),
        prose(),
        bold("Accounts", Kind.PARAGRAPH, 18, y=460),
        bold("Income", Kind.HEADING, 14, y=500),
        prose(),
    )
    assert [row[1:] for row in found] == [(1, "Highlights"), (1, "Accounts"), (2, "Income")]


def test_cards_in_a_row_are_headed_alike():
    found = outline(
        prose(),
        bold("Measure", Kind.HEADING, 16, y=500),
        block("Collect the traces.", box=(72, 530, 172, 542), font_size=12),
        bold("Migrate", Kind.PARAGRAPH, 16, x=300, y=500),
        block("Move the stores.", box=(300, 530, 400, 542), font_size=12),
    )
    assert [text for *_, text in found] == ["Measure", "Migrate"]
