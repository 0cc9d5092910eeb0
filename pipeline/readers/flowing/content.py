"""The blocks of a flowing format, and the page that gathers them with their pictures and findings."""

import io
from collections import Counter
from collections.abc import Iterable

from PIL import Image, UnidentifiedImageError

from ....layout.geometry import Box
from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.findings import Finding, FindingCode
from ...document.image_paths import image_path
from ...document.packed_table import PackedTable
from ...document.schema import Block, Cell, Location, Span, plain_text
from ...document.spans import merged, sliced
from ..interface import FlowingPage

NOWHERE = Box(0, 0, 0, 0)
MAX_HEADING_LEVEL = 6

_KEPT_AS_THEY_ARE = {"PNG": ".png", "JPEG": ".jpg"}


class PageContent:
    """Makes the blocks of one page. The reader puts them in order, and gives them to `finish`."""

    def __init__(self, reader: str, number: int) -> None:
        self._reader = reader
        self._number = number
        self._images: dict[str, bytes] = {}
        self._image_paths: dict[bytes, str | None] = {}
        self._findings: dict[Finding, None] = {}  # a set that keeps its order
        self._notes: list[Block] = []
        self._note_counts: Counter[str] = Counter()

    @property
    def locations(self) -> list[Location]:
        """Of each of its blocks."""
        return [Location(page=self._number, bbox=NOWHERE)]

    def text(
        self,
        spans: Iterable[Span],
        kind: Kind = Kind.PARAGRAPH,
        *,
        level: int | None = None,
        label: str | None = None,
    ) -> Block:
        """A paragraph, heading, list item or caption. `finish` drops it if it is empty."""
        if kind.is_heading:
            level = min(level or 1, MAX_HEADING_LEVEL)
        return self._block(kind, spans=stripped(spans), level=level, label=label)

    def code(self, text: str, language: str | None = None) -> Block:
        return self._block(Kind.CODE, spans=[Span(text=text.strip("\n"))], language=language)

    def formula(self, latex: str, label: str | None = None) -> Block:
        return self._block(Kind.FORMULA, spans=[Span(text=latex, styles=(Style.MATH,))], label=label)

    def table(self, cells: list[Cell]) -> Block:
        """`cells` fill their grid, in the order of its rows."""
        return self._block(Kind.TABLE, cells=cells)

    def packed_table(self, texts: list[list[str | None]], cells: list[Cell], header_rows: int) -> Block:
        """For a table that may be vast. The parent process makes its plain cells."""
        return PackedTable(**dict(self.table(cells)), texts=texts, header_rows=header_rows)

    def figure(self, content: bytes | None, description: str = "") -> Block:
        """`content` is the picture's file, if the document holds it, and `description` its alt text."""
        image = self.image(content) if content else None
        return self._block(Kind.FIGURE, spans=stripped([Span(text=description)]), image=image)

    def image(self, content: bytes) -> str | None:
        """Keep a picture, once however often it is shown. None if it is of a kind that cannot be drawn."""
        if content not in self._image_paths:
            self._image_paths[content] = self._kept(content)
        return self._image_paths[content]

    def note(self, spans: Iterable[Span], label: str | None = None, series: str = "") -> Span:
        """Keep a footnote or a comment for the page's end. Gives the marker to put in the text.

        Each `series` is counted by itself, and begins its notes' names.
        """
        self._note_counts[series] += 1
        count = f"{series}{self._note_counts[series]}"
        name = count if self._number == 1 else f"p{self._number}-{count}"
        self._notes.append(self._block(Kind.FOOTNOTE, spans=stripped(spans), label=label, note=name))
        return Span(text=label or count, styles=(Style.SUPERSCRIPT,), note=name)

    def report(self, code: FindingCode, message: str) -> None:
        """The same finding is given once."""
        self._findings[Finding.of(code, message)] = None

    def finish(self, blocks: Iterable[Block], label: str | None = None) -> FlowingPage:
        kept = [block for block in blocks if not _is_empty(block)]
        return FlowingPage([*kept, *self._notes], self._images, list(self._findings), label)

    def _block(self, kind: Kind, **fields: object) -> Block:
        own = {"kind": kind, "source": "text_layer", "reader": self._reader, "confidence": 1}
        return Block.model_validate({**own, "locations": self.locations, **fields})

    def _kept(self, content: bytes) -> str | None:
        try:
            picture = Image.open(io.BytesIO(content))
            if not (suffix := _KEPT_AS_THEY_ARE.get(picture.format or "")):
                suffix = ".png"
                file = io.BytesIO()
                picture.convert("RGBA").save(file, "PNG")
                content = file.getvalue()
        except (UnidentifiedImageError, Image.DecompressionBombError, OSError):
            return None
        path = image_path(self._number, len(self._images) + 1, suffix)
        self._images[path] = content
        return path


def _is_empty(block: Block) -> bool:
    return not (block.spans or block.cells or block.image or isinstance(block, PackedTable))


def stripped(spans: Iterable[Span]) -> list[Span]:
    """Merged, and without white space at either end."""
    runs = list(spans)
    if len(runs) == 1 and runs[0].text and runs[0].text == runs[0].text.strip():  # most cells of a table
        return runs
    runs = merged(runs)
    text = plain_text(runs)
    start = len(text) - len(text.lstrip())
    stop = len(text.rstrip())
    return runs if (start, stop) == (0, len(text)) else sliced(runs, start, stop)
