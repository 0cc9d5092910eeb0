"""A flowing reader's blocks go through the same passes and renderers as a PDF's."""

import pytest

from pagelift.pipeline import Finding, FindingCode, Kind, Limits
from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.document.captions import link_captions
from pagelift.pipeline.document.errors import ReadError
from pagelift.pipeline.document.file_info import FileInfo
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import Input
from pagelift.pipeline.readers.interface import FlowingPage, VlmNeed
from pagelift.pipeline.runtime import worker
from tests.fixtures import block


class NotesReader:
    """A form feed parts the pages, and each page's first line is its heading."""

    def __init__(self, source):
        self._pages = source.path.read_text().split("\f")

    def describe(self):
        return FileInfo(len(self._pages))

    def read_page(self, number):
        heading, *lines = self._pages[number - 1].splitlines()
        common = {"box": (0, 0, 0, 0), "page": number, "reader": "notes"}
        shown = [block(line, **common) for line in lines if not line.startswith("%")]
        omitted = [Finding.of(FindingCode.HIDDEN_TEXT, "a comment was left out")] * (len(lines) - len(shown))
        return FlowingPage([block(heading, Kind.HEADING, level=1, **common), *shown], findings=omitted)


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "open_reader", NotesReader)
    path = tmp_path / "a.notes"
    path.write_text("Arrivals\nTwo ships came in.\fDepartures\n% unchecked\nOne ship left.")
    return Input(path, "notes", (0, 0), Limits())


@pytest.mark.parametrize("mode", ["auto", "vlm", "text"])
def test_its_blocks_become_a_document_without_layout_or_a_model(notes, mode):
    results = [extract_page(worker.analyse(notes, number, ReadOptions(mode)), None) for number in (1, 2)]
    document = assemble(notes.path, worker.describe(notes), results, {}, "")
    assert document.markdown == "# Arrivals\n\nTwo ships came in.\n\n# Departures\n\nOne ship left.\n"
    assert {each.reader for each in document.blocks} == {"notes"}
    assert [page.warnings for page in document.pages] == [[], ["a comment was left out"]]
    assert (document.status, document.needs_review) == ("complete", [])


def test_it_needs_no_vlm_and_has_no_pages_to_draw(notes):
    assert worker.forecast(notes, [1, 2]) == [VlmNeed.NOTHING] * 2
    with pytest.raises(ReadError, match="no pages to draw"):
        worker.picture(notes, 1, 100)


@pytest.mark.parametrize(("text", "owner"), [("Fees by year", 2), ("Figure 3. The harbour", 0)])
def test_a_caption_between_a_picture_and_a_table_is_the_tables_unless_it_names_a_figure(text, owner):
    kinds = Kind.FIGURE, Kind.CAPTION, Kind.TABLE
    blocks = [block(text, kind, box=(0, 0, 0, 0)) for kind in kinds]
    link_captions(blocks)
    assert blocks[1].caption_of == owner
