"""Each attachment is refined as a document of its own, and then set under a heading that names it."""

from bisect import bisect_right
from collections import defaultdict

from ...layout.geometry import Box
from ...layout.regions import Kind
from ..document.file_info import AttachedFile, FileInfo
from ..document.schema import Block, Location, Page, Span
from . import refine

MAX_LEVEL = 6


def refine_with_attachments(blocks: list[Block], pages: list[Page], info: FileInfo) -> list[Block]:
    starts = [attached.first_page for attached in info.attachments]
    by_file: defaultdict[int, list[Block]] = defaultdict(list)  # the container is 0
    for block in blocks:
        by_file[bisect_right(starts, block.page)].append(block)
    pages_by_file: defaultdict[int, list[Page]] = defaultdict(list)
    for page in pages:
        pages_by_file[bisect_right(starts, page.number)].append(page)
    refined = refine(by_file[0], pages_by_file[0], info.bookmarks)
    for index, attached in enumerate(info.attachments, 1):
        if own_pages := pages_by_file[index]:
            own = refine(by_file[index], own_pages, attached.bookmarks, attached.first_page)
            _lower_headings(own, _level(attached))
            _prefix_notes(own, f"a{index}-")
            refined += [_heading(attached), *own] if own_pages[0].number == attached.first_page else own
    return refined


def _level(attached: AttachedFile) -> int:
    """Directly under its container's title."""
    return min(2 * attached.depth, MAX_LEVEL)


def _heading(attached: AttachedFile) -> Block:
    return Block(
        kind=Kind.HEADING,
        source="text_layer",
        reader="attachment",
        confidence=1,
        locations=[Location(page=attached.first_page, bbox=Box(0, 0, 0, 0))],
        spans=[Span(text=f"Attachment: {attached.name}")],
        level=_level(attached),
    )


def _lower_headings(blocks: list[Block], levels: int) -> None:
    for block in blocks:
        if block.kind.is_heading:
            block.kind = Kind.HEADING
            block.level = min((block.level or 1) + levels, MAX_LEVEL)


def _prefix_notes(blocks: list[Block], prefix: str) -> None:
    for block in blocks:
        block.note = block.note and prefix + block.note
        for part in block.parts:
            if any(span.note for span in part.spans):
                part.spans = [
                    span.model_copy(update={"note": span.note and prefix + span.note}) for span in part.spans
                ]
