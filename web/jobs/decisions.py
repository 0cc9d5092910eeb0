"""What a person decided in review. The stored result never changes: decisions are applied as it is read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from pydantic import BaseModel, Field, NonNegativeInt

from ...pipeline import Block, Box, Document, Kind
from ...pipeline.builders.placing import place_among
from ...pipeline.document.editing import editable, edited, latex_spans
from ...pipeline.document.findings import Finding
from ...pipeline.document.schema import BlockState, Cell, Location

MAX_TYPED_CHARACTERS = 20_000
MIN_OVERLAP = 0.5  # of the smaller box, for a finding to be about a block
SAME_EDGE = 1  # points
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


class Edit(BaseModel, frozen=True):
    block: NonNegativeInt | None  # its index in the document; None for a new one in the finding's place
    cell: NonNegativeInt | None = None  # its index in the block
    text: str = Field(max_length=MAX_TYPED_CHARACTERS)  # all of it, made from `text_to_edit`
    was: str = Field(default="", exclude=True)  # what the person saw; checked once, and not stored


class FindingIndex(BaseModel, frozen=True):
    page: int
    index: NonNegativeInt


class Decision(BaseModel, frozen=True):
    """A finding without edits is accepted as it stands."""

    finding: FindingIndex | None = None
    edits: tuple[Edit, ...] = ()

    def fits(self, document: Document) -> bool:
        """Whether all that it names is there, and still reads as the person saw it."""
        finding = self.finding_in(document)
        if self.finding and not finding:
            return False
        if any(edit.block is None for edit in self.edits):
            if not finding or not finding.bbox or not self.finding or len(self.edits) > 1:
                return False
            is_vacant = not BlockFinder(document.blocks).of(self.finding.page, finding)
            return is_vacant and bool(self.edits[0].text.strip())
        return bool(finding or self.edits) and all(
            edit.was == _text_at(document, edit) for edit in self.edits
        )

    def finding_in(self, document: Document) -> Finding | None:
        if not (at := self.finding):
            return None
        findings = next((page.findings for page in document.pages if page.number == at.page), [])
        return findings[at.index] if at.index < len(findings) else None


def _text_at(document: Document, edit: Edit) -> str | None:
    if edit.block is None or edit.block >= len(document.blocks):
        return None
    block = document.blocks[edit.block]
    if edit.cell is None:
        return None if block.cells else text_to_edit(block, block)
    return text_to_edit(block, block.cells[edit.cell]) if edit.cell < len(block.cells) else None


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
        near = [index for index, box in boxes if box.mutual_overlap(place) >= MIN_OVERLAP]
        return list(dict.fromkeys(same or near))


def _are_same(first: Box, second: Box) -> bool:
    return all(abs(a - b) <= SAME_EDGE for a, b in zip(first, second, strict=True))


def text_to_edit(block: Block, part: Block | Cell) -> str:
    return block.text if block.kind is Kind.FORMULA else editable(part.spans)


def apply_decisions(document: Document, decisions: Sequence[Decision]) -> None:
    """Mutates the document. Each decision must fit it."""
    pages = {page.number: page for page in document.pages}
    for decision in decisions:
        for edit in decision.edits:
            block = _new_block(document, decision) if edit.block is None else document.blocks[edit.block]
            _apply_edit(document, block, edit)
        if at := decision.finding:
            findings = pages[at.page].findings
            was_corrected = findings[at.index].resolution == "corrected"
            resolution = "corrected" if decision.edits or was_corrected else "accepted"
            findings[at.index] = findings[at.index].model_copy(update={"resolution": resolution})
    if decisions:
        _mark_checked(document)


def _new_block(document: Document, decision: Decision) -> Block:
    """Inserts an empty paragraph where its finding is."""
    finding = decision.finding_in(document)
    assert decision.finding and finding and finding.bbox
    at = Location(page=decision.finding.page, bbox=finding.bbox)
    blocks = document.blocks
    start = next((index for index, block in enumerate(blocks) if block.page >= at.page), len(blocks))
    neighbours = list(takewhile(lambda block: block.page <= at.page, blocks[start:]))
    index = start + place_among(neighbours, at.bbox)
    for block in blocks:
        if block.caption_of is not None and block.caption_of >= index:
            block.caption_of += 1
    blocks.insert(
        index, Block(kind=Kind.PARAGRAPH, source="model", reader="person", confidence=0, locations=[at])
    )
    return blocks[index]


def _apply_edit(document: Document, block: Block, edit: Edit) -> None:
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
