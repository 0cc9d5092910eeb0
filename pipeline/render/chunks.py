"""A document as chunks of bounded size for a search index. No chunk has the text of two sections."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

from pydantic import BaseModel

from ...layout.regions import Kind
from ..document.schema import Block, Location, Page
from ..options import RenderOptions
from .cutting import ending, longest
from .markdown import render_markdown
from .passages import Section, is_bare, is_wordless, sections_of
from .pieces import Piece, pieces_of, with_words_shown
from .sizes import measure_of

ID_DIGITS = 24
# Shares of a chunk.
MAX_CONTEXT_SHARE = 0.25  # for the title and the headings in front of the text for embedding
MAX_OVERLAP_SHARE = 0.5
TINY_SHARE = 0.1

OVERLAPPING_KINDS = (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.FOOTNOTE, Kind.CODE)


class Chunk(BaseModel):
    id: str  # the same for the same text of the same file
    text: str  # Markdown
    headings: list[str]  # of the sections that it is in, outermost first
    pages: list[int]
    locations: list[Location]
    file_name: str = ""
    title: str | None = None  # of the document
    kinds: list[Kind] = []  # of its blocks, each once
    needs_review: bool = False  # one of its pages does, or one of its blocks is doubtful
    embedding_text: str = ""  # the title and the headings, and then the text without its pictures


class Chunkable(Protocol):
    """What chunks need of a document."""

    file_name: str
    sha256: str
    title: str | None
    pages: list[Page]


def chunks_of(visible: list[Block], document: Chunkable, options: RenderOptions) -> list[Chunk]:
    pages_to_review = {page.number for page in document.pages if page.needs_review}
    chunks = []
    seen: Counter[str] = Counter()
    for section in sections_of(visible):
        packer = _Packer(section, document.title, options)
        for blocks in packer.groups():
            text = packer.text(blocks)
            if not text or all(map(is_wordless, blocks)):
                continue
            seen[text] += 1
            digest = hashlib.sha256(f"{document.sha256} {seen[text]} {text}".encode()).hexdigest()
            locations = list(dict.fromkeys(place for block in blocks for place in block.locations))
            pages = {place.page for place in locations}
            chunk = Chunk(
                id=digest[:ID_DIGITS],
                text=text,
                headings=section.headings,
                pages=sorted(pages),
                locations=locations,
                file_name=document.file_name,
                title=document.title,
                kinds=list(dict.fromkeys(block.kind for block in blocks)),
                needs_review=bool(pages & pages_to_review) or any(block.is_doubtful for block in blocks),
                embedding_text=packer.embedding_text(blocks, text),
            )
            chunks.append(chunk)
    return chunks


class _Packer:
    """Fills one section's chunks. Each has room for the context that its text for embedding begins with."""

    def __init__(self, section: Section, title: str | None, options: RenderOptions) -> None:
        self._section = section
        self._options = options
        self._size = options.chunk_size
        self._overlap_size = min(options.chunk_overlap, MAX_OVERLAP_SHARE * self._size)
        self._measure = measure_of(options.chunk_tokenizer)
        self._context_lines = self._fitting_context([title or "", *section.headings])
        self._context = "\n".join([*self._context_lines, "\n"]) if self._context_lines else ""
        self._context_size = self._measure(self._context)

    def groups(self) -> Iterator[list[Block]]:
        """The blocks of each chunk."""
        pieces = list(self._pieces())
        before: list[Block] = []
        start = 0
        count = 1
        while start < len(pieces):
            repeated = list(pieces[start].labels) or self._overlap(before, pieces[start])
            group = partial(_joined, repeated, pieces, start)
            count = longest(len(pieces) - start, partial(self._holds, repeated, pieces, start), guess=count)
            while count > 1 and self._leaves_little(pieces, start + count):
                count -= 1
            before = group(count)
            shown = list(map(with_words_shown, before)) if all(map(is_bare, before)) else None
            yield shown if shown and self._fits(shown) else before
            start += count

    def text(self, blocks: Sequence[Block]) -> str:
        return render_markdown(list(blocks), self._options.tables).rstrip("\n")

    def embedding_text(self, blocks: list[Block], text: str) -> str:
        if not any(block.kind.is_heading or block.image for block in blocks):
            return self._context + text
        body = [
            with_words_shown(block).model_copy(update={"image": None})
            for block in blocks
            if not (block.kind.is_heading and _one_line(block.text) in self._context_lines)
        ]
        shorter = (self._context + self.text(body)).rstrip()
        return shorter if self._measure(shorter) <= self._size else self._context + text

    def _pieces(self) -> Iterator[Piece]:
        share = 1 - self._overlap_size / self._size
        for index, passage in enumerate(self._section.passages):
            if index == 0 and share < 1 and self._fits(passage):  # no overlap comes before it
                yield Piece(passage)
            else:
                yield from pieces_of(passage, self._fits, share)

    def _fits(self, blocks: Sequence[Block], share: float = 1) -> bool:
        """Whether they take at most that share of the room that the context leaves."""
        if sum(len(block.cells) for block in blocks) > self._size:  # which spares rendering them
            return False
        used = self._measure(self._context + self.text(blocks)) - self._context_size
        return used <= share * (self._size - self._context_size)

    def _holds(self, repeated: list[Block], pieces: list[Piece], start: int, count: int) -> bool:
        return count == 1 or self._fits(_joined(repeated, pieces, start, count))

    def _leaves_little(self, pieces: list[Piece], stop: int) -> bool:
        """Whether the rest would be a tiny chunk, and can take the piece before it."""
        rest = len(pieces) - stop
        if not 0 < rest < TINY_SHARE * self._size or not self._fits(pieces[stop].blocks, TINY_SHARE):
            return False
        is_tiny = self._fits(_joined([], pieces, stop, rest), TINY_SHARE)
        return is_tiny and self._fits(_joined(pieces[stop - 1].labels, pieces, stop - 1, rest + 1))

    def _overlap(self, before: list[Block], piece: Piece) -> list[Block]:
        """The end of the chunk before, as far as it is running text."""
        if not self._overlap_size:
            return []
        overlap: list[Block] = []
        empty = self._measure("")  # the special tokens

        def fits(block: Block) -> bool:
            is_short = self._measure(self.text([block, *overlap])) - empty <= self._overlap_size
            return is_short and self._fits([block, *overlap, *piece.blocks])

        for block in reversed(before):
            if block.kind not in OVERLAPPING_KINDS or is_bare(block):
                break
            if fits(block):
                overlap.insert(0, block)
                continue
            part = ending(block, fits)
            return [part, *overlap] if part else overlap
        return overlap

    def _fitting_context(self, names: list[str]) -> list[str]:
        """The outermost names give way first, and the innermost is cut short if it must be."""
        lines = list(dict.fromkeys(filter(None, map(_one_line, names))))

        def fits(lines: list[str]) -> bool:
            return self._measure("\n".join([*lines, "\n"])) <= MAX_CONTEXT_SHARE * self._size

        while len(lines) > 1 and not fits(lines):
            del lines[0]
        if lines and not fits(lines):
            return [lines[0][: longest(len(lines[0]), lambda count: fits([lines[0][:count]]))]]
        return lines


def _joined(repeated: Sequence[Block], pieces: list[Piece], start: int, count: int) -> list[Block]:
    return [*repeated, *(block for piece in pieces[start : start + count] for block in piece.blocks)]


def _one_line(text: str) -> str:
    return " ".join(text.split())
