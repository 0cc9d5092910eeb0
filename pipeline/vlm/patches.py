"""The regions of a digital page that are read from pixels: garbled fonts, outlines and text in pictures."""

import re
from itertools import groupby

from rapidfuzz import fuzz

from ...layout.geometry import Box
from ...layout.pixels.ink import InkText
from ...layout.regions import Kind
from ..document.schema import Block, Span
from ..routing.analysis import Passage, is_garbled
from ..text.symbols import is_meaningless
from .placing import as_placed, place_among
from .second_reading import with_second_readings
from .session import VlmSession
from .verify.coverage import written
from .verify.withholding import is_nonsense

MARGIN = 3.0  # points
MIN_AGREEMENT = 0.9  # for the model to have borne the layer out
MIN_OVERLAP = 0.5
MIN_REPLACED_SHARE = 0.6  # of a figure's area, under what was read in it, for it to be only that text
CONTEXT, MIN_CONTEXT = 5, 3  # known letters beside an unknown one, by which it is found in the reading
MAX_LIGATURE = 3


def with_patches(blocks: list[Block], session: VlmSession) -> tuple[list[Block], list[InkText]]:
    """The blocks, and the pictured text that stays unread. One look at the page serves all its patches."""
    garbled, pictured = list(filter(is_garbled, blocks)), session.analysis.pictured
    if not garbled and not pictured:
        return blocks, []
    boxes = [box.grown(MARGIN) for box in (*(b.bbox for b in garbled), *(patch.box for patch in pictured))]
    view = session.view(session.analysis.box, boxes, [Passage(block.bbox, block.text) for block in garbled])
    (found,) = session.read_pages([view]) if view.ink.glyphs else [[]]
    found = [as_placed(block, session.analysis.page) for block in found if block.kind is not Kind.FIGURE]
    read = [block for block in with_second_readings(found, session) if block.text and not is_nonsense(block)]
    blocks, unread = _settled(blocks, read), []
    for patch in pictured:
        inside = [
            block
            for block in read
            if patch.box.grown(MARGIN).contains_centre(block.bbox) and block not in blocks
        ]
        blocks = _with_pictured(blocks, patch.box, inside)
        unread += [] if inside else [patch]
    return blocks, unread


def _settled(blocks: list[Block], read: list[Block]) -> list[Block]:
    """A garbled block stays if the model bears it out, and otherwise gives way to the model's."""
    settled: list[Block] = []
    for block in blocks:
        own = [other for other in read if is_garbled(block) and _overlap(block.bbox, other.bbox)]
        if own and not any(other in settled for other in own) and (kept := _borne_out(block, own)):
            settled.append(kept)
        else:
            settled += [other for other in own if other not in settled] if own else [block]
    return settled


def _overlap(a: Box, b: Box) -> bool:
    return max(a.overlap_ratio(b), b.overlap_ratio(a)) >= MIN_OVERLAP


def _borne_out(block: Block, read: list[Block]) -> Block | None:
    """The layer's letters are the exact ones, so only its unknown ones are taken from the reading."""
    mended, reading = block.model_copy(deep=True), "".join("".join(other.text for other in read).split())
    for part in mended.parts:
        part.spans = [_mended(span, reading) for span in part.spans]
    seen = "".join(map(written, read))
    compare = fuzz.partial_ratio if len(seen) > len(written(mended)) else fuzz.ratio
    if compare(written(mended), seen) < 100 * MIN_AGREEMENT:
        return None
    mended.confidence = block.confidence if any(map(is_meaningless, "".join(mended.text.split()))) else 1
    mended.source = block.source if mended.text == block.text else "model"
    return mended


def _mended(span: Span, reading: str) -> Span:
    runs = ["".join(run) for _, run in groupby(span.text, lambda c: is_meaningless(c) and not c.isspace())]
    for index, run in enumerate(runs):
        if is_meaningless(run[0]) and not run[0].isspace():
            before = "".join("".join(runs[:index]).split())[-CONTEXT:]
            after = "".join("".join(runs[index + 1 : index + 2]).split())[:CONTEXT]
            gap = f"(.{{1,{MAX_LIGATURE * len(run)}}}?)"
            seen = set(re.findall(re.escape(before) + gap + re.escape(after), reading))
            if len(seen) == 1 and len(before + after) >= MIN_CONTEXT:
                runs[index] = seen.pop()
    return span.with_text("".join(runs))


def _with_pictured(blocks: list[Block], patch: Box, read: list[Block]) -> list[Block]:
    """What was read in a figure follows it, or takes its place if it showed nothing else."""
    figure = next((b for b in blocks if b.kind is Kind.FIGURE and b.bbox == patch), None)
    at = blocks.index(figure) + 1 if figure else place_among(blocks, patch)
    is_only_text = sum(patch.overlap_ratio(block.bbox) for block in read) >= MIN_REPLACED_SHARE
    return [*blocks[: at - bool(figure and is_only_text and not figure.text)], *read, *blocks[at:]]
