import json

import pytest

from pagelift.pipeline import Document, Kind
from pagelift.pipeline.render.mineru.items import items_by_page
from tests.fixtures import block, pages


def document(*blocks):
    return Document(file_name="a.pdf", sha256="0" * 64, pages=pages(2), blocks=list(blocks))


def figure(top, number):
    return block("Plan " * 12, Kind.FIGURE, (72, top, 300, top + 100), image=f"images/page-1-{number}.png")


def caption(top):
    return block("Figure 1: Quay", Kind.CAPTION, (72, top, 300, top + 10))


@pytest.mark.parametrize(("top", "owner"), [(205, 0), (225, 1)])
def test_a_caption_between_two_figures_goes_with_the_nearer_in_every_output(top, owner):
    made = document(figure(100, 0), caption(top), figure(240, 1))
    assert made.blocks[1].caption_of == 2 * owner
    assert ["Quay" in chunk.text for chunk in made.chunks(size=110)].index(True) == owner
    items = items_by_page(made.blocks, made.pages)[1]
    assert [bool(item.captions) for item in items].index(True) == owner


def test_a_link_reaches_past_furniture_but_not_past_text():
    assert document(figure(100, 0), block("7", Kind.PAGE_FOOTER), caption(205)).blocks[2].caption_of == 0
    assert document(figure(100, 0), block("Text."), caption(205)).blocks[2].caption_of is None


def test_a_distant_caption_is_plain_text_for_mineru():
    made = document(figure(100, 0), caption(400))
    assert [item.type for item in items_by_page(made.blocks, made.pages)[1]] == ["image", "text"]


def test_a_document_stored_without_links_gets_them_on_loading(tmp_path):
    made = document(figure(100, 0), caption(205), figure(240, 1))
    stored = json.loads(made.to_json())
    del stored["blocks"][1]["caption_of"]
    (tmp_path / "a.json").write_text(json.dumps(stored))
    loaded = Document.load(tmp_path / "a.json")
    assert loaded.blocks[1].caption_of == 0
    assert loaded.chunks(size=110) == made.chunks(size=110)
