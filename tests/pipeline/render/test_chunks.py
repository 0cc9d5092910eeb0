import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from pagelift.pipeline import Cell, Document, Finding, FindingCode, InputError, Kind, Span, Style
from tests.fixtures import PROSE, block, pages


def document(*blocks, **fields):
    return Document(file_name="a.pdf", sha256="0" * 64, pages=pages(3), blocks=list(blocks), **fields)


def heading(text, level):
    return block(text, Kind.HEADING, level=level)


def figure(words=""):
    return block(words, Kind.FIGURE, image="images/page-1-1.png")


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
    note = block("Monthly.", Kind.FOOTNOTE, note="1")
    chunks = document(marked, heading("Term", 1), block("A year."), note).chunks()
    assert [chunk.text for chunk in chunks] == ["Due[^1]\n\n[^1]: Monthly.", "# Term\n\nA year."]


def test_a_chunk_names_its_file_title_and_kinds_and_whether_to_review_it():
    blocks = [heading("Rent", 1), block("Due."), table(2), heading("Term", 1), block("A year.", page=2)]
    made = document(*blocks, title="Lease")
    made.pages[1].add_finding(Finding.of(FindingCode.LOW_CONFIDENCE, "unsure"))
    first, second = made.chunks()
    assert (first.file_name, first.title, first.kinds) == (
        "a.pdf",
        "Lease",
        ["heading", "paragraph", "table"],
    )
    assert (first.needs_review, second.needs_review) == (False, True)


def test_the_text_for_embedding_has_the_headings_in_front_once_and_no_pictures():
    blocks = [heading("Lease", 1), heading("Rent", 2), figure("Deposit"), block(PROSE), block(PROSE)]
    first, second = document(*blocks, title="Lease").chunks(size=450)
    assert first.embedding_text == f"Lease\nRent\n\nDeposit\n\n{PROSE}"
    assert second.embedding_text == f"Lease\nRent\n\n{PROSE}"


@pytest.mark.parametrize("size", [200, 290, 2000])
def test_no_chunk_is_only_headings_or_pictures(size):
    blocks = [heading("Empty", 1), heading("Plan", 1), figure(), heading("Rent", 1), block(PROSE), figure()]
    blocks += [
        block(PROSE),
        *(figure() for _ in range(90)),
        block(PROSE),
        figure("0 5 10"),
        heading("End", 1),
    ]
    chunks = document(*blocks).chunks(size=size)
    assert all(Kind.PARAGRAPH in chunk.kinds for chunk in chunks)
    assert all(word in "".join(chunk.text for chunk in chunks) for word in ("Empty", "Plan", "0 5 10", "End"))


def test_a_document_of_headings_alone_keeps_them():
    assert [chunk.text for chunk in document(heading("Lease", 1)).chunks()] == ["# Lease"]
    assert document(figure()).chunks() == []


def test_a_short_last_paragraph_takes_the_one_before_it():
    chunks = document(block(PROSE), block(PROSE), block("Signed.")).chunks(size=2 * len(PROSE) + 4)
    assert [chunk.text for chunk in chunks] == [PROSE, f"{PROSE}\n\nSigned."]


def test_an_overlap_repeats_whole_sentences_within_a_section_only():
    sentences = [f"Ship {number} came in." for number in range(40)]
    made = document(block(" ".join(sentences)), heading("Term", 1), block("A year."))
    *chunks, last = (chunk.text for chunk in made.chunks(size=200, chunk_overlap=40))
    assert last == "# Term\n\nA year."
    for before, after in pairwise(chunks):
        repeated = after.partition("\n\n")[0]
        assert repeated.startswith("Ship") and before.endswith(repeated) and 15 < len(repeated) <= 40
    assert " ".join(text.rpartition("\n\n")[2] for text in chunks) == " ".join(sentences)


def test_an_address_that_is_longer_than_a_chunk_becomes_text():
    link = "https://example.org/" + "q" * 300
    texts = [c.text for c in document(block(spans=[Span(text="Tides", link=link)])).chunks(size=100)]
    assert max(map(len, texts)) <= 100 and len(texts) <= 5
    assert "".join(texts).replace(" ", "") == f"Tides({link})"


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    """It pads and truncates, as the files of embedding models do."""
    letters = [*"abcdefghijklmnopqrstuvwxyz"]
    words = ["[UNK]", "[CLS]", "[SEP]", "word", "the", *letters, *(f"##{letter}" for letter in letters)]
    made = Tokenizer(models.WordPiece({word: index for index, word in enumerate(words)}, unk_token="[UNK]"))
    made.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    made.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    path = str(tmp_path_factory.mktemp("tokenizer") / "tokenizer.json")
    made.enable_truncation(16)
    made.enable_padding(length=16)
    made.save(path)
    made.no_truncation()
    made.no_padding()
    return path, lambda text: len(made.encode(text))


def test_sizes_may_be_in_tokens(tokenizer):
    path, count = tokenizer
    chunks = document(heading("the word", 1), block("word " * 1000)).chunks(size=100, chunk_tokenizer=path)
    assert len(chunks) == 11
    assert 95 <= max(count(chunk.embedding_text) for chunk in chunks) <= 100


def test_a_tokenizer_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"cannot load the tokenizer .*none\.json"):
        document().chunks(chunk_tokenizer=str(tmp_path / "none.json"))


TEXTS = st.lists(st.sampled_from(["word ", "中文", ". ", "*", "x" * 70]), min_size=1, max_size=40).map(
    "".join
)
KINDS = st.sampled_from([Kind.PARAGRAPH, Kind.HEADING, Kind.LIST_ITEM, Kind.CODE, Kind.CAPTION])
BLOCKS = st.builds(block, TEXTS, KINDS) | st.builds(table, st.integers(1, 6), st.integers(1, 4), TEXTS)
BLOCKS |= st.builds(figure, TEXTS | st.just("")) | st.just(block("(In millions)"))


@settings(max_examples=40)
@given(
    blocks=st.lists(BLOCKS, max_size=6),
    size=st.integers(100, 400),
    overlap=st.sampled_from([0, 30, 99]),
    tables=st.sampled_from(["auto", "html", "compact"]),
    in_tokens=st.booleans(),
)
def test_no_chunk_is_too_long_and_no_text_is_lost(tokenizer, blocks, size, overlap, tables, in_tokens):
    path, count = tokenizer if in_tokens else (None, len)
    chunks = document(*blocks).chunks(size=size, chunk_overlap=overlap, tables=tables, chunk_tokenizer=path)
    texts = [chunk.text for chunk in chunks]
    assert all(count(chunk.text) <= size >= count(chunk.embedding_text) for chunk in chunks)
    assert len({chunk.id for chunk in chunks}) == len(chunks)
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
