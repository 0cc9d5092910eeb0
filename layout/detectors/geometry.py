"""The detector that needs no model: regions from the size, weight and places of a page's text."""

from collections.abc import Iterator
from statistics import median

from ..gaps import extent_of
from ..geometry import Box
from ..margins import SURE_MARGIN, WIDE_MARGIN
from ..regions import Kind, Region
from ..text.lines import lines_of_runs
from ..text.patterns import FOOTNOTE_START, FULL_STOPS, NUMBERED_TITLE, SECTION_NUMBER
from ..text.runs import Run, SizedFont, usual_font
from .text_tables import find_tables

# In type sizes.
MAX_LABEL_GAP = 4.0
LEADING_SLACK = 0.3  # over the page's usual gap between lines, within a paragraph
MAX_LEADING = 1.4
MIN_CLEARANCE = 1.0
DEFAULT_LEADING = 0.25  # on a page without two lines of prose
FORMULA_REACH = 2  # to each side
MAX_FORMULA_PIECE_WIDTH = 4

MAX_SIZE_STEP = 1.08  # between the lines of one paragraph
MIN_HEADING_SIZE = 1.12  # of the body's size
MAX_NOTE_SIZE = 0.92  # likewise
MAX_HEADING_LINES = 3
MAX_HEADING_CHARACTERS = 200
MAX_FURNITURE_LINES = 2
NOTES_SHARE = 0.3  # of the page's height
MAX_FIGURE_LABEL_LINES = 2
MAX_ARTWORK_SHARE = 0.5  # of the page; more is its background


def find_regions(runs: list[Run], page: Box, artwork: list[Box]) -> list[Region]:
    """In no order. Tables have no grid yet, and the labels in `artwork` get no region."""
    artwork = [box for box in artwork if page.overlap_ratio(box) <= MAX_ARTWORK_SHARE]
    tables = find_tables(runs, artwork) if runs else []
    outside = [run for run in runs if not any(table.box.contains_centre(run.box) for table in tables)]
    lines = list(_with_labels(outside))
    body = usual_font(lines)
    texts = []
    for group in _paragraphs(lines):
        if not _labels_artwork(group, artwork):
            kind = _furniture(group, runs, body, page) or _kind(group, body, page)
            texts.append(Region(kind, extent_of(group)))
    return tables + _with_whole_formulas(texts, body.size)


def is_plain(runs: list[Run], regions: list[Region]) -> bool:
    """Whether the page is only paragraphs of prose in one type, in which no model could find more."""
    body = usual_font(runs)
    return bool(regions) and all(
        _is_prose([run for run in runs if region.box.contains_centre(run.box)], body)
        if region.kind is Kind.PARAGRAPH
        else region.kind.is_furniture
        for region in regions
    )


def _is_prose(lines: list[Run], body: SizedFont) -> bool:
    is_usual = all(
        SizedFont(round(line.size, 1), line.font) == body and not line.is_mathematical for line in lines
    )
    return is_usual and len(lines) > 1 and all(line.is_prose for line in lines[:-1])


def _with_labels(runs: list[Run]) -> Iterator[Run]:
    """A bullet or a section's number joins the text beside it."""
    for line, *rest in lines_of_runs(runs):
        for run in rest:
            is_label = line.is_label or SECTION_NUMBER.fullmatch(line.text)
            if is_label and run.box.x0 - line.box.x1 <= MAX_LABEL_GAP * run.size:
                line = line.joined(run)
            else:
                yield line
                line = run
        yield line


def _paragraphs(lines: list[Run]) -> list[list[Run]]:
    uppers = [_line_above(line, lines[:index]) for index, line in enumerate(lines)]
    gaps = [
        _gap(up, line) for up, line in zip(uppers, lines, strict=True) if up and up.is_prose and line.is_prose
    ]
    limit = min(median(gaps or [DEFAULT_LEADING]), MAX_LEADING) + LEADING_SLACK
    open_at: dict[Run, list[Run]] = {}  # by each paragraph's last line
    for upper, line in zip(uppers, lines, strict=True):
        if upper and upper in open_at and _gap(upper, line) <= limit and _is_set_alike(upper, line):
            open_at[line] = [*open_at.pop(upper), line]
        else:
            open_at[line] = [line]
    return list(open_at.values())


