"""An EPUB, with a page for each chapter in the order of its spine."""

from ....layout.regions import Kind
from ...document.file_info import Bookmark, FileInfo
from ...document.findings import FindingCode
from ...document.schema import Block, Span
from ...text.symbols import letters_and_digits
from ..detection import Input
from ..flowing.content import PageContent
from ..formats import Format
from ..html.blocks import html_blocks
from ..interface import FlowingPage
from .book import Book, Item, resolved
from .contents import Entry, contents_of

MAX_TITLE_BLOCKS = 3  # as "Chapter 1", its name and a subtitle


class EpubReader:
    def __init__(self, source: Input) -> None:
        self._limits = source.limits
        self._book = Book(source.path, source.limits)
        self._contents = contents_of(self._book)
        self._first_entries = {entry.path: entry for entry in reversed(self._contents)}

    def describe(self) -> FileInfo:
        numbers = {item.path: number for number, item in enumerate(self._book.spine, 1)}
        bookmarks = (Bookmark(entry.level, entry.title, numbers.get(entry.path)) for entry in self._contents)
        return FileInfo(len(self._book.spine), self._book.title, tuple(bookmarks))

    def read_page(self, number: int) -> FlowingPage:
        page = PageContent(Format.EPUB.value, number)
        chapter = self._book.spine[number - 1]
        blocks = self._blocks(chapter, page)
        entry = self._first_entries.get(chapter.path)
        has_text = any(block.text for block in blocks if block.kind is not Kind.FIGURE)
        if entry and has_text and not any(block.kind.is_heading for block in blocks):
            blocks = _with_title(blocks, entry, page)
        return page.finish(blocks)

    def _blocks(self, chapter: Item, page: PageContent) -> list[Block]:
        content = self._book.read(chapter.path)
        if content is None:
            message = f"the chapter {chapter.path!r} is missing from the book, or damaged; get a new copy"
            page.report(FindingCode.PAGE_DAMAGED, message)
            return []
        if chapter.media_type.startswith("image/") and "svg" not in chapter.media_type:
            return [page.figure(content)]

        def embedded(address: str) -> bytes | None:
            return self._book.read(resolved(chapter.path, address))

        return html_blocks(content, page, self._limits, embedded=embedded)


def _with_title(blocks: list[Block], entry: Entry, page: PageContent) -> list[Block]:
    """If the chapter opens with its title as plain paragraphs, those become the heading."""
    wanted = letters_and_digits(entry.title).casefold()
    start = next(index for index, block in enumerate(blocks) if block.kind is not Kind.FIGURE)
    for stop in range(start + 1, start + MAX_TITLE_BLOCKS + 1):
        opening = blocks[start:stop]
        is_plain = all(block.kind is Kind.PARAGRAPH for block in opening)
        if is_plain and letters_and_digits("".join(block.text for block in opening)).casefold() == wanted:
            spans = [span for block in opening for span in (*block.spans, Span(text=" "))]
            return [*blocks[:start], page.text(spans, Kind.HEADING, level=entry.level), *blocks[stop:]]
    return [page.text([Span(text=entry.title)], Kind.HEADING, level=entry.level), *blocks]
