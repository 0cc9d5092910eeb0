import pytest

from pagelift.pipeline import Kind, Span
from pagelift.pipeline.document.schema import Block, Cell
from pagelift.pipeline.passes.context import Context
from pagelift.pipeline.passes.continued_tables import join_tables
from tests.fixtures import block, pages
from tests.pipeline.render.test_chunks import document

FOOT, HEAD, WHOLE, MIDDLE = (72, 500, 520, 740), (72, 70, 520, 300), (72, 70, 520, 740), (72, 300, 520, 400)
HEADER = "Port|Cargo|Tons"
FIRST = [HEADER, "Leith|Coal|340", "Hull|Salt from the|95"]


def table(rows, page, box, **fields):
    cells = [
        Cell(row=r, column=c, header=r == 0, spans=[Span(text=text)] if text else [])
        for r, row in enumerate(rows)
        for c, text in enumerate(row.split("|"))
    ]
    return block(kind=Kind.TABLE, box=box, page=page, cells=cells, **fields)


def joined(*blocks):
    blocks = list(blocks)
    join_tables(blocks, Context({page.number: page for page in pages(4)}, ()))
    return blocks


def rows_of(table):
    return table.text.replace("\t", "|").split("\n")


@pytest.mark.parametrize("source", ["text_layer", "model"])
def test_parts_become_one_table_with_one_header(source):
    whole, *rest = joined(
        table(FIRST, 1, FOOT, source=source),
        block("1 Estimated.", Kind.FOOTNOTE),
        block("Harbour report", Kind.PAGE_HEADER, page=2),
        table([HEADER, "Cork|Wool|8"], 2, WHOLE, source=source),
        table(["York|Tea|5"], 3, HEAD, source=source),
    )
    assert rows_of(whole) == [*FIRST, "Cork|Wool|8", "York|Tea|5"]
    assert [location.page for location in whole.locations] == [1, 2, 3]
    assert {cell.row for cell in whole.cells if cell.header} == {0}
    assert [other.kind for other in rest] == [Kind.FOOTNOTE, Kind.PAGE_HEADER]


@pytest.mark.parametrize(
    "caption", [["Table 3 (continued)"], ["Table 3. Cargo by", "port—Continued"], ["续表 3"]]
)
def test_a_caption_may_announce_the_next_part(caption):
    lines = [block(text, Kind.CAPTION, page=2) for text in caption]
    whole, *rest = joined(table(FIRST, 1, MIDDLE), *lines, table([HEADER, "Cork|Wool|8"], 2, HEAD))
    assert rows_of(whole) == [*FIRST, "Cork|Wool|8"]
    assert [other.kind for other in rest] == [Kind.PAGE_HEADER] * len(caption)


def test_a_row_split_by_the_break_is_rejoined():
    (whole,) = joined(table(FIRST, 1, FOOT), table([HEADER, "|northern pans|", "Cork|Wool|8"], 2, HEAD))
    assert rows_of(whole)[2:] == ["Hull|Salt from the northern pans|95", "Cork|Wool|8"]


def test_a_row_with_figures_is_a_row_of_its_own():
    (whole,) = joined(table(FIRST, 1, FOOT), table([HEADER, "|Wool|8"], 2, HEAD))
    assert rows_of(whole) == [*FIRST, "|Wool|8"]


@pytest.mark.parametrize(
    "following",
    [
        [block("Table 4. Departures", Kind.CAPTION, page=2), table(FIRST, 2, HEAD)],
        [table(["Ship|Master|Crew", "Tern|Ross|12"], 2, HEAD)],
        [table(["Leith|340", "Hull|95"], 2, HEAD)],
        [table(FIRST, 2, MIDDLE)],
        [table(FIRST, 3, HEAD)],
        [table(FIRST, 2, HEAD, source="model")],
    ],
    ids=["own caption", "own header", "other columns", "low on the page", "a page apart", "other source"],
)
def test_different_tables_stay_apart(following):
    assert len(joined(table(FIRST, 1, FOOT), *following)) == 1 + len(following)


def test_a_table_that_had_room_to_go_on_has_ended():
    assert len(joined(table(FIRST, 1, MIDDLE), table(FIRST, 2, HEAD))) == 2


def long_table():
    def rows(page):
        return [HEADER, *(f"Port {page}x{row}|Coal|{row}" for row in range(20))]

    (whole,) = joined(*(table(rows(page), page, WHOLE) for page in (1, 2, 3, 4)))
    return Block.model_validate_json(whole.model_dump_json())


@pytest.mark.parametrize("size", [200, 700])
def test_each_chunk_of_a_joined_table_cites_the_pages_of_its_own_rows(size):
    chunks = document(long_table()).chunks(size=size)
    assert len(chunks) > 1
    for chunk in chunks:
        own = [page for page in (1, 2, 3, 4) if f"Port {page}x" in chunk.text]
        assert chunk.pages == own
        assert [(place.page, place.bbox) for place in chunk.locations] == [(page, WHOLE) for page in own]


def test_a_table_stored_without_its_rows_places_cites_all_its_pages():
    stored = Block.model_validate(long_table().model_dump(exclude={"location_rows"}))
    assert {tuple(chunk.pages) for chunk in document(stored).chunks(size=200)} == {(1, 2, 3, 4)}


def test_a_row_that_runs_over_the_break_is_on_both_pages():
    (whole,) = joined(table(FIRST, 1, FOOT), table(["|marshes|", "Cork|Wool|8"], 2, HEAD))
    assert whole.location_rows == [(0, 3), (2, 4)]