def _line_above(line: Run, earlier: list[Run]) -> Run | None:
    box = line.box
    return next(
        (other for other in reversed(earlier) if other.box.x0 < box.x1 and box.x0 < other.box.x1), None
    )


def _gap(upper: Run, lower: Run) -> float:
    return (lower.box.y0 - upper.box.y1) / max(lower.size, 1)


def _is_set_alike(upper: Run, lower: Run) -> bool:
    small, large = sorted((upper.size, lower.size))
    is_same_weight = upper.is_bold == lower.is_bold or lower.text[0].islower()
    return large <= MAX_SIZE_STEP * small and is_same_weight


def _labels_artwork(group: list[Run], artwork: list[Box]) -> bool:
    is_prose = sum(line.is_prose for line in group) > MAX_FIGURE_LABEL_LINES
    return not is_prose and any(art.contains_centre(extent_of(group)) for art in artwork)


def _furniture(group: list[Run], runs: list[Run], body: SizedFont, page: Box) -> Kind | None:
    """Header or footer: text in the margins, or small text near them that stands clear of the body."""
    box = extent_of(group)
    size = group[0].size
    if len(group) > MAX_FURNITURE_LINES or size >= MIN_HEADING_SIZE * body.size:
        return None
    is_high = box.centre[1] < page.centre[1]
    depth = (box.y1 if is_high else page.y1 - box.y0) / page.height
    if depth > WIDE_MARGIN or (depth > SURE_MARGIN and not _stands_clear(group, runs, body, is_high)):
        return None
    return Kind.PAGE_HEADER if is_high else Kind.PAGE_FOOTER


def _stands_clear(group: list[Run], runs: list[Run], body: SizedFont, is_high: bool) -> bool:
    box = extent_of(group)
    first = group[0]
    others = [run.box for run in runs if not run.box.clipped(box).height]
    gaps = (other.y0 - box.y1 if is_high else box.y0 - other.y1 for other in others)
    is_slight = first.size <= MAX_NOTE_SIZE * body.size and not group[-1].text.endswith(FULL_STOPS)
    return (
        is_slight
        and not FOOTNOTE_START.match(first.text)
        and min(gaps, default=0) >= MIN_CLEARANCE * body.size
    )


def _kind(group: list[Run], body: SizedFont, page: Box) -> Kind:
    first = group[0]
    if all(line.is_mathematical for line in group):
        return Kind.FORMULA
    if _is_heading(group, body):
        return Kind.HEADING
    is_low = first.box.y0 >= (1 - NOTES_SHARE) * page.height
    is_note = is_low and first.size <= MAX_NOTE_SIZE * body.size and FOOTNOTE_START.match(first.text)
    return Kind.FOOTNOTE if is_note else Kind.PARAGRAPH


def _is_heading(group: list[Run], body: SizedFont) -> bool:
    """Whether it is large, bold, or numbered and in another font, whose name may not tell its weight."""
    first = group[0]
    length = sum(len(line.text) for line in group)
    if len(group) > MAX_HEADING_LINES or length > MAX_HEADING_CHARACTERS:
        return False
    is_apart = first.font != body.font and first.size > MAX_NOTE_SIZE * body.size
    is_numbered = bool(NUMBERED_TITLE.match(first.text)) and not group[-1].text.endswith(".")
    is_large = first.size >= MIN_HEADING_SIZE * body.size
    return is_large or all(line.is_bold for line in group) or (is_apart and is_numbered)


def _with_whole_formulas(regions: list[Region], size: float) -> list[Region]:
    """Merge the pieces of each formula, and the small regions beside it, such as limits and numerators."""
    whole = [region for region in regions if region.kind is not Kind.FORMULA]
    for box in (region.box for region in regions if region.kind is Kind.FORMULA):
        sideways = FORMULA_REACH * size
        reach = Box(box.x0 - sideways, box.y0 - size / 3, box.x1 + sideways, box.y1 + size / 3)
        near = [region for region in whole if reach.touches(region.box)]
        max_width = MAX_FORMULA_PIECE_WIDTH * size
        parts = [region for region in near if region.kind is Kind.FORMULA or region.box.width < max_width]
        whole = [region for region in whole if region not in parts]
        whole.append(Region(Kind.FORMULA, Box.around([box, *(part.box for part in parts)])))
    return whole
