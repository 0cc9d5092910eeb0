"""What a slide's text, tables, pictures, notes and hidden parts become."""

import io

import pytest
from PIL import Image

from pagelift.pipeline.document.errors import ReadError

from .decks import Result, graphic, paragraph, run, shape, slide, title, write_deck
from .packages import XMLNS

BODY = 'idx="1"'
NO_BULLET = "<a:buNone/>"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "deck.pptx"


@pytest.fixture
def read(path):
    """The shapes are on the second slide, after a cover."""
    return lambda *shapes, **more: Result(write_deck(path, slide(title("Cover")), slide(*shapes), **more), 2)


def numbered(text, level=0, scheme="arabicPeriod", start=1):
    return paragraph(text, level, f'<a:buAutoNum type="{scheme}" startAt="{start}"/>')


def cell(text, attributes=""):
    return f"<a:tc {attributes}><a:txBody>{paragraph(text)}</a:txBody></a:tc>"


def test_slides_follow_the_presentation_with_their_titles_first(read, path):
    assert read(shape("Text"), title(run("Two") + "<a:br/>" + run("lines"))).lines == ["## Two lines", "Text"]
    assert Result(path, 1).lines == ["# Cover"]


def test_bullets_are_inherited_unless_the_layout_or_the_paragraph_has_none(read):
    layout = shape(box=(50, 460, 600, 40), placeholder='idx="2"', style=f"<a:lvl1pPr>{NO_BULLET}</a:lvl1pPr>")
    items = [paragraph("Lead", 0, NO_BULLET), paragraph("a", 1), paragraph("b", 1), paragraph("c", 2)]
    shapes = shape("Source", box=None, placeholder='idx="2"'), shape(*items, box=None, placeholder=BODY)
    assert read(*shapes, layout=layout).lines == ["Lead", "- a", "- b", "  - c", "Source"]


def test_numbers_run_on_past_deeper_and_empty_items_and_restart_after_text(read):
    inner = numbered("x", 1, "alphaLcParenBoth")
    items = [numbered("a"), inner, inner, numbered(""), numbered("b"), inner, "Text", numbered("c")]
    blocks = read(shape(*items, numbered("d", 0, "romanUcPeriod", 4))).page.blocks
    assert [block.label for block in blocks] == ["1.", "(a)", "(b)", "2.", "(a)", None, "1.", "IV."]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (run("site", "", '<a:hlinkClick r:id="link"/>'), ["[site](https://example.com)"]),
        (run("\uf061 ray", "", '<a:sym typeface="Symbol"/>'), ["α ray"]),
        (run("m") + run("2", 'baseline="30000"'), ["m<sup>2</sup>"]),
        (run("• typed"), ["- typed"]),
        (run("# not a heading"), ["\\# not a heading"]),
        (run("if a:\n  b", "", '<a:latin typeface="Consolas"/>'), ["```", "if a:", "  b", "```"]),
    ],
)
def test_runs(read, content, lines):
    assert read(shape(content), links=[("link", "hyperlink", "https://example.com")]).lines == lines


def test_an_equation_is_read_once_and_not_as_its_picture(read):
    equation = shape("<a14:m><m:oMathPara><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></m:oMathPara></a14:m>")
    branches = f'<mc:Choice Requires="a14">{equation}</mc:Choice><mc:Fallback>{shape("no")}</mc:Fallback>'
    assert read(f"<mc:AlternateContent>{branches}</mc:AlternateContent>").lines == ["$$", "x", "$$"]


@pytest.mark.parametrize("lists_covered_cells", [True, False])
def test_merged_cells_span(read, lists_covered_cells):
    covered = cell("", 'hMerge="1"') if lists_covered_cells else ""
    rows = [
        cell("Item", 'rowSpan="2"') + cell("Sales", 'gridSpan="2"') + covered,
        covered + cell("Q1") + cell("Q2"),
        cell("Tea") + cell("1") + cell("2"),
    ]
    table = "".join(f"<a:tr>{row}</a:tr>" for row in rows)
    (block,) = read(graphic(f"<a:tbl>{table}</a:tbl>")).page.blocks
    assert block.text == "Item\tSales\nQ1\tQ2\nTea\t1\t2"
    assert [(each.column, each.row_span, each.column_span) for each in block.cells if each.header] == [
        (0, 2, 1),
        (1, 1, 2),
        (1, 1, 1),
        (2, 1, 1),
    ]


