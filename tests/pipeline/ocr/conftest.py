import pytest

from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.ocr.reader import load_reader
from pagelift.pipeline.readers.ocr.weights import OcrWeights
from pagelift.pipeline.runtime import worker


@pytest.fixture
def read(ocr_model, tmp_path):
    """An image or a PDF's first page, with the real OCR. Without an engine, no VLM may be asked."""

    def run(page, engine=None, mode="auto", layout="rules", prefers_vlm=False, word_boxes=False):
        path = tmp_path / ("a.pdf" if hasattr(page, "page_count") else "a.png")
        page.save(path)
        source = identify(path)
        ocr = load_reader(OcrWeights(ocr_model / "det", ocr_model / "rec"))
        result = extract_page(
            worker.analyse(source, 1, ReadOptions(mode, layout, prefers_vlm, word_boxes), lambda: ocr), engine
        )
        return assemble(path, worker.describe(source), [result], result.images, "")

    return run
