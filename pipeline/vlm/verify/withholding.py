"""Keeping nonsense out. Where the model cannot read, the page's picture stands in, with a warning."""

from ....layout.regions import Kind
from ...document.schema import Block, Location
from ..session import VlmSession
from . import ink_checks
from .confidence import mean_confidence

# Under the first, about half of a block's characters are wrong. The second is a whole page's mean.
MIN_SENSE, MIN_PAGE_SENSE = 0.62, 0.72
MIN_JUDGED_CHARACTERS = 80
MIN_READ_SHARE = 0.5  # of a page's ink, for the page to count as read


def is_nonsense(block: Block) -> bool:
    return block.kind is not Kind.FIGURE and block.confidence < MIN_SENSE


def is_beyond_the_model(blocks: list[Block]) -> bool:
    has_tried = sum(len(block.text) for block in blocks) >= MIN_JUDGED_CHARACTERS
    return has_tried and mean_confidence(blocks) < MIN_PAGE_SENSE


def withheld(blocks: list[Block], session: VlmSession) -> list[Block]:
    """The blocks that can be passed on, with pictures for the rest. Sets the page's status."""
    analysis, is_beyond = session.analysis, is_beyond_the_model(blocks)
    kept = [b for b in blocks if not (is_nonsense(b) and b.kind.is_furniture)]
    kept = [_picture_of(block) if is_nonsense(block) else block for block in kept]
    coverage = ink_checks.ink_coverage(kept, session.ink)
    is_mostly_unread = coverage < MIN_READ_SHARE
    if is_mostly_unread and (is_beyond or not any(block.text for block in kept)):
        _warn_of_the_page(session, "its picture stands in")
        analysis.page.status = "unread"
        return [_picture_of_page(session)]
    if is_mostly_unread and session.ink.characters > MIN_JUDGED_CHARACTERS:
        analysis.page.status = "unread"
        _warn_of_the_page(session, "most of it is missing")
    elif is_beyond:
        _warn_of_the_page(session, "much of its text will be wrong")
    for block in filter(is_nonsense, blocks):
        if not block.kind.is_furniture:
            name = block.kind.replace("_", " ")
            analysis.warn(f"the {name} at {{}} could not be read; its picture stands in", block.bbox)
    for text in ink_checks.unread_ink(kept, session.ink):
        analysis.warn("what looks like text at {} was not read", text.box)
    for figure in ink_checks.text_in_figures(blocks, session.ink):
        analysis.warn("the text in the figure at {} was not read", figure)
    return kept


def _warn_of_the_page(session: VlmSession, outcome: str) -> None:
    stronger = session.protocol.stronger_model
    remedy = f"try --model {stronger}, or a sharper scan" if stronger else "try a sharper scan"
    session.analysis.warn(
        f"this page's script, handwriting or blur is beyond the model, and {outcome}; {remedy}"
    )


def _picture_of(block: Block) -> Block:
    kind = block.kind if block.kind in (Kind.TABLE, Kind.FORMULA) else Kind.FIGURE
    return Block(kind=kind, source="model", confidence=0, locations=block.locations)


def _picture_of_page(session: VlmSession) -> Block:
    place = Location(page=session.analysis.page.number, bbox=session.analysis.box)
    return Block(kind=Kind.FIGURE, source="model", confidence=0, locations=[place])
