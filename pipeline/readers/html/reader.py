"""A web page, which is one page however long it is."""

from ...document.file_info import FileInfo
from ..detection import Input
from ..flowing.content import PageContent
from ..formats import Format
from ..interface import FlowingPage
from .blocks import web_page_blocks
from .tree import parse_html, title_of


class HtmlReader:
    def __init__(self, source: Input) -> None:
        self._source = source

    def describe(self) -> FileInfo:
        return FileInfo(
            1, title_of(parse_html(self._source.path.read_bytes(), PageContent(Format.HTML.value, 1)))
        )

    def read_page(self, number: int) -> FlowingPage:
        page = PageContent(Format.HTML.value, number)
        document = parse_html(self._source.path.read_bytes(), page, self._source.charset)
        return page.finish(web_page_blocks(document, page, self._source.limits))
