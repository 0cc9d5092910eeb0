import io

import xlsxwriter
from PIL import Image

from pagelift.pipeline import Kind
from tests.pipeline.readers.office.word.documents import cell, p, table, w, write_document


def png():
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, "PNG")
    return file.getvalue()


def inline(content):
    return w("r", w("drawing", f'<wp:inline><wp:docPr descr="A map"/>{content}</wp:inline>'))


def text_box(text, left=0, top=0):
    """As Word writes it: twice."""
    story = w("txbxContent", p(text))
    place = "".join(
        f"<wp:position{axis}><wp:posOffset>{offset}</wp:posOffset></wp:position{axis}>"
        for axis, offset in zip("HV", (left, top), strict=True)
    )
    anchor = f'<wp:anchor>{place}<wp:extent cx="100" cy="100"/><wps:wsp>{story}</wps:wsp></wp:anchor>'
    new = f'<mc:Choice Requires="wps">{w("drawing", anchor)}</mc:Choice>'
    old = f"<mc:Fallback>{w('pict', f'<v:shape>{story}</v:shape>')}</mc:Fallback>"
    return w("r", f"<mc:AlternateContent>{new}{old}</mc:AlternateContent>")


PICTURE = inline('<a:blip r:embed="i"/>')
INSERTED = '<w:altChunk r:id="c"/>'


def inserted(name, content):
    return {"links": [("c", "aFChunk", name)], "files": {f"word/{name}": content}}


def test_text_boxes_come_once_in_rows_after_their_paragraph(read):
    boxes = text_box("Last", top=500), text_box("Right", left=500), text_box("Left", top=10)
    assert read(p("One ", *boxes, "sentence")).lines == ["One sentence", "Left", "Right", "Last"]


def test_the_shapes_of_an_old_group_are_read_from_the_top(read):
    shapes = "".join(
        f'<v:rect style="left:0;top:{top};width:9;height:9">{w("txbxContent", p(text))}</v:rect>'
        for text, top in (("Lower", 50), ("Upper", 0))
    )
    assert read(p(w("r", w("pict", f"<v:group>{shapes}</v:group>")))).lines == ["Upper", "Lower"]


def test_a_picture_keeps_its_description_and_its_caption(read):
    parts = {"links": [("i", "image", "a.png")], "files": {"word/a.png": png()}}
    result = read(p(PICTURE), p("Figure 1: The bay"), **parts)
    assert result.lines == ["![A map](images/page-1-1.png)", "Figure 1: The bay"]
    assert (result.page.blocks[1].kind, list(result.page.images.values())) == (Kind.CAPTION, [png()])


def test_a_linked_picture_is_reported_and_never_opened(read, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    result = read(p(PICTURE), links=[("i", "image", (tmp_path / "a.png").as_uri())])
    assert (result.page.images, result.codes) == ({}, ["object_unread"])


def test_an_object_that_cannot_be_read_is_named(read):
    result = read(p(w("r", w("object", '<o:OLEObject ProgID="Visio.Drawing.11"/>'))))
    assert "Visio.Drawing.11" in result.page.findings[0].message


def test_an_embedded_workbook_gives_its_cells_in_the_body_and_in_a_cell(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([("Port", "Ships"), ("Oslo", 7)]):
            sheet.write_row(number, 0, row)
    embedded = p(w("r", w("object", '<o:OLEObject r:id="c"/>')))
    parts = inserted("b.xlsx", file.getvalue())
    assert "| Oslo | 7 |" in read(embedded, **parts).lines
    assert "Oslo" in read(table(["Traffic", cell(embedded)]), **parts).markdown


def test_an_inserted_document_brings_its_pictures_and_notes(read, tmp_path):
    def noted(text):
        parts = {"footnotes": w("footnote", p(f"{text} note"), id=1)}
        return p(text, w("r", w("footnoteReference", id=1))), parts

    paragraph, notes = noted("Inner")
    picture = {"links": [("i", "image", "a.png")], "files": {"word/a.png": png()}}
    inner = write_document(tmp_path / "inner.docx", paragraph, p(PICTURE), **picture, **notes)
    paragraph, notes = noted("Outer")
    result = read(paragraph, INSERTED, **inserted("b.docx", inner.read_bytes()), **notes)
    body = ["Outer[^1]", "Inner[^2]", "![A map](images/page-1-1.png)"]
    assert result.lines == [*body, "[^1]: Outer note", "[^2]: Inner note"]
    assert list(result.page.images.values()) == [png()]


def test_an_inserted_page_is_read_and_rtf_is_reported(read):
    assert read(INSERTED, **inserted("b.htm", "<h1>Tides</h1>")).markdown == "# Tides"
    assert read(INSERTED, **inserted("b.rtf", r"{\rtf1 Tides}")).codes == ["object_unread"]


def test_files_that_lie_too_deep_are_reported(read, tmp_path):
    content = b""
    for depth in reversed(range(1, 6)):
        path = write_document(tmp_path / "b.docx", p(f"x{depth}"), INSERTED, **inserted("b.docx", content))
        content = path.read_bytes()
    result = read(INSERTED, **inserted("b.docx", content))
    assert (result.lines, result.codes) == (["x1", "x2", "x3"], ["object_unread"])


def test_a_chart_gives_its_data_and_smartart_its_text(read):
    def points(name, text):
        return f'<c:{name}><c:pt idx="0"><c:v>{text}</c:v></c:pt></c:{name}>'

    series = f"<c:ser><c:tx><c:v>Ships</c:v></c:tx>{points('cat', 'May')}{points('val', 7)}</c:ser>"
    chart = f"<c:chart><c:plotArea><c:barChart>{series}</c:barChart></c:plotArea></c:chart>"
    point = '<dgm:pt modelId="1"><dgm:t><a:p><a:r><a:t>Moor</a:t></a:r></a:p></dgm:t></dgm:pt>'
    drawings = inline('<c:chart r:id="chart"/>'), inline('<dgm:relIds r:dm="data"/>')
    result = read(p(*drawings), chart=chart, data=f"<dgm:ptLst>{point}</dgm:ptLst>")
    assert (result.lines, result.codes) == (["|  | Ships |", "| --- | --- |", "| May | 7 |", "- Moor"], [])


def test_wordart_and_a_pasted_shape_give_their_text(read):
    shape = "<a:txSp><a:txBody><a:p><a:r><a:t>Pasted</a:t></a:r></a:p></a:txBody></a:txSp>"
    art = w("r", w("pict", '<v:shape><v:textpath string="Sale"/></v:shape>'))
    assert read(p(art, inline(shape))).lines == ["Sale", "Pasted"]
