"""Making each display formula one region: with all its parts, no prose, and one number at most."""

from itertools import chain, groupby, pairwise

from ....layout.box_index import BoxIndex
from ....layout.geometry import Box
from ....layout.regions import Kind
from ....layout.repair.filling import Filled
from ....layout.text.glyphs import Alphabet, Style
from ....layout.text.words import Word, box_of
from ...text.numbering import EQUATION_NUMBER
from .atoms import OPENING, is_infix, is_relation
from .display_prose import (
    apart_from_prose,
    by_columns,
    is_display,
    is_fragment,
    is_plain,
    prose_index,
    prose_near,
    size_of,
    with_whole_lines,
    with_words,
)
from .formulas import formula_numbers, has_mathematics
from .latex import sign_of
from .parser import formula_rows

# In type sizes.
MAX_SPACE = 0.6  # between two parts of one line
MAX_OPERATOR_SPACE = 2.5  # likewise, beside an operator
MAX_ROW_GAP = 1.3  # above a row that goes on with an operator
MAX_CLOSE_ROW_GAP = 0.6  # above any other row
MIN_DISPLAY_GAP = 0.95  # between two formulas

MAX_PIECES = 50  # of one formula
MIN_FENCE_SHARE = 0.85  # of a table's height, for it to be a matrix

_TEXT_KINDS = (Kind.PARAGRAPH, Kind.LIST_ITEM)
_FURNITURE = (Kind.PAGE_HEADER, Kind.PAGE_FOOTER)


def with_whole_displays(filled: list[Filled]) -> list[Filled]:
    """Only a file's own glyphs are placed well enough for this."""
    filled = [Filled.around(each.words, Kind.FORMULA) if _is_mislabelled(each) else each for each in filled]
    own = [
        each for each in filled if each.region.kind in (*_TEXT_KINDS, Kind.FORMULA) and _is_from_layer(each)
    ]
    if not any(has_mathematics(each.words) for each in own):
        return filled
    prose = prose_index(own)
    parts = [part for each in own for part in by_columns(each, prose)]
    parts = [part for each in parts for part in apart_from_prose(each, prose_near(each, prose))]
    parts = _joined(with_whole_lines(parts), prose)
    taken = set(map(id, own))
    others = [each for each in filled if id(each) not in taken]
    return others + [part for each in parts for part in _one_by_one(each)]


def ordering_boxes(filled: list[Filled]) -> list[Box | None]:
    """A display's box, out to its column's left side, lest a short line above it pass for a column."""
    if not any(map(is_display, filled)):
        return [None] * len(filled)
    prose = prose_index([each for each in filled if each.region.kind in _TEXT_KINDS and each.words])
    boxes: list[Box | None] = []
    for each in filled:
        near = prose_near(each, prose) if is_display(each) and each.words else []
        box = each.region.box
        boxes.append(box._replace(x0=min(box.x0, max(other.x0 for other in near))) if near else None)
    return boxes


def _is_mislabelled(filled: Filled) -> bool:
    """Whether it is a matrix that passed for a table, or a formula that passed for furniture by its place."""
    if filled.region.kind not in (Kind.TABLE, *_FURNITURE) or not _is_from_layer(filled):
        return False
    glyphs = [glyph for word in filled.words for glyph in word.glyphs]
    if filled.region.kind is Kind.TABLE:
        fences = (glyph for glyph in glyphs if glyph.text in OPENING and glyph.alphabet is Alphabet.EXTENSION)
        return any(fence.box.height > MIN_FENCE_SHARE * box_of(filled.words).height for fence in fences)
    letters = (glyph for glyph in glyphs if glyph.text.isalpha())
    has_variable = any(
        glyph.alphabet is not Alphabet.TEXT or Style.ITALIC in glyph.styles for glyph in letters
    )
    has_relation = any(is_relation(sign_of(glyph)) for glyph in glyphs)
    return has_variable and has_relation and not any(map(is_plain, filled.words))


def _is_from_layer(filled: Filled) -> bool:
    words = filled.words
    return bool(words) and all(word.is_horizontal and word.glyphs[0].confidence is None for word in words)


def _joined(parts: list[Filled], prose: BoxIndex[Filled]) -> list[Filled]:
    """Each formula takes in the pieces that continue it, and its number."""
    index = BoxIndex(parts, lambda each: box_of(each.words))
    taken: set[int] = set()
    wholes = []
    for formula in sorted(filter(is_display, parts), key=lambda each: each.region.box.y0):
        if id(formula) in taken:
            continue
        taken.add(id(formula))
        column = next(iter(prose_near(formula, prose)), formula.region.box)
        for _ in range(MAX_PIECES):
            reach = box_of(formula.words).grown(MAX_OPERATOR_SPACE * size_of(formula.words))
            near = index.meeting(reach._replace(x1=max(reach.x1, column.x1)))
            pieces = (each for each in near if id(each) not in taken and _continues(formula, each, column))
            if (piece := next(pieces, None)) is None:
                break
            taken.add(id(piece))
            formula = with_words(formula, piece.words)
        wholes.append(formula)
    return wholes + [each for each in parts if id(each) not in taken]


