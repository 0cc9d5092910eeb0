"""A picture of text in a flowing format is read by the real OCR, or reported."""

import base64

import pytest
from PIL import Image

from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.ocr.reader import load_reader
from pagelift.pipeline.readers.ocr.weights import OcrWeights
from pagelift.pipeline.runtime import worker
from tests.fixtures import PROSE, picture_of, png, prose_pdf

SCAN = picture_of(prose_pdf()[0])


def tag(image):
    return f'<img src="data:image/png;base64,{base64.b64encode(png(image)).decode()}">'


def converted(tmp_path, body, mode="auto", ocr=None):
    path = tmp_path / "a.html"
    path.write_text(f"<html><body>{body}")
    source = identify(path)
    result = extract_page(worker.analyse(source, 1, ReadOptions(mode, "rules"), lambda: ocr), None)
    return assemble(path, worker.describe(source), [result], result.images, "")


def test_its_text_follows_the_picture_once(tmp_path, ocr_model):
    ocr = load_reader(OcrWeights(ocr_model / "det", ocr_model / "rec"))
    document = converted(tmp_path, f"<h1>Fees</h1><p>{tag(SCAN)}</p><p>End</p><p>{tag(SCAN)}</p>", ocr=ocr)
    assert document.markdown.count(PROSE) == 1
    assert document.markdown.index("![") < document.markdown.index(PROSE) < document.markdown.index("End")
    read = [block for block in document.blocks if block.reader == "ocr"]
    assert {(block.kind, block.source, block.is_placed) for block in read} == {("paragraph", "model", False)}
    assert document.needs_review == []


@pytest.mark.parametrize(("mode", "code"), [("text", "pictured_text"), ("auto", "text_unread")])
def test_without_the_ocr_it_is_reported(tmp_path, mode, code):
    (finding,) = converted(tmp_path, tag(SCAN), mode).pages[0].findings
    assert finding.code == code and "images/page-1-1.png" in finding.message


def test_a_picture_without_writing_is_only_a_picture(tmp_path):
    document = converted(tmp_path, tag(Image.radial_gradient("L")))
    assert (document.markdown, document.needs_review) == ("![](images/page-1-1.png)\n", [])
