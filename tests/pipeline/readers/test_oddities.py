"""Files that are odd and ordinary."""

import io
import re

import pymupdf
import pytest
from PIL import Image

from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.routing.route import Route
from pagelift.pipeline.runtime import worker
from tests.fixtures import PROSE, new_pdf, picture_of, prose_pdf, saved, write

WHOLE = prose_pdf().tobytes()


@pytest.mark.parametrize(
    "content",
    [
        re.sub(rb"\d{10} 00000 n", b"0000000007 00000 n", WHOLE),
        re.sub(rb"startxref\s+\d+", b"startxref\n5", WHOLE),
        b"HTTP/1.1 200 OK\r\n\r\n" + WHOLE,
        b"junk\n" * 2000 + WHOLE,
        WHOLE + b"\0" * 100_000,
        prose_pdf().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner", permissions=0),
    ],
    ids=["wrong offsets", "lost table", "a header before", "much before", "padding after", "owner only"],
)
def test_a_flawed_wrapping_loses_nothing(text_parser, tmp_path, content):
    (tmp_path / "a.pdf").write_bytes(content)
    assert text_parser.parse(tmp_path / "a.pdf").markdown == f"This is sheet 1. {PROSE}\n"


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("unit", [1, 3])
def test_a_crop_box_away_from_the_origin_and_a_user_unit_give_the_page_as_displayed(convert, unit, rotation):
    pdf = prose_pdf()
    for key, value in {
        "MediaBox": "[-100 -50 700 900]",
        "CropBox": "[40 300 560 800]",
        "UserUnit": str(unit),
    }.items():
        pdf.xref_set_key(pdf[0].xref, key, value)
    pdf.xref_set_key(pdf[0].xref, "Rotate", str(rotation))
    document = convert(pdf)
    page, size = document.pages[0], (520 * unit, 500 * unit)
    assert document.markdown == f"This is sheet 1. {PROSE}\n"
    assert (page.width, page.height) == (size[::-1] if rotation else size)
    box = document.blocks[0].bbox
    corner = (box.y0, page.width - box.x1) if rotation else (box.x0, box.y0)
    assert corner == pytest.approx((32 * unit, 82 * unit), abs=3 * unit)


def test_pages_of_any_size_may_follow_each_other(convert):
    pdf, sizes = new_pdf(), [(595, 842), (200, 14_400), (14_400, 600), (3, 3)]
    for width, height in sizes:
        page = pdf.new_page(width=width, height=height)
        if width > 3:
            write(page, PROSE, 10, height - 420, width=180)
            page.draw_circle((100, 80), 50, fill=(0, 0, 1))
    document = convert(pdf)
    assert [(page.width, page.height) for page in document.pages] == sizes
    assert (document.status, document.markdown.count(PROSE)) == ("complete", 3)


def transparent(grey):
    return Image.merge("LA", [Image.new("L", grey.size), grey.point(lambda level: 255 - level)])


@pytest.mark.parametrize("in_pdf", [False, True])
@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda grey: grey.convert("CMYK"), "JPEG"),
        (lambda grey: grey.convert("I").point(lambda level: level * 257).convert("I;16"), "PNG"),
        (lambda grey: grey.convert("1", dither=Image.Dither.NONE), "PNG"),
        (lambda grey: grey.convert("P"), "PNG"),
        (transparent, "PNG"),
    ],
    ids=["CMYK", "16 bits", "1 bit", "palette", "transparent"],
)
def test_a_scan_in_any_colours_is_seen_as_dark_lines_on_white(tmp_path, change, kind, in_pdf):
    change(picture_of(prose_pdf()[0], 110).convert("L")).save(file := io.BytesIO(), kind)
    (path := tmp_path / "a").write_bytes(file.getvalue())
    if in_pdf:
        (page := (pdf := new_pdf()).new_page()).insert_image(page.rect, stream=file.getvalue())
        saved(pdf, path)
    analysis = worker.analyse(identify(path), 1, ReadOptions("auto"))
    assert analysis.route is Route.VLM and len(analysis.vlm_work.ink.long_lines) >= 3
    assert min(analysis.raster.image.getpixel((5, 5))) > 250
