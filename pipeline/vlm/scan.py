"""A page that the VLM reads whole. Without a witness, it is asked again for what it missed or doubted."""

from itertools import chain

from ...layout.geometry import Box
from ...layout.pixels.ink import InkText
from ...layout.pixels.splitting import cut_page
from ...layout.regions import Kind
from ..builders.placing import as_placed, place_among
from ..document.findings import FindingCode
from ..document.schema import Block, Location
from .blocks import vlm_block
from .equation_numbers import with_equation_numbers
from .formulas_and_tables import with_structure
from .protocols.interface import View
from .second_reading import with_second_readings
from .session import VlmSession
from .verify import ink_checks
from .verify.confidence import mean_confidence
from .verify.inventions import without_inventions
from .verify.withholding import has_low_confidence, is_illegible, withheld
from .verify.witness import with_witness

MIN_UPRIGHT_MERIT = 0.8  # a worse reading may be of a page that is upside down
MIN_RECOVERED_CONFIDENCE = 0.9  # ink that step one passed over may be no text at all
MAX_ROUNDS = 3
MIN_FINAL_COVERAGE = 0.9
PIECE_MARGIN = 0.5  # in type sizes, around a piece's ink


def read_scan(session: VlmSession) -> tuple[VlmSession, list[Block]]:
    session, pieces, blocks = _upright_reading(session)
    if not session.work.witness:
        blocks = _with_unread_ink(blocks, pieces, session)
    if len(pieces) > 1 or all(block.kind.is_furniture for block in blocks):
        blocks = [as_placed(block, session.analysis.page) for block in blocks]
    pictures = [picture.bbox for block in blocks for picture in block.cell_pictures]
    if session.work.witness:  # it stands in for what was missed, so only structure is asked for again
        blocks = with_witness(blocks, session)
        blocks = with_structure(blocks, session, [block.bbox for block in blocks if block.needs_structure])
    else:
        blocks = with_second_readings(blocks, session)
        blocks = with_equation_numbers(without_inventions(blocks, session), session)
        if not session.protocol.finds_layout:
            message = "this page's regions were found from its ink alone; check its tables and its order"
            session.analysis.report(FindingCode.LAYOUT_DOUBTFUL, message)
    return session, withheld(_with_lost_pictures(blocks, pictures, session), session)


def _with_lost_pictures(blocks: list[Block], pictures: list[Box], session: VlmSession) -> list[Block]:
    """Those of a table that gave way to its witness become figures."""
    shown = [block.bbox for block in blocks if block.kind is Kind.FIGURE]
    shown += [picture.bbox for block in blocks for picture in block.cell_pictures]
    blocks = list(blocks)
    for box in pictures:
        if not any(other.contains_centre(box) for other in shown):
            place = Location(page=session.analysis.page.number, bbox=box)
            blocks.insert(place_among(blocks, box), vlm_block(Kind.FIGURE, place, 1))
    return blocks


def _upright_reading(first: VlmSession) -> tuple[VlmSession, list[Box], list[Block]]:
    """Where the ink cannot tell which way is up, the model's confidence does."""
    readings = []
    for degrees in (0, *first.work.other_rotations):
        session = first.rotated(degrees)
        pieces = _pieces(session)
        blocks = [block for own in session.read_pages([session.view(box) for box in pieces]) for block in own]
        merit = mean_confidence(blocks) * ink_checks.ink_coverage(blocks, session.ink, with_empty=True)
        readings.append((merit, (session, pieces, blocks)))
        if merit >= MIN_UPRIGHT_MERIT or len(pieces) > 1:  # so much text has told which way is up
            break
    return max(readings, key=lambda reading: reading[0])[1]


def _pieces(session: VlmSession) -> list[Box]:
    page = session.analysis.box
    if session.protocol.resolves(page, session.ink, is_whole_page=True):
        return [page]
    pieces = cut_page(
        page, session.ink, lambda box, ink: session.protocol.resolves(ink.extent or box, ink, False)
    )
    margin = PIECE_MARGIN * (session.ink.type_size or 0)
    return [extent.grown(margin).clipped(box) for box in pieces if (extent := session.ink.part(box).extent)]


def _with_unread_ink(blocks: list[Block], pieces: list[Box], session: VlmSession) -> list[Block]:
    """A reading that loops leaves the rest of its page for the next, so there may be several rounds."""
    coverage = ink_checks.ink_coverage(blocks, session.ink, with_empty=True)
    for _ in range(MAX_ROUNDS):
        if is_illegible(blocks):
            break
        blocks = _next_round(blocks, pieces, session)
        before = coverage
        coverage = ink_checks.ink_coverage(blocks, session.ink, with_empty=True)
        if not before < coverage < MIN_FINAL_COVERAGE:
            break
    return blocks


def _next_round(blocks: list[Block], pieces: list[Box], session: VlmSession) -> list[Block]:
    """Each piece again, with only what step one passed over or took for a picture."""
    unread = [
        *ink_checks.unread_ink(blocks, session.ink),
        *chain(*ink_checks.text_in_figures(blocks, session.ink).values()),
    ]
    views = [view for piece in pieces if (view := _view_of(unread, piece, session))]
    blocks = list(blocks)
    for view, found in zip(views, session.read_pages(views), strict=True):
        for block in found:
            if _is_new(block, view, blocks):
                blocks.insert(place_among(blocks, block.bbox), as_placed(block, session.analysis.page))
    return blocks


def _view_of(unread: list[InkText], piece: Box, session: VlmSession) -> View | None:
    boxes = [text.box.grown(text.glyph_height / 3) for text in unread if text.box.touches(piece)]
    view = session.view(piece, boxes) if boxes else None
    return view if view and view.ink.lines else None


def _is_new(block: Block, view: View, blocks: list[Block]) -> bool:
    if not view.ink.part(block.bbox).glyphs or ink_checks.repeats(block, blocks):
        return False
    if block.kind is Kind.FIGURE:
        return not any(other.bbox.contains_centre(block.bbox) for other in blocks)
    is_text = bool(view.ink.part(block.bbox).long_lines) and not has_low_confidence(block)
    return is_text or not block.text or block.confidence >= MIN_RECOVERED_CONFIDENCE
