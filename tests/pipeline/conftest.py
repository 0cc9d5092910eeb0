import pytest

from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.runtime.fingerprint import file_digest
from tests.fixtures import saved


@pytest.fixture
def convert(tmp_path):
    """A PDF's whole way in `text` mode, in the test's own process."""

    def run(pdf, word_boxes=False):
        source = identify(saved(pdf, tmp_path / "a.pdf"))
        results = [
            extract_page(worker.analyse(source, n + 1, ReadOptions("text", word_boxes=word_boxes)), None)
            for n in range(len(pdf))
        ]
        return assemble(
            source.path,
            worker.describe(source),
            results,
            {k: v for r in results for k, v in r.images.items()},
            file_digest(source.path),
        )

    return run