def _continues(formula: Filled, piece: Filled, column: Box) -> bool:
    size = size_of(formula.words)
    shared = box_of(formula.words).clipped(box_of(piece.words))
    if shared.height > size / 4:
        return _continues_line(formula, piece, column)
    upper, lower = sorted((formula.words, piece.words), key=lambda words: box_of(words).y0)
    gap = (box_of(lower).y0 - box_of(upper).y1) / size
    if _are_numbers(piece.words):  # beside a wide formula, a number drops to the next line
        return gap < MAX_CLOSE_ROW_GAP and lower is piece.words and column.clipped(box_of(lower)).width > 0
    if not (gap < MAX_ROW_GAP and shared.width and is_display(piece)):
        return False
    return gap < MAX_CLOSE_ROW_GAP or _starts_open(_rows(lower)[0]) or _ends_open(_rows(upper)[-1])


def _continues_line(formula: Filled, piece: Filled, column: Box) -> bool:
    size = size_of(formula.words)
    box = box_of(piece.words)
    numbers = formula_numbers(formula.words)
    body = [word for word in formula.words if word not in numbers]
    left, right = sorted((body, piece.words), key=lambda words: box_of(words).x0)
    gap = (box_of(right).x0 - box_of(left).x1) / size
    is_in_column = column.grown(size).clipped(box).width == box.width
    if _are_numbers(piece.words):
        return is_in_column
    start = box_of(right).x0
    is_past_number = gap > 0 and any(number.box.x1 < start for number in numbers + formula_numbers(left))
    if gap > MAX_OPERATOR_SPACE or is_past_number:
        return False
    if is_display(piece) or is_fragment(piece):
        return gap < MAX_SPACE or is_in_column or _ends_open(left) or _starts_open(right)
    # Words beside a formula and no taller than it are its conditions.
    is_level = box_of(formula.words).grown(size / 2).clipped(box).height == box.height
    return is_in_column and is_level and right is piece.words and gap > 0


def _are_numbers(words: list[Word]) -> bool:
    return all(EQUATION_NUMBER.fullmatch(word.text) for word in words)


def _starts_open(words: list[Word]) -> bool:
    """Whether it begins with a relation or an operator. A minus may be a sign."""
    sign = sign_of(min(words, key=lambda word: word.box.x0).glyphs[0])
    return is_infix(sign) and sign not in "-*"


def _ends_open(words: list[Word]) -> bool:
    last = max(words, key=lambda word: word.box.x1).glyphs[-1]
    return is_infix(sign_of(last)) and last.size == size_of(words)


def _rows(words: list[Word]) -> list[list[Word]]:
    """The rows of a formula, from the top, without its numbers."""
    numbers = formula_numbers(words)
    body = [word for word in words if word not in numbers]
    rows = formula_rows([glyph for word in body for glyph in word.glyphs])
    row_of = {id(glyph): index for index, row in enumerate(rows) for glyph in row}
    body.sort(key=lambda word: row_of[id(word.glyphs[0])])
    return [list(row) for _, row in groupby(body, key=lambda word: row_of[id(word.glyphs[0])])]


def _one_by_one(filled: Filled) -> list[Filled]:
    """A region is cut between rows that stand far apart, and once between each two numbers."""
    if not is_display(filled) or _are_numbers(filled.words):
        return [filled]
    rows = _rows(filled.words)
    boxes = [box_of(row) for row in rows]
    gaps = {at: lower.y0 - upper.y1 for at, (upper, lower) in enumerate(pairwise(boxes), 1)}
    fresh = {at for at in gaps if not (_starts_open(rows[at]) or _ends_open(rows[at - 1]))}
    cuts = {at for at in fresh if gaps[at] > MIN_DISPLAY_GAP * size_of(rows[at])}
    numbered = []
    for number in formula_numbers(filled.words):
        at = min(range(len(rows)), key=lambda at: abs(boxes[at].centre[1] - number.box.centre[1]))
        rows[at].append(number)
        numbered.append(at)
    for upper, lower in pairwise(sorted(set(numbered))):
        between = range(upper + 1, lower + 1)
        if cuts.isdisjoint(between):
            cuts.add(next((at for at in between if at in fresh), upper + 1))
    if not cuts:
        return [filled]
    edges = pairwise([0, *sorted(cuts), len(rows)])
    return [Filled.around(list(chain(*rows[start:end])), Kind.FORMULA) for start, end in edges]
