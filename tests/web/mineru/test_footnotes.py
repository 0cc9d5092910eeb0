"""RAGFlow indexes a figure's or a table's footnotes, and drops a page's."""

import pytest

from pagelift.pipeline import Document, Kind
from pagelift.pipeline.document.schema import Location, Span
from pagelift.pipeline.render.mineru.content_lists import content_list
from pagelift.pipeline.render.mineru.items import items_by_page
from tests.fixtures import block, pages

BODIES = [(Kind.FIGURE, "image"), (Kind.TABLE, "table")]


def body(kind):
    return block("", kind, (72, 100, 300, 200))


def line(text, kind, top, **fields):
    return block(text, kind, (72, top, 300, top + 10), **fields)


def entries(*blocks):
    made = Document(file_name="a.pdf", sha256="0" * 64, pages=pages(2), blocks=list(blocks))
    return content_list(made.pages, items_by_page(made.blocks, made.pages))


@pytest.mark.parametrize(("kind", "name"), BODIES)
@pytest.mark.parametrize("caption_place", [0, 1, 2])
def test_notes_go_with_their_body_wherever_its_caption_stands(kind, name, caption_place):
    blocks = [body(kind), line("Source: us", Kind.FOOTNOTE, 215)]
    blocks.insert(caption_place, line("Quay", Kind.CAPTION, (85, 203, 228)[caption_place]))
    (entry,) = entries(*blocks, line("In metres", Kind.FOOTNOTE, 240))
    assert entry[f"{name}_caption"] == ["Quay"]
    assert entry[f"{name}_footnote"] == ["Source: us", "In metres"]


@pytest.mark.parametrize(("kind", "name"), BODIES)
def test_a_note_is_the_pages_if_the_text_cites_it_and_the_bodys_if_the_caption_does(kind, name):
    def cited_from(host_kind):
        host = line("Quay", host_kind, 85)
        host.spans.append(Span(text="1", note="1"))
        return entries(host, body(kind), line("In metres", Kind.FOOTNOTE, 205, note="1"))

    assert [entry["type"] for entry in cited_from(Kind.PARAGRAPH)] == ["text", name, "page_footnote"]
    assert [entry[f"{name}_footnote"] for entry in cited_from(Kind.CAPTION)] == [["In metres"]]


def test_a_note_far_below_a_figure_or_after_text_is_the_pages():
    assert entries(body(Kind.FIGURE), line("Far", Kind.FOOTNOTE, 700))[-1]["type"] == "page_footnote"
    after_text = entries(body(Kind.TABLE), line("Text.", Kind.PARAGRAPH, 205), line("No", Kind.FOOTNOTE, 220))
    assert after_text[-1]["type"] == "page_footnote"


def test_a_note_under_the_last_page_of_a_joined_table_is_the_tables():
    table = body(Kind.TABLE)
    table.locations.append(Location(page=2, bbox=(72, 50, 300, 90)))
    note = line("Source: us", Kind.FOOTNOTE, 95)
    note.locations = [Location(page=2, bbox=note.bbox)]
    assert [entry["table_footnote"] for entry in entries(table, note)] == [["Source: us"]]
