"""The regions of a digital page that are read from pixels: garbled fonts, outlines and text in pictures."""

import re
from itertools import groupby

from rapidfuzz import fuzz

from ...layout.geometry import Box
from ...layout.regions import Kind
from ..builders.placing import as_placed, with_pictured_text
from ..document.schema import Block, BlockState, Span
from ..routing.analysis import PendingRegion
from ..text.symbols import is_meaningless
from .second_reading import with_second_readings
from .session import VlmSession
from .verify.alignment import conflicts
from .verify.coverage import written
from .verify.withholding import has_low_confidence

MARGIN = 3.0  # points
MIN_AGREEMENT = 0.9  # for the VLM to have confirmed the layer
MIN_OVERLAP = 0.5
CONTEXT = 5  # known letters on each side of an unknown one, by which it is found in the reading
MIN_CONTEXT = 3
MAX_LIGATURE = 3  # letters


def with_patches(blocks: list[Block], session: VlmSession) -> tuple[list[Block], list[PendingRegion]]:
    """The blocks, and the pictured text that stays unread. One request serves all of a page's patches."""
    # The VLM may not overrule a layer in a script that it is not known to read.
    garbled = [block for block in blocks if block.is_garbled and session.protocol.reads(block.text)]
    pictured = session.analysis.pictured
    if not garbled and not pictured:
        return blocks, []
    read = _read_patches(garbled, [region.box for region in pictured], session)
    blocks = _with_garbled_replaced(blocks, garbled, read)
    unread = []
    for region in pictured:
        reach = region.box.grown(MARGIN)
        inside = [block for block in read if reach.contains_centre(block.bbox) and block not in blocks]
        blocks = with_pictured_text(blocks, region.box, inside)
        if not inside:
            unread.append(region)
    return blocks, unread


def _read_patches(garbled: list[Block], pictured: list[Box], session: VlmSession) -> list[Block]:
    boxes = [block.bbox for block in garbled] + pictured
    view = session.view(session.analysis.box, [box.grown(MARGIN) for box in boxes], draft=garbled)
    found = session.read_pages([view])[0] if view.ink.glyphs else []
    texts = [as_placed(block, session.analysis.page) for block in found if block.kind is not Kind.FIGURE]
    return [
        block
        for block in with_second_readings(texts, session)
        if block.text and not has_low_confidence(block)
    ]


def _with_garbled_replaced(blocks: list[Block], garbled: list[Block], read: list[Block]) -> list[Block]:
    """A garbled block stays if the VLM confirms it, and otherwise gives way to the VLM's blocks."""
    result: list[Block] = []
    for block in blocks:
        readings = [other for other in read if block in garbled and _overlap(block.bbox, other.bbox)]
        unused = [other for other in readings if other not in result]
        if not readings:
            result.append(block)
        elif unused == readings and (confirmed := _confirmed(block, readings)):
            result.append(confirmed)
        else:
            result += unused
    return result


def _overlap(a: Box, b: Box) -> bool:
    return a.mutual_overlap(b) >= MIN_OVERLAP


def _confirmed(block: Block, readings: list[Block]) -> Block | None:
    """The layer's letters are the exact ones, so only its unknown ones are taken from the reading."""
    mended = block.model_copy(deep=True)
    reading = _unspaced("".join(other.text for other in readings))
    for part in mended.parts:
        part.spans = [_mended(span, reading) for span in part.spans]
    seen = "".join(map(written, readings))
    compare = fuzz.partial_ratio if len(seen) > len(written(mended)) else fuzz.ratio
    if compare(written(mended), seen) < 100 * MIN_AGREEMENT:
        return None
    disputed = conflicts([Span(text=mended.text)], [Span(text=" ".join(other.text for other in readings))])
    has_disputed_number = any(token.is_number for tokens in disputed for token in tokens)
    if not has_disputed_number and not any(map(_is_unknown, mended.text)):
        mended.confidence = 1
        mended.state = BlockState.NEEDS_STRUCTURE if mended.needs_structure else BlockState.READ
    if mended.text != block.text:
        mended.source = "model"
        mended.reader = "vlm"
    return mended


def _mended(span: Span, reading: str) -> Span:
    runs = ["".join(run) for _, run in groupby(span.text, _is_unknown)]
    for index, run in enumerate(runs):
        if not _is_unknown(run[0]):
            continue
        before = _unspaced("".join(runs[:index]))[-CONTEXT:]
        after = _unspaced("".join(runs[index + 1 : index + 2]))[:CONTEXT]
        gap = f"(.{{1,{MAX_LIGATURE * len(run)}}}?)"
        seen = set(re.findall(re.escape(before) + gap + re.escape(after), reading))
        if len(seen) == 1 and len(before + after) >= MIN_CONTEXT:
            runs[index] = seen.pop()
    return span.with_text("".join(runs))


def _is_unknown(character: str) -> bool:
    return is_meaningless(character) and not character.isspace()


def _unspaced(text: str) -> str:
    return "".join(text.split())
