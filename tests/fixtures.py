"""Making small documents to test with."""

import io
import sys
import time
from pathlib import Path

import pymupdf

from pagelift.pipeline import Block, Box, Kind, Location, Page, Span
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.passes import refine
from pagelift.pipeline.readers.pdf.text_layer import read_layer

COMMAND = [sys.executable, "-m", "pagelift.app"]
SAMPLE = Path(__file__).parent.parent / "examples" / "sample.pdf"
PROSE = (
    "The harbour office keeps a record of every ship that enters, with its cargo and the hour of its "
    "arrival. Each evening a clerk copies the record into a bound book, and each month the book is read "
    "by an auditor. No page may be removed, and a mistake is struck through but never erased."
)
CHINESE = (
    "港务处记录每一艘进港的船只，写明货物和到达的时间。每天晚上，文员把记录抄进账簿，"
    "每月由审计员核对。账簿不得撕页，写错的地方只能划去，不能涂改。"
)


def sample_with_a_broken_formula():
    """Without the bar of its fraction, so that the text layer cannot tell the formula's structure."""
    pdf = pymupdf.open(SAMPLE)
    (bar,) = (
        path["rect"] for path in pdf[0].get_drawings() if path["rect"].height < 1 < path["rect"].width < 10
    )
    pdf[0].add_redact_annot(Box(*bar).grown(3), fill=False)
    pdf[0].apply_redactions(text=pymupdf.PDF_REDACT_TEXT_NONE)
    return pdf


def new_pdf():
    return pymupdf.open()


def write(page, text, x, y, width=450, size=11, font="helv", **options):
    assert page.insert_textbox((x, y, x + width, y + 400), text, fontsize=size, fontname=font, **options) >= 0


def prose_pdf(pages=1, is_ruled=False):
    """A rule makes a page need the layout model, and so take ten times as long."""
    pdf = new_pdf()
    for number in range(1, pages + 1):
        write(pdf.new_page(), f"This is sheet {number}. {PROSE}", 72, 120)
        if is_ruled:
            pdf[-1].draw_line((72, 100), (520, 100))
    return pdf


def picture_of(page, dpi=150):
    return page.get_pixmap(dpi=dpi).pil_image()


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def add_scan(pdf, of):
    page = pdf.new_page(width=of.rect.width, height=of.rect.height)
    page.insert_image(page.rect, stream=png(picture_of(of)))
    return page


def saved(pdf, path, **options):
    pdf.save(path, **options)
    return path


def block(text="", kind=Kind.PARAGRAPH, box=(72, 200, 300, 220), page=1, **fields):
    fields = {"source": "text_layer", "spans": [Span(text=text)]} | fields
    return Block(kind=kind, confidence=1, locations=[Location(page=page, bbox=Box(*box))], **fields)


def pages(count):
    return [Page(number=number, width=600, height=800) for number in range(1, count + 1)]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not come true in time"
        time.sleep(0.01)


def set_in_line(page, x, y, *pieces):
    """Each piece is a text, then optionally its font, its size and how far it is raised. Gives the end."""
    for piece in pieces:
        text, font, size, rise = (*piece, *("tiro", 12, 0)[len(piece) - 1 :])
        page.insert_text((x, y - rise), text, fontname=font, fontsize=size)
        x += pymupdf.get_text_length(text, font, size)
    return x


def read_page(page, *regions):
    """The page's blocks, with these regions in place of the layout model's."""
    layer = read_layer(pymupdf.open("pdf", page.parent.tobytes())[page.number])
    return refine(blocks_from(layer.words, list(regions), 1), pages(1))
