import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagelift.pipeline import Cell, Document, InputError, Kind, Span, Style
from tests.fixtures import PROSE, block, pages


def document(*blocks, **fields):
    return Document(file_name="a.pdf", sha256="0" * 64, pages=pages(3), blocks=list(blocks), **fields)


def heading(text, level):
    return block(text, Kind.HEADING, level=level)


def table(rows, width=2, text="r{row}c{column}"):
    return block(
        kind=Kind.TABLE,
        spans=[],
        cells=[
            Cell(
                row=row, column=column, header=not row, spans=[Span(text=text.format(row=row, column=column))]
            )
            for row in range(rows)
            for column in range(width)
        ],
    )


def test_chunks_follow_the_headings_and_say_where_they_are():
    blocks = [
        heading("Lease", 1),
        heading("Rent", 2),
        block("Due monthly.", page=2),
        block("7", Kind.PAGE_FOOTER),
    ]
    first, second = document(*blocks, heading("Term", 2), block("A year.")).chunks()
    assert (first.text, first.headings, first.pages) == (
        "# Lease\n\n## Rent\n\nDue monthly.",
        ["Lease", "Rent"],
        [1, 2],
    )
    assert blocks[2].locations[0] in first.locations
    assert (second.text, second.headings) == ("## Term\n\nA year.", ["Lease", "Term"])


def test_ids_are_unique_and_do_not_depend_on_what_comes_before():
    section = [heading("Rent", 1), block("Due.")]
    ids = [chunk.id for chunk in document(block("Preface."), *section, *section).chunks()]
    assert len(set(ids)) == 3
    assert document(*section).chunks()[0].id == ids[1]


def test_a_long_paragraph_is_cut_after_sentences():
    texts = [chunk.text for chunk in document(block(PROSE)).chunks(size=130)]
    assert " ".join(texts) == PROSE
    assert [text[-1] for text in texts] == ["."] * 3


def test_a_table_that_fits_stays_whole_with_its_caption():
    texts = [
        c.text for c in document(block(PROSE), block("Table 1", Kind.CAPTION), table(8)).chunks(size=320)
    ]
    assert (texts[0], texts[1].split("\n")[0], len(texts)) == (PROSE, "Table 1", 2)


@pytest.mark.parametrize(("top", "chunk"), [(205, 0), (280, 1)])
def test_a_caption_between_two_tables_stays_with_the_nearer(top, chunk):
    first, second = (
        block(kind=Kind.TABLE, cells=table(8).cells, box=(72, y, 300, y + 100)) for y in (100, 300)
    )
    chunks = document(first, block("Table 2", Kind.CAPTION, (72, top, 300, top + 12)), second).chunks(
        size=220
    )
    assert len(chunks) == 2 and "Table 2" in chunks[chunk].text


def test_a_long_table_repeats_its_header():
    chunks = [chunk.text.split("\n") for chunk in document(table(40)).chunks(size=200)]
    assert len(chunks) > 1
    assert {lines[0] for lines in chunks} == {"| r0c0 | r0c1 |"}
    assert [line for lines in chunks for line in lines[2:]] == [f"| r{n}c0 | r{n}c1 |" for n in range(1, 40)]


def test_a_long_table_without_a_header_repeats_no_row():
    long = table(40)
    for cell in long.cells:
        cell.header = False
    chunks = document(long).chunks(size=200)
    assert len(chunks) > 1
    assert "".join(chunk.text for chunk in chunks).count("r0c0") == 1


def test_a_footnote_goes_with_its_marker():
    marked = block(spans=[Span(text="Due"), Span(text="1", styles=(Style.SUPERSCRIPT,), note="1")])
    chunks = document(marked, heading("Term", 1), block("Monthly.", Kind.FOOTNOTE, note="1")).chunks()
    assert [chunk.text for chunk in chunks] == ["Due[^1]\n\n[^1]: Monthly.", "# Term"]


TEXTS = st.lists(st.sampled_from(["word ", "中文", ". ", "*", "x" * 70]), min_size=1, max_size=40).map(
    "".join
)
KINDS = st.sampled_from([Kind.PARAGRAPH, Kind.HEADING, Kind.LIST_ITEM, Kind.CODE, Kind.CAPTION])
BLOCKS = st.builds(block, TEXTS, KINDS) | st.builds(table, st.integers(1, 6), st.integers(1, 4), TEXTS)


@settings(max_examples=40)
@given(st.lists(BLOCKS, max_size=5), st.integers(100, 400))
def test_no_chunk_is_too_long_and_no_text_is_lost(blocks, size):
    texts = [chunk.text for chunk in document(*blocks).chunks(size=size)]
    assert all(len(text) <= size for text in texts)
    for letter in "x中*":
        assert "".join(texts).count(letter) >= "".join(found.text for found in blocks).count(letter)


def test_a_saved_document_loads_back_with_its_images(tmp_path):
    name = "images/page-1-1.png"
    original = document(
        heading("Lease", 1), block("", Kind.FIGURE, image=name), table(3), images={name: b"png"}
    )
    original.save(tmp_path / "a", formats=["chunks"], chunk_size=500)
    loaded = Document.load(tmp_path / "a" / "a.json")
    assert loaded == original
    lines = (tmp_path / "a" / "a.chunks.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == [chunk.id for chunk in loaded.chunks(size=500)]
    loaded.save(tmp_path / "a")
    assert not (tmp_path / "a" / "a.chunks.jsonl").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:40], "not a document that Pagelift saved"),
        (lambda text: text.replace('"schema_version": 1', '"schema_version": 9'), "upgrade Pagelift"),
        (lambda text: text.replace("images/page-1-1.png", "../../other.png"), "blocks.0.image"),
    ],
)
def test_a_json_that_is_not_ours_is_refused(tmp_path, change, cause):
    (tmp_path / "a.json").write_text(
        change(document(block("", Kind.FIGURE, image="images/page-1-1.png")).to_json())
    )
    with pytest.raises(InputError, match=cause):
        Document.load(tmp_path / "a.json")