def test_a_picture_keeps_its_alt_text_and_a_missing_one_is_a_finding(read):
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, "PNG")
    fill = '<p:blipFill><a:blip r:embed="picture"/></p:blipFill>'
    picture = f'<p:pic><p:nvPicPr><p:cNvPr descr="A map"/></p:nvPicPr>{fill}</p:pic>'
    result = read(picture, links=[("picture", "image", "a.png")], parts={"ppt/a.png": file.getvalue()})
    assert (result.lines, result.codes) == (["![A map](images/page-2-1.png)"], [])
    assert read(picture).codes == ["object_unread"]


def test_notes_and_comments_follow_the_content(read):
    notes = shape("Say this", placeholder='type="body"'), shape("2", placeholder='type="sldNum"')
    parts = {
        "ppt/notes.xml": slide(*notes, tag="notes"),
        "ppt/comments.xml": f'<p:cmLst {XMLNS}><p:cm authorId="0"><p:text>Check</p:text></p:cm></p:cmLst>',
        "ppt/authors.xml": f'<p:cmAuthorLst {XMLNS}><p:cmAuthor id="0" name="Editor"/></p:cmAuthorLst>',
    }
    links = [("notes", "notesSlide", "notes.xml"), ("comments", "comments", "comments.xml")]
    assert read(shape("Text"), links=links, parts=parts).lines == [
        "Text",
        "**Speaker notes**",
        "Say this",
        "[^p2-c1]",
        "[^p2-c1]: Comment by Editor: Check",
    ]


def test_numbers_and_what_several_slides_show_are_furniture(path):
    number = shape(run("Page ") + '<a:fld type="slidenum"><a:t>‹#›</a:t></a:fld>')
    content = slide(shape("Draft", box=(50, 500, 200, 30), placeholder='type="ftr"'), number)
    repeated = Result(write_deck(path, content, content, layout=shape("Motto")), 2)
    assert (repeated.lines, repeated.furniture) == ([], ["Draft", "Page 2", "Motto"])
    single = Result(write_deck(path, content, layout=shape("Motto")))
    assert (single.lines, single.furniture) == (["Motto", "Draft"], ["Page 1"])


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (shape("Secret", attributes='hidden="1"'), "hidden_text"),
        (shape("Parked", box=(730, 0, 100, 50)), "text_off_page"),
        (graphic('<p:oleObj progId="Equation.3"/>'), "object_unread"),
        (graphic('<c:chart r:id="missing"/>'), "object_unread"),
    ],
)
def test_what_is_left_out_is_a_finding(read, content, code):
    result = read(content)
    assert (result.lines, result.codes) == ([], [code])


def test_an_embedded_file_is_read_in_place(read, tmp_path):
    inner = write_deck(tmp_path / "inner.pptx", slide(title("Inside"))).read_bytes()
    links = [("object", "package", "inner.pptx")]
    result = read(graphic('<p:oleObj r:id="object"/>'), links=links, parts={"ppt/inner.pptx": inner})
    assert (result.lines, result.codes) == (["Inside"], [])


def test_a_hidden_or_damaged_slide_costs_only_itself(path):
    write_deck(path, slide(title("Spare"), attributes='show="0"'), "<broken", slide(title("Last")))
    assert (Result(path, 1).lines, Result(path, 1).codes) == ([], ["hidden_text"])
    with pytest.raises(ReadError, match="damaged"):
        Result(path, 2)
    assert Result(path, 3).lines == ["## Last"]


def test_a_damaged_layout_leaves_the_slides_own_text(read):
    result = read(title("Kept"), parts={"ppt/layout.xml": "<broken"})
    assert (result.lines, result.codes) == (["## Kept"], ["text_unread"])
