"""Text, HTML, and the options for images and furniture."""

import lxml.html
import pytest

from pagelift.pipeline import Box, Cell, Document, Kind, Span, Style
from pagelift.pipeline.document.schema import CellPicture
from tests.fixtures import block, pages

IMAGE = "images/page-1-1.png"


def document_of(*blocks, **fields):
    images = {IMAGE: b"png"}
    return Document(
        file_name="a.pdf", sha256="", pages=pages(1), blocks=list(blocks), images=images, **fields
    )


def page_of(*blocks, **fields):
    return lxml.html.fromstring(document_of(*blocks, **fields).render("html"))


PICTURES = [CellPicture(bbox=Box(0, 0, 9, 9), image=IMAGE)]
PICTURED = document_of(
    block("tick label", Kind.FIGURE, image=IMAGE, lettering=["label"]),
    block("unread words", Kind.TABLE, image=IMAGE),
    block("lost signs", Kind.FORMULA, image=IMAGE),
    block(kind=Kind.TABLE, cells=[Cell(row=0, column=0, spans=[Span(text="logo")], pictures=PICTURES)]),
)


@pytest.mark.parametrize("name", ["markdown", "chunks", "json", "text", "html"])
def test_omitting_images_loses_no_text(name):
    text = PICTURED.render(name, images="omit")
    assert all(words in text for words in ("tick", "label", "unread words", "lost signs", "logo"))
    assert not any(part in text for part in (IMAGE, "<img", "![", "base64"))
    assert PICTURED.markdown.count(IMAGE) == 4


def test_omitting_images_writes_none_and_embedding_links_to_none(tmp_path):
    PICTURED.save(tmp_path / "a")
    PICTURED.save(tmp_path / "a", images="omit")
    assert list(tmp_path.rglob("*.png")) == []
    for text in (PICTURED.render(images="embed"), PICTURED.render("html")):
        assert (text.count("data:image/png;base64,cG5n"), text.count(IMAGE)) == (4, 0)
    assert "base64" not in PICTURED.render("chunks", images="embed")


@pytest.mark.parametrize("name", ["markdown", "chunks", "text", "html"])
def test_furniture_is_kept_on_request(name):
    document = document_of(block("Confidential", Kind.PAGE_HEADER), block("Body"))
    assert "Confidential" not in document.render(name)
    assert "Confidential" in document.render(name, keep_furniture=True)


def test_text_has_no_markup_and_keeps_the_meaning():
    spans = [
        Span(text="a*b ", styles=(Style.BOLD,)),
        Span(text="10"),
        Span(text="-3", styles=(Style.SUPERSCRIPT,)),
        Span(text="1", styles=(Style.SUPERSCRIPT,), note="1"),
    ]
    cells = [
        Cell(row=0, column=0, column_span=2, spans=[Span(text="x\ny")]),
        Cell(row=0, column=2, spans=spans[1:2]),
    ]
    document = document_of(
        block("Head", Kind.HEADING),
        block(spans=spans),
        block("one", Kind.LIST_ITEM, label="(a)"),
        block("two\x1b", Kind.LIST_ITEM, level=2),
        block(kind=Kind.TABLE, cells=cells),
        block("Note", Kind.FOOTNOTE, label="1", note="1"),
    )
    assert document.render("text") == "Head\n\na*b 10⁻³[1]\n\n(a) one\n  - two\n\nx y\t\t10\n\n[1] Note\n"


def test_html_nests_lists_links_notes_and_sets_mathematics():
    page = page_of(
        block("a", Kind.LIST_ITEM, label="3."),
        block("b", Kind.LIST_ITEM, level=3),
        block("c", Kind.LIST_ITEM, level=2, label="(i)"),
        block("d", Kind.LIST_ITEM, label="4."),
        block(spans=[Span(text="x^2", styles=(Style.MATH,)), Span(text="*", note="n1")]),
        block("Note", Kind.FOOTNOTE, label="*", note="n1"),
    )
    assert page.xpath("body/ol/li/@value") == ["3", "4"]
    assert [item.text_content() for item in page.xpath("body/ol/li[1]/*/li")] == ["b", "(i) c"]
    assert page.xpath("//math//msup/*/text()") == ["x", "2"]
    assert page.xpath("//sup/a/@href") == ["#note-n1"]
    assert page.get_element_by_id("note-n1").text_content() == "* Note"


def test_a_documents_text_stays_text_in_html():
    text = '"></title><script>x</script><b onclick=x>'
    blocks = [block(text, kind, label=text, image=IMAGE) for kind in Kind]
    blocks.append(block(spans=[Span(text="a", link="javascript:x"), Span(text=text, note="n")]))
    blocks.append(block(kind=Kind.FORMULA, spans=[Span(text=rf"\text{{{text}}}", styles=(Style.MATH,))]))
    page = page_of(*blocks, title=text)
    assert page.findtext("head/title") == text
    assert page.xpath("//script | //@onclick | //@href[not(starts-with(., '#'))]") == []
