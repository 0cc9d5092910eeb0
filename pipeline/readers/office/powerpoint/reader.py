"""A presentation, with a page for each slide."""

from ....document.errors import ErrorCode, ReadError
from ....document.file_info import FileInfo
from ....document.findings import FindingCode
from ...detection import Input
from ...flowing.content import PageContent
from ...interface import FlowingPage
from ..package import Package
from .presentation import Presentation
from .slide import Slide, is_hidden


class PowerPointReader:
    def __init__(self, source: Input) -> None:
        self._source = source
        self._package = Package(source.path, source.limits)
        self._presentation = Presentation(self._package.main)

    def describe(self) -> FileInfo:
        """A template may have no slides, and is then one blank page."""
        return FileInfo(len(self._presentation.slide_ids) or 1, self._package.title)

    def read_page(self, number: int) -> FlowingPage:
        page = PageContent("pptx", number)
        if not self._presentation.slide_ids:
            return page.finish([])
        if not (part := self._presentation.part.related(self._presentation.slide_ids[number - 1])):
            raise ReadError(ErrorCode.FILE_DAMAGED, "the slide is missing from the file; get a new copy")
        if is_hidden(part):
            page.report(FindingCode.HIDDEN_TEXT, f"slide {number} is hidden, and was left out")
            return page.finish([])
        return page.finish(Slide(part, number, self._presentation, page, self._source).blocks())
