"""The format `pdf`: the input, with invisible text where it had none."""

import io

import pymupdf
import pytest
from PIL import Image

from pagelift.pipeline import Box, Document, InputError, Kind, Page, TextLine, TextWord
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.render.overlay import overlay_of
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.runtime.fingerprint import file_digest
from tests.fixtures import PROSE, add_scan, block, new_pdf, picture_of, prose_pdf, saved

WORDS = {"Berth": Box(72, 100, 110, 111.4), "fees": Box(116, 100, 140, 111.4)}


def read_line(words=WORDS, text=None, angle=0):
    return TextLine(
        text=text or " ".join(words),
        bbox=Box.around(words.values()),
        source="model",
        angle=angle,
        font_size=12,
        words=[TextWord(text=word, bbox=box) for word, box in words.items()],
    )


def scan(count=1):
    pdf = new_pdf()
    picture = new_pdf().new_page(width=400, height=300)
    picture.draw_circle((100, 100), 50, fill=(1, 0, 0))
    for _ in range(count):
        add_scan(pdf, picture)
    return pdf


@pytest.fixture
def made(tmp_path):
    """From a PDF or a file, and what was read on one of its pages."""

    def run(source, lines=(), blocks=(), number=1, password=None):
        path = saved(source, tmp_path / "in.pdf") if isinstance(source, pymupdf.Document) else source
        page = Page(number=number, width=400, height=300, lines=list(lines))
        return pymupdf.open(
            "pdf", worker.searchable(identify(path, password), overlay_of(list(blocks), [page]))
        )

    return run


def words_on(page):
    return {word[4]: Box(*pymupdf.Rect(word[:4]) * page.rotation_matrix) for word in page.get_text("words")}


def assert_placed(page, words=WORDS):
    found = words_on(page)
    assert list(found) == list(words)
    for text, box in words.items():
        assert tuple(found[text]) == pytest.approx(tuple(box), abs=0.7)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_words_lie_in_their_boxes_and_the_page_looks_the_same(made, rotation):
    pdf = scan()
    pdf[0].set_cropbox((20, 30, 390, 280))
    pdf[0].set_rotation(rotation)
    page = made(pdf, [read_line()])[0]
    assert_placed(page)
    assert page.get_pixmap().samples == pdf[0].get_pixmap().samples


def test_text_on_its_side(made):
    words = {"Berth": Box(100, 160, 111.4, 200), "fees": Box(100, 130, 111.4, 154)}
    assert_placed(made(scan(), [read_line(words, angle=90)])[0], words)


def test_content_that_leaves_its_state_changed_moves_no_word(made):
    pdf = scan()
    (contents,) = pdf[0].get_contents()
    pdf.update_stream(contents, pdf.xref_stream(contents) + b" 2 0 0 2 50 50 cm q")
    assert_placed(made(pdf, [read_line()])[0])


def test_chinese_has_no_spaces(made):
    words = {text: Box(72 + 14 * at, 100, 83 + 14 * at, 111.4) for at, text in enumerate("泊位𠮷费")}
    page = made(scan(), [read_line(words, "泊位𠮷费")])[0]
    assert page.get_text().strip() == "泊位𠮷费"
    assert page.search_for("位")[0].x0 == pytest.approx(86, abs=0.5)


def test_no_word_is_doubled(made):
    pdf = scan()
    pdf[0].insert_text((72, 109), "Berlh", fontsize=12, render_mode=3)
    once = made(pdf, [read_line()])
    assert sorted(once[0].get_text().split()) == ["Berlh", "fees"]
    assert made(once, [read_line()])[0].get_text() == once[0].get_text()


def test_a_garbled_layer_gives_way(made):
    pdf = scan()
    pdf[0].insert_text((72, 109), "Xq7zk wjvv", fontsize=12)
    page = made(pdf, [read_line()])[0]
    assert page.get_text().split() == ["Berth", "fees"]
    assert page.get_pixmap().samples == pdf[0].get_pixmap().samples


def test_a_block_without_lines_is_spread_over_its_box(made):
    read = block(PROSE, box=(50, 60, 350, 200)).model_copy(update={"source": "model"})
    page = made(scan(), blocks=[read])[0]
    assert page.get_text().split() == PROSE.split()
    assert Box.around(words_on(page).values()) == pytest.approx(read.bbox, abs=4)


def test_what_the_vlm_read_on_a_sound_layer_is_not_added(made):
    pdf = prose_pdf()
    read = block(pdf[0].get_text(), box=(70, 118, 525, 400)).model_copy(update={"source": "model"})
    assert made(pdf, blocks=[read])[0].get_text() == pdf[0].get_text()


def test_pages_outside_the_selection_stay(made):
    pdf = made(scan(3), [read_line()], number=2)
    assert [page.get_text().strip() for page in pdf] == ["", "Berth fees", ""]


def test_an_encrypted_file_stays_so(made, tmp_path):
    path = saved(scan(), tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="key")
    pdf = made(path, [read_line()], password="key")
    assert pdf.needs_pass
    assert pdf.authenticate("key")
    assert_placed(pdf[0])


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tiff"])
def test_an_image_keeps_its_pixels(made, tmp_path, name):
    picture_of(scan()[0], 72).save(tmp_path / name)
    pdf = made(tmp_path / name, [read_line()])
    assert_placed(pdf[0])
    kept = pdf.extract_image(pdf[0].get_images()[0][0])["image"]
    assert Image.open(io.BytesIO(kept)).tobytes() == Image.open(tmp_path / name).tobytes()


def test_headings_become_bookmarks_unless_the_file_has_its_own(made):
    headings = [
        block(text, Kind.HEADING, level=level) for text, level in [("Fees", 2), ("泊位", 4), ("Tides", 2)]
    ]
    pdf = scan()
    marks = made(pdf, blocks=headings).get_toc(simple=False)
    assert [mark[:3] for mark in marks] == [[1, "Fees", 1], [2, "泊位", 1], [1, "Tides", 1]]
    assert tuple(marks[0][3]["to"]) == (72, 200)
    pdf.set_toc([[1, "Own", 1]])
    assert made(pdf, blocks=headings).get_toc() == [[1, "Own", 1]]


def test_a_document_needs_the_file_that_it_was_read_from(tmp_path):
    path = saved(scan(), tmp_path / "a.pdf")
    page = Page(number=1, width=400, height=300, lines=[read_line()])
    document = Document(file_name="a.pdf", sha256=file_digest(path), pages=[page], blocks=[])
    assert_placed(pymupdf.open("pdf", document.to_bytes("pdf", original=path))[0])
    with pytest.raises(InputError, match="not the file"):
        document.to_bytes("pdf", original=saved(scan(2), tmp_path / "b.pdf"))


def test_a_file_without_pages_says_so(tmp_path):
    document = Document(file_name="a.html", sha256="", pages=[Page(number=1, width=0, height=0)], blocks=[])
    with pytest.raises(InputError, match="no pages"):
        document.to_bytes("pdf", original=tmp_path / "a.html")
