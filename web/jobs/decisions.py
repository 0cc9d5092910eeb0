"""What a person decided in review. The stored result never changes: decisions are applied as it is read."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel, Field, NonNegativeInt

from ...pipeline import Block, Box, Document, Kind
from ...pipeline.document.editing import editable, edited, latex_spans
from ...pipeline.document.findings import Finding
from ...pipeline.document.schema import BlockState, Cell

MAX_TYPED_CHARACTERS = 20_000
MIN_OVERLAP = 0.5  # of the smaller box, for a finding to be about a block
SAME_EDGE = 1  # points
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


class Edit(BaseModel, frozen=True):
    block: NonNegativeInt  # its index in the document
    cell: NonNegativeInt | None = None  # its index in the block
    text: str = Field(max_length=MAX_TYPED_CHARACTERS)  # all of it, made from `text_to_edit`


class FindingIndex(BaseModel, frozen=True):
    page: int
    index: NonNegativeInt


class Decision(BaseModel, frozen=True):
    """A finding without edits is accepted as it stands."""

    finding: FindingIndex | None = None
    edits: tuple[Edit, ...] = ()

    def fits(self, document: Document) -> bool:
        counts = {page.number: len(page.findings) for page in document.pages}
        if self.finding and self.finding.index >= counts.get(self.finding.page, 0):
            return False
        for edit in self.edits:
            if edit.block >= len(document.blocks):
                return False
            cells = document.blocks[edit.block].cells
            if cells if edit.cell is None else edit.cell >= len(cells):
                return False
        return bool(self.finding or self.edits)


class BlockFinder:
    """Tells which blocks a finding is about."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        self._boxes: defaultdict[int, list[tuple[int, Box]]] = defaultdict(list)
        for index, block in enumerate(blocks):
            for at in block.locations if block.is_placed else ():
                self._boxes[at.page].append((index, at.bbox))

    def of(self, page: int, finding: Finding) -> list[int]:
        """A finding without a place is about the pictures that stand in for its page's text."""
        boxes = self._boxes[page]
        if not finding.needs_review and not finding.resolution:
            return []
        if not (place := finding.bbox):
            return [index for index, _ in boxes if not self._blocks[index].confidence]
        same = [index for index, box in boxes if _are_same(box, place)]
        near = [index for index, box in boxes if _overlap(box, place) >= MIN_OVERLAP]
        return list(dict.fromkeys(same or near))


def _are_same(first: Box, second: Box) -> bool:
    return all(abs(a - b) <= SAME_EDGE for a, b in zip(first, second, strict=True))


def _overlap(first: Box, second: Box) -> float:
    return max(first.overlap_ratio(second), second.overlap_ratio(first))


def text_to_edit(block: Block, part: Block | Cell) -> str:
    return block.text if block.kind is Kind.FORMULA else editable(part.spans)


def apply_decisions(document: Document, decisions: Sequence[Decision]) -> None:
    """Mutates the document. Each decision must fit it."""
    pages = {page.number: page for page in document.pages}
    for decision in decisions:
        for edit in decision.edits:
            _apply_edit(document, edit)
        if at := decision.finding:
            findings = pages[at.page].findings
            was_corrected = findings[at.index].resolution == "corrected"
            resolution = "corrected" if decision.edits or was_corrected else "accepted"
            findings[at.index] = findings[at.index].model_copy(update={"resolution": resolution})
    if decisions:
        _mark_checked(document)


def _apply_edit(document: Document, edit: Edit) -> None:
    block = document.blocks[edit.block]
    part = block if edit.cell is None else block.cells[edit.cell]
    typed = _CONTROL.sub("", edit.text)
    is_title = " ".join(block.text.split()) == document.title
    is_picture = block.kind is Kind.FIGURE and block.state is BlockState.UNREAD
    part.spans = latex_spans(typed.strip()) if block.kind is Kind.FORMULA else edited(part.spans, typed)
    part.is_corrected = block.is_corrected = True
    if block.text and (is_picture or block.kind is Kind.FORMULA):  # its picture no longer stands in
        block.kind = Kind.PARAGRAPH if is_picture else block.kind
        block.state = BlockState.READ
        block.image = None
    if block.lettering:
        block.lettering = block.text.splitlines()
    if is_title:
        document.title = " ".join(block.text.split()) or None


def _mark_checked(document: Document) -> None:
    """A block is checked once all the findings about it are settled."""
    finder = BlockFinder(document.blocks)
    settled: set[int] = set()
    still_open: set[int] = set()
    for page in document.pages:
        for finding in page.findings:
            (settled if finding.resolution else still_open).update(finder.of(page.number, finding))
    for index in settled - still_open:
        document.blocks[index].is_checked = True
        document.blocks[index].doubts = None
