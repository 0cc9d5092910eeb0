"""A flowing file that is embedded in another, read into that one's page."""

import tempfile
from dataclasses import replace
from pathlib import Path

from ....layout.regions import Kind
from ...document.errors import InputError, ReadError
from ...document.findings import FindingCode
from ...document.packed_table import unpacked
from ...document.schema import Block, Span
from ..attachments import Container
from ..detection import Input, identify
from ..formats import Format
from ..interface import FlowingPage, PagedReader
from ..registry import READERS, open_reader
from .content import PageContent

MAX_DEPTH = 3  # files within one another

_FLOWING = READERS.keys() - {Format.PDF, Format.IMAGE, Format.HEIC}


def read_embedded(content: bytes, name: str, outer: Input, page: PageContent) -> list[Block] | None:
    """None if it is damaged, lies too deep, or is of a format that does not flow."""
    if outer.depth >= MAX_DEPTH:
        return None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "embedded")
        path.write_bytes(content)
        try:
            source = replace(identify(path, limits=outer.limits, name=name), depth=outer.depth + 1)
            if source.format not in _FLOWING or isinstance(reader := open_reader(source), PagedReader):
                return None
            pages = [reader.read_page(number + 1) for number in range(reader.describe().page_count)]
            if isinstance(reader, Container) and any(reader.attachments()):
                page.report(FindingCode.OBJECT_UNREAD, "the attachments of an embedded message were not read")
        except (InputError, ReadError):
            return None
    return [block for inner in pages for block in _adopted(inner, page)]


def without_headings(blocks: list[Block]) -> list[Block]:
    """For an embedded object, whose sheets or slides are no sections of the outer file."""
    for block in blocks:
        block.font_size = None
        if block.kind.is_heading:
            block.kind = Kind.PARAGRAPH
            block.level = None
    return blocks


def _adopted(inner: FlowingPage, page: PageContent) -> list[Block]:
    """Its pictures and notes get names of the outer page, and its findings are reported there."""
    for finding in inner.findings:
        page.report(finding.code, f"in an embedded file, {finding.message}")
    images = {path: page.image(content) for path, content in inner.images.items()}
    markers: dict[str | None, Span] = {}
    for note in (block for block in inner.blocks if block.note):
        unmarked = (span for span in note.spans if not span.note)
        markers[note.note] = page.note(unmarked, note.label)
    # The outer reader may put a sheet's table in a cell or a note, and so needs all its cells.
    blocks = [unpacked(block) for block in inner.blocks if not block.note and not block.kind.is_furniture]
    for block in blocks:
        block.locations = page.locations
        block.image = images.get(block.image or "")
        for picture in block.cell_pictures:
            picture.image = images.get(picture.image or "")
        for part in block.parts:
            part.spans = [markers.get(span.note, span) for span in part.spans]
    return blocks
