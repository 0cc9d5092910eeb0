"""Keeping misreadings out. Where the VLM cannot read, the page's picture stands in, with a finding."""

from ....layout.regions import Kind
from ...document.findings import FindingCode
from ...document.schema import Block, Location
from ..blocks import unread_block
from ..session import VlmSession
from . import ink_checks
from .confidence import mean_confidence

MIN_BLOCK_CONFIDENCE = 0.62  # under it, about half of a block's characters are wrong
MIN_PAGE_CONFIDENCE = 0.72  # the mean of a whole page
MIN_JUDGED_CHARACTERS = 80
MIN_READ_SHARE = 0.5  # of a page's ink, for the page to count as read


def has_low_confidence(block: Block) -> bool:
    return block.kind is not Kind.FIGURE and block.confidence < MIN_BLOCK_CONFIDENCE


def is_illegible(blocks: list[Block]) -> bool:
    """Whether the page as a whole is beyond the VLM."""
    has_tried = sum(len(block.text) for block in blocks) >= MIN_JUDGED_CHARACTERS
    return has_tried and mean_confidence(blocks) < MIN_PAGE_CONFIDENCE


def withheld(blocks: list[Block], session: VlmSession) -> list[Block]:
    """The blocks that can be passed on, with pictures for the rest. Sets the page's status."""
    analysis = session.analysis
    kept = [block for block in blocks if not (has_low_confidence(block) and block.kind.is_furniture)]
    misread = [block for block in kept if has_low_confidence(block)]
    kept = [_picture_of(block) if has_low_confidence(block) else block for block in kept]
    is_mostly_unread = ink_checks.ink_coverage(kept, session.ink) < MIN_READ_SHARE
    if is_mostly_unread and (is_illegible(blocks) or not any(block.text for block in kept)):
        _report_illegible(session, "its picture stands in")
        analysis.page.status = "unread"
        return [unread_block(Kind.FIGURE, Location(page=analysis.page.number, bbox=analysis.box))]
    if is_mostly_unread and session.ink.characters > MIN_JUDGED_CHARACTERS:
        analysis.page.status = "unread"
        _report_illegible(session, "most of it is missing")
    elif is_illegible(blocks):
        _report_illegible(session, "much of its text will be wrong")
    for block in misread:
        message = f"the {block.kind.replace('_', ' ')} at {{}} could not be read; its picture stands in"
        analysis.report(FindingCode.TEXT_UNREAD, message, block.bbox)
    for text in ink_checks.unread_ink(kept, session.ink):
        analysis.report_unread_line(text.box)
    for figure in ink_checks.text_in_figures(blocks, session.ink):
        analysis.report(FindingCode.TEXT_UNREAD, "the text in the figure at {} was not read", figure)
    return kept


def _report_illegible(session: VlmSession, outcome: str) -> None:
    stronger = session.protocol.stronger_model
    remedy = f"try the model {stronger}, or a sharper scan" if stronger else "try a sharper scan"
    message = f"this page's script, handwriting or blur is beyond the model, and {outcome}; {remedy}"
    session.analysis.report(FindingCode.PAGE_ILLEGIBLE, message)


def _picture_of(block: Block) -> Block:
    kind = block.kind if block.kind in (Kind.TABLE, Kind.FORMULA) else Kind.FIGURE
    return unread_block(kind, block.locations[0])
