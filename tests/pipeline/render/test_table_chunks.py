import pytest
from markdown_it import MarkdownIt

from pagelift.pipeline import Cell, Kind, Span, Style
from tests.fixtures import PROSE, block
from tests.pipeline.render.test_chunks import document, heading, table


def grid(*lines):
    """`|` parts cells, and `#` marks a header's."""
    cells = [
        Cell(
            row=row,
            column=column,
            header=text.startswith("#"),
            spans=[Span(text=text.lstrip("#"))] if text else [],
        )
        for row, line in enumerate(lines)
        for column, text in enumerate(line.split("|"))
    ]
    return block(kind=Kind.TABLE, spans=[], cells=cells)


def rows(name, count=30):
    return [f"{name} {number}|{number}" for number in range(count)]


def texts_of(*blocks, size=300):
    return [chunk.text for chunk in document(*blocks).chunks(size=size) if Kind.TABLE in chunk.kinds]


CAPTION = block("Table 2: Cargo", Kind.CAPTION)


@pytest.mark.parametrize(
    ("above", "below", "kept"),
    [
        ([CAPTION], [], ["Table 2: Cargo"]),
        ([], [CAPTION], ["Table 2: Cargo"]),
        ([block(PROSE), CAPTION, block("(In millions)")], [], ["Table 2: Cargo", "(In millions)"]),
        ([heading("Cargo", 1), block("单位：万元"), block("☐是 ☒否")], [], ["# Cargo", "单位：万元"]),
        ([block(f"{PROSE} The cargo was as follows (in thousands):")], [], ["(in thousands)"]),
        ([block(f"Table 2: {PROSE} ($ million)", Kind.CAPTION)], [], ["Table 2: The harbour", "$ million"]),
    ],
)
def test_each_piece_keeps_the_caption_and_the_units(above, below, kept):
    texts = texts_of(*(each.model_copy() for each in [*above, table(60), *below]))
    assert len(texts) > 3
    assert all(label in text for text in texts for label in kept)
    assert all(text.count(kept[0]) == 1 for text in texts)


def test_a_repeated_caption_is_not_cited_again():
    long = table(60)
    long.locations = block(page=2).locations
    first, *others = document(CAPTION.model_copy(), long).chunks(size=300)
    assert (first.pages, {tuple(chunk.pages) for chunk in others}) == ([1, 2], {(2,)})


@pytest.mark.parametrize(
    ("top", "kept"),
    [
        (["#Port|#Tons", "|(in thousands)"], ["Port", "(in thousands)"]),
        (["Cargo by port|", "#Port|#Tons"], ["Cargo by port", "Tons"]),
        (["|#Weight", "Port|#Tons"], ["Weight", "Tons"]),
    ],
)
def test_each_piece_has_all_of_the_header(top, kept):
    texts = texts_of(grid(*top, *rows("Quay")))
    assert len(texts) > 1 and all(label in text for text in texts for label in kept)
    assert sum("Quay 0" in text for text in texts) == 1


def test_a_first_column_of_headers_is_no_header_row():
    texts = texts_of(grid(*rows("#Quay")))
    assert len(texts) > 1 and sum("Quay 0" in text for text in texts) == 1


def test_stacked_tables_each_repeat_their_own_header():
    texts = texts_of(
        grid("#Port|#Tons", *rows("Quay"), "#Total|#435", *rows("Dock"), "#Crew|#Pay", *rows("Hand"))
    )
    assert all("Tons" in text for text in texts if "Dock" in text)
    assert all("Pay" in text for text in texts if "Hand" in text)
    assert "Tons" not in texts[-1] and sum("Total" in text for text in texts) == 1


def test_a_compact_table_joins_its_header_and_drops_its_padding():
    def cell(row, column, text, *styles, **fields):
        return Cell(row=row, column=column, spans=[Span(text=text, styles=styles)], **fields)

    cells = [
        cell(0, 0, "Port", header=True, row_span=2),
        cell(0, 1, "Tons", header=True, column_span=2),
        cell(1, 1, "2023", header=True),
        cell(1, 2, "2024", header=True),
        cell(2, 0, "North:", Style.BOLD, column_span=3),
        cell(3, 0, "Oslo\\", row_span=2),
        cell(3, 1, "a|b"),
        cell(3, 2, "5"),
        cell(4, 1, "shut", column_span=2),
    ]
    text = document(block(kind=Kind.TABLE, spans=[], cells=cells)).to_markdown(tables="compact")
    lines = [
        "|Port|Tons / 2023|Tons / 2024|",
        "|-|-|-|",
        "|North:|",
        r"|Oslo\\ |a\|b|5|",
        r"|Oslo\\ |shut|shut|",
    ]
    assert text.splitlines() == lines
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert "<td>Oslo\\</td>\n<td>a|b</td>\n<td>5</td>" in html
