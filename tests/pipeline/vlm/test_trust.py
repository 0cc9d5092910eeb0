"""Which regions of a digital page are read from pixels."""

import pymupdf
import pytest
from PIL import Image

from pagelift.pipeline import Kind
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from tests.fixtures import CHINESE, PROSE, new_pdf, picture_of, png, prose_pdf, saved, write
from tests.pipeline.scripted import Scripted, codes, element, texts

FIRST = f"This is sheet 1. {PROSE}"
SECOND = (
    "Visitors may read the book on any weekday, in the presence of the clerk, "
    "and may make notes with a pencil."
)
SEEN = element(SECOND, 236, 257, left=58, right=440)


@pytest.fixture
def extract(tmp_path):
    return lambda pdf, engine, mode="auto": extract_page(
        worker.analyse(identify(saved(pdf, tmp_path / "a.pdf")), 1, ReadOptions(mode)), engine
    )


def with_font_map(meaning, text=SECOND, name="tiro"):
    """A page whose second paragraph is in a font that files each letter under `meaning(letter)`."""
    pdf, face = prose_pdf(), pymupdf.Font(name)
    font = pdf[0].insert_font("own", fontbuffer=face.buffer)
    write(pdf[0], text, 72, 400, font="own")
    pairs = [f"<{face.has_glyph(ord(c)):04X}> <{ord(meaning(c)):04X}>" for c in set(text)]
    table = (
        f"1 begincodespacerange <0000> <FFFF> endcodespacerange {len(pairs)} beginbfchar {' '.join(pairs)}"
    )
    pdf.update_stream(int(pdf.xref_get_key(font, "ToUnicode")[1].split()[0]), f"{table} endbfchar".encode())
    return pdf


def shifted(letter):
    return chr(ord("a") + (ord(letter) - ord("a") + 3) % 26) if letter.islower() else letter


def private(letter):
    return chr(0xE000 + ord(letter)) if letter != " " else letter


@pytest.mark.parametrize(("meaning", "font"), [(shifted, "tiro"), (shifted, "cour"), (private, "tiro")])
def test_only_the_block_in_a_false_font_is_read_from_pixels(extract, meaning, font):
    engine = Scripted(SEEN)
    result = extract(with_font_map(meaning, name=font), engine)
    assert [(b.text, b.source) for b in result.blocks] == [(FIRST, "text_layer"), (SECOND, "model")]
    assert (result.page.warnings, result.page.coverage) == ([], 1)
    assert engine.picture(0).image.crop((0, 0, 1600, 1000)).getcolors() == [(1_600_000, (255, 255, 255))]


def test_chinese_in_a_shifted_font_is_suspect(extract):
    pdf = with_font_map(lambda c: chr(ord(c) + 7) if c.isalpha() else c, CHINESE, "china-s")
    result = extract(pdf, None, "text")
    assert [block.is_doubtful for block in result.blocks] == [False, True]
    assert "the font of the paragraph" in result.page.warnings[0]


def test_a_suspect_layer_that_the_model_bears_out_stays(extract):
    pdf = with_font_map(shifted)
    layer = "".join(map(shifted, SECOND))
    engine = Scripted(SEEN.replace(SECOND, layer.replace("p", "q", 1)))
    kept = extract(pdf, engine).blocks[1]
    assert (kept.text, kept.source, kept.confidence) == (layer, "text_layer", 1)
    assert layer in engine.requests[0].draft


def test_only_the_unknown_letters_are_taken_from_the_model(extract):
    pdf = with_font_map(lambda letter: "\ue001" if letter == "k" else letter)
    assert texts(extract(pdf, Scripted(SEEN.replace("pencil", "pencel"))))[1] == SECOND


def test_chinese_in_a_font_that_is_not_embedded_needs_no_model(extract):
    pdf = new_pdf()
    write(pdf.new_page(), CHINESE * 3, 72, 100, font="china-s")
    assert not any(pdf.extract_font(font[0])[3] for font in pdf[0].get_fonts())
    assert texts(extract(pdf, None)) == [CHINESE * 3]


def other_page():
    page = new_pdf().new_page()
    write(page, SECOND, 72, 400)
    return page


def as_bitmap(pdf):
    area = pymupdf.Rect(66, 395, 530, 437)
    pdf[0].insert_image(area, pixmap=other_page().get_pixmap(dpi=200, clip=area))


def as_outlines(pdf):
    outlines = pymupdf.open("svg", other_page().get_svg_image(text_as_path=True).encode()).convert_to_pdf()
    pdf[0].show_pdf_page(pdf[0].rect, pymupdf.open("pdf", outlines))


@pytest.mark.parametrize("add", [as_bitmap, as_outlines])
def test_text_that_is_only_a_picture_is_read_or_reported(extract, add):
    add(pdf := prose_pdf())
    result = extract(pdf, Scripted(SEEN))
    assert [(b.text, b.source) for b in result.blocks] == [(FIRST, "text_layer"), (SECOND, "model")]
    blind = extract(pdf, None, "text").page
    assert [finding.code for finding in blind.findings] == ["pictured_text"]
    assert blind.coverage < 0.8


def test_a_chart_with_labels_needs_no_model(extract):
    chart, pdf = new_pdf().new_page(width=400, height=300), prose_pdf()
    chart.draw_polyline([(40, 250), (150, 60), (250, 200), (380, 30)])
    chart.insert_text((100, 285), "Ships in the harbour, by month of the year")
    pdf[0].insert_image((90, 300, 490, 600), stream=png(picture_of(chart)))
    assert [block.kind for block in extract(pdf, None).blocks] == [Kind.PARAGRAPH, Kind.FIGURE]


def test_hidden_text_under_a_blank_picture_is_no_ocr_layer(extract):
    pdf = prose_pdf()
    pdf[0].insert_image(pdf[0].rect, stream=png(Image.new("L", (60, 80), 255)), keep_proportion=False)
    assert extract(pdf, None, "text").page.status == "blank"


def test_text_on_its_side_is_not_judged_by_its_widths(extract):
    pdf = prose_pdf()
    for x, size in ((100, 6), (120, 12)):
        pdf[0].insert_text((x, 800), SECOND[:80], rotate=90, fontname="tiro", fontsize=size)
    assert not any(block.is_doubtful for block in extract(pdf, None, "text").blocks)


def test_a_suspect_layer_stays_flagged_if_the_model_reads_another_number(extract):
    text = f"{SECOND} 1,200"
    seen = SEEN.replace(SECOND, "".join(map(shifted, text)).replace("1,200", "7,200"))
    assert codes(extract(with_font_map(shifted, text), Scripted(seen))) == ["garbled_font"]


def test_the_model_is_not_asked_about_a_script_that_it_is_not_known_to_read(extract):
    korean = "항만 사무소는 입항하는 모든 선박의 화물과 도착 시각을 기록한다."
    pdf = with_font_map(lambda letter: "\ue001" if letter == "선" else letter, korean, "korea")
    engine = Scripted(SEEN.replace(SECOND, "A fluent misreading of the very same length"))
    result = extract(pdf, engine)
    assert (texts(result)[1], codes(result)) == (korean.replace("선", "\ue001"), ["garbled_font"])
    assert not engine.requests
