"""Making each display formula one region: with all its parts, no prose, and one number at most."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from ....layout.box_index import BoxIndex
from ....layout.gaps import columns_of
from ....layout.geometry import Box
from ....layout.regions import Kind
from ....layout.repair.filling import Filled
from ....layout.text.glyphs import Alphabet, Style
from ....layout.text.lines import lines_of, reader_lines
from ....layout.text.words import Word, box_of
from ...text.numbering import EQUATION_NUMBER
from ...text.symbols import FUNCTIONS
from ..scripts import Baseline
from .atoms import OPENING, is_infix, is_relation
from .formulas import formula_numbers, has_mathematics
from .latex import sign_of
from .parser import formula_rows

# In type sizes.
MIN_COLUMN_WIDTH = 12.0
MAX_COLUMN_DISTANCE = 20.0  # up or down, to the prose that shows a formula's column
MAX_INDENT = 2.5  # of a line of prose
MAX_OFF_CENTRE = 1.0
MAX_SPACE = 0.6  # between two parts of one line
MAX_OPERATOR_SPACE = 2.5  # likewise, beside an operator
MAX_ROW_GAP = 1.3  # above a row that goes on with an operator
MAX_CLOSE_ROW_GAP = 0.6  # above any other row
MIN_GUTTER = 0.8
MIN_DISPLAY_GAP = 0.95  # between two formulas

COLUMN_PARAGRAPHS = 3
MAX_PIECES = 50  # of one formula
MIN_FENCE_SHARE = 0.85  # of a table's height, for it to be a matrix
MAX_WORD_SHARE = 1 / 3  # of a display in a paragraph
MIN_SENTENCE_WORDS = 4
MIN_DISPLAY_GLYPHS = 3

_PLAIN_WORD = re.compile(r"[(“]?([A-Za-z][a-zà-ÿ]+|[\u3040-\u9fff]+)[.,:;)”，。：]*")
_TEXT_KINDS = (Kind.PARAGRAPH, Kind.LIST_ITEM)
_FURNITURE = (Kind.PAGE_HEADER, Kind.PAGE_FOOTER)


class _Group(NamedTuple):
    is_display: bool
    words: list[Word]


def with_whole_displays(filled: list[Filled]) -> list[Filled]:
    """Only a file's own glyphs are placed well enough for this."""
    filled = [Filled.around(each.words, Kind.FORMULA) if _is_mislabelled(each) else each for each in filled]
    own = [
        each for each in filled if each.region.kind in (*_TEXT_KINDS, Kind.FORMULA) and _is_from_layer(each)
    ]
    if not any(has_mathematics(each.words) for each in own):
        return filled
    prose = _prose_index(own)
    parts = [part for each in own for part in _by_columns(each, prose)]
    parts = [part for each in parts for part in _apart_from_prose(each, _prose_near(each, prose))]
    parts = _joined(_with_whole_lines(parts), prose)
    taken = set(map(id, own))
    others = [each for each in filled if id(each) not in taken]
    return others + [part for each in parts for part in _one_by_one(each)]


def ordering_boxes(filled: list[Filled]) -> list[Box | None]:
    """A display's box, out to its column's left side, lest a short line above it pass for a column."""
    if not any(map(_is_formula, filled)):
        return [None] * len(filled)
    prose = _prose_index([each for each in filled if each.region.kind in _TEXT_KINDS and each.words])
    boxes: list[Box | None] = []
    for each in filled:
        near = _prose_near(each, prose) if _is_formula(each) and each.words else []
        box = each.region.box
        boxes.append(box._replace(x0=min(box.x0, max(other.x0 for other in near))) if near else None)
    return boxes


def _prose_index(filled: list[Filled]) -> BoxIndex[Filled]:
    return BoxIndex(filter(_is_prose, filled), lambda each: each.region.box)


def _is_mislabelled(filled: Filled) -> bool:
    """Whether it is a matrix that passed for a table, or a formula that passed for furniture by its place."""
    if filled.region.kind not in (Kind.TABLE, *_FURNITURE) or not _is_from_layer(filled):
        return False
    glyphs = [glyph for word in filled.words for glyph in word.glyphs]
    if filled.region.kind is Kind.TABLE:
        fences = (glyph for glyph in glyphs if glyph.alphabet is Alphabet.EXTENSION and glyph.text in OPENING)
        return any(fence.box.height > MIN_FENCE_SHARE * box_of(filled.words).height for fence in fences)
    letters = (glyph for glyph in glyphs if glyph.text.isalpha())
    has_variable = any(
        glyph.alphabet is not Alphabet.TEXT or Style.ITALIC in glyph.styles for glyph in letters
    )
    has_relation = any(is_relation(sign_of(glyph)) for glyph in glyphs)
    return has_variable and has_relation and not any(map(_is_plain, filled.words))


def _is_from_layer(filled: Filled) -> bool:
    words = filled.words
    return bool(words) and all(word.is_horizontal and word.glyphs[0].confidence is None for word in words)


def _is_formula(filled: Filled) -> bool:
    return filled.region.kind is Kind.FORMULA


def _size(words: list[Word]) -> float:
    return max(word.size for word in words)


def _is_plain(word: Word) -> bool:
    """Whether it is a word of a language. In italics, a short one may be a product of variables."""
    spelt = _PLAIN_WORD.fullmatch(word.text)
    if (
        not spelt
        or spelt[1] in FUNCTIONS
        or any(glyph.alphabet is not Alphabet.TEXT for glyph in word.glyphs)
    ):
        return False
    return len(spelt[1]) > 3 or Style.ITALIC not in word.glyphs[0].styles


def _is_prose(filled: Filled) -> bool:
    is_wide = filled.region.box.width > MIN_COLUMN_WIDTH * filled.words[0].size
    return is_wide and not _is_formula(filled) and sum(map(_is_plain, filled.words)) >= MIN_SENTENCE_WORDS


def _is_fragment(filled: Filled) -> bool:
    """Whether a paragraph may be a piece of a formula."""
    return not _is_prose(filled) and not _is_plain(filled.words[0])


def _prose_near(filled: Filled, prose: BoxIndex[Filled]) -> list[Box]:
    """The nearest paragraphs above and below, whose sides are those of the column."""
    box = filled.region.box
    reach = MAX_COLUMN_DISTANCE * filled.words[0].size
    near = [box_of(each.words) for each in prose.meeting(box._replace(y0=box.y0 - reach, y1=box.y1 + reach))]
    near.sort(key=lambda other: max(other.y0 - box.y1, box.y0 - other.y1))
    return near[:COLUMN_PARAGRAPHS]


def _by_columns(filled: Filled, prose: BoxIndex[Filled]) -> list[Filled]:
    """A formula's region may reach across the gutter, to the prose of the next column."""
    if not _is_formula(filled):
        return [filled]
    near = _prose_near(filled, prose)
    parts = columns_of(filled.words, MIN_GUTTER * _size(filled.words))
    for at in range(1, len(parts)):
        sides = [sorted(chain(*own), key=lambda word: word.line) for own in (parts[:at], parts[at:])]
        gap = box_of(sides[0]).x1, box_of(sides[1]).x0
        is_crossed = any(box.x0 < gap[0] and gap[1] < box.x1 for box in near)
        has_prose = any(_is_wordy(line) for side in sides for line in reader_lines(side))
        if near and not is_crossed and (has_prose or all(map(formula_numbers, sides))):
            return [Filled.around(side, Kind.FORMULA) for side in sides]
    return [filled]


def _apart_from_prose(filled: Filled, prose_near: list[Box]) -> Iterator[Filled]:
    """A detector takes short lines of prose into a formula, and simple formulas into a paragraph."""
    if not (_is_formula(filled) or (prose_near and has_mathematics(filled.words))):
        yield filled
        return
    grouped = _formula_groups if _is_formula(filled) else _paragraph_groups
    groups = list(grouped(filled.words, Box.around(prose_near or [filled.region.box])))
    if all(group.is_display == _is_formula(filled) for group in groups):
        yield filled
        return
    kind = Kind.PARAGRAPH if _is_formula(filled) else filled.region.kind
    for is_display, own in groupby(groups, key=lambda group: group.is_display):
        words = sorted((word for group in own for word in group.words), key=lambda word: word.line)
        yield Filled.around(words, Kind.FORMULA if is_display else kind)
        kind = Kind.PARAGRAPH


def _formula_groups(words: list[Word], column: Box) -> Iterator[_Group]:
    """By baselines, as a short line of prose can be level with a numerator."""

    def baseline(line: list[Word]) -> int:
        return round(Baseline.of([glyph for word in line for glyph in word.glyphs]).y)

    for _, level in groupby(sorted(reader_lines(words), key=baseline), key=baseline):
        line = sorted(chain(*level), key=lambda word: word.box.x0)
        yield _Group(not _is_sentence(line, column), line)


def _is_at_margin(line: list[Word], column: Box) -> bool:
    return box_of(line).x0 - column.x0 < MAX_INDENT * _size(line)


def _is_wordy(line: list[Word]) -> bool:
    return sum(map(_is_plain, line)) >= max(MIN_SENTENCE_WORDS, len(line) / 2)


def _is_sentence(line: list[Word], column: Box) -> bool:
    is_short_prose = _is_plain(line[0]) and not has_mathematics(line)
    return _is_at_margin(line, column) and (is_short_prose or _is_wordy(line) or line[0].text == "•")


def _paragraph_groups(words: list[Word], column: Box) -> Iterator[_Group]:
    """A display among a paragraph's lines stands clear of them, and is centred or numbered."""

    def is_inset(line: list[Word]) -> bool:
        return not _is_at_margin(line, column) and sum(map(_is_plain, line)) < MIN_SENTENCE_WORDS

    lines = lines_of(words)
    prose = [box_of(line) for line in lines if not is_inset(line)]
    for inset, level in groupby(lines, key=is_inset):
        own = list(chain(*level))
        is_clear = inset and not any(map(box_of(own).touches, prose))
        yield _Group(is_clear and _is_centred_formula(own, column), own)


def _is_centred_formula(words: list[Word], column: Box) -> bool:
    numbers = formula_numbers(words)
    body = [word for word in words if word not in numbers]
    glyphs = [glyph for word in body for glyph in word.glyphs]
    is_centred = abs(box_of(body).centre[0] - column.centre[0]) < MAX_OFF_CENTRE * _size(body)
    has_font = any(glyph.alphabet is not Alphabet.TEXT for glyph in glyphs)
    is_worded = sum(map(_is_plain, body)) > MAX_WORD_SHARE * len(body)
    return (is_centred or bool(numbers)) and has_font and len(glyphs) >= MIN_DISPLAY_GLYPHS and not is_worded


def _with_whole_lines(parts: list[Filled]) -> list[Filled]:
    """What a detector cut out of a line of prose, as a formula, goes back to its paragraph."""
    paragraphs = [each for each in parts if not _is_formula(each) and not _is_fragment(each)]
    owners = {word.line: each for each in paragraphs for word in each.words}
    returned: dict[int, list[Word]] = {}
    kept = []
    for each in parts:
        strays = [word for word in each.words if word.line in owners] if _is_formula(each) else []
        for word in strays:
            returned.setdefault(id(owners[word.line]), []).append(word)
        if not strays:
            kept.append(each)
        elif rest := [word for word in each.words if word.line not in owners]:
            kept.append(Filled.around(rest, Kind.FORMULA))
    return [_with_words(each, returned[id(each)]) if id(each) in returned else each for each in kept]


def _with_words(filled: Filled, words: list[Word]) -> Filled:
    whole = sorted(filled.words + words, key=lambda word: (word.line, word.box.x0))
    return Filled.around(whole, filled.region.kind)


def _joined(parts: list[Filled], prose: BoxIndex[Filled]) -> list[Filled]:
    """Each formula takes in the pieces that continue it, and its number."""
    index = BoxIndex(parts, lambda each: box_of(each.words))
    taken: set[int] = set()
    wholes = []
    for formula in sorted(filter(_is_formula, parts), key=lambda each: each.region.box.y0):
        if id(formula) in taken:
            continue
        taken.add(id(formula))
        column = next(iter(_prose_near(formula, prose)), formula.region.box)
        for _ in range(MAX_PIECES):
            reach = box_of(formula.words).grown(MAX_OPERATOR_SPACE * _size(formula.words))
            near = index.meeting(reach._replace(x1=max(reach.x1, column.x1)))
            pieces = (each for each in near if id(each) not in taken and _continues(formula, each, column))
            if (piece := next(pieces, None)) is None:
                break
            taken.add(id(piece))
            formula = _with_words(formula, piece.words)
        wholes.append(formula)
    return wholes + [each for each in parts if id(each) not in taken]


def _continues(formula: Filled, piece: Filled, column: Box) -> bool:
    size = _size(formula.words)
    shared = box_of(formula.words).clipped(box_of(piece.words))
    if shared.height > size / 4:
        return _continues_line(formula, piece, column)
    upper, lower = sorted((formula.words, piece.words), key=lambda words: box_of(words).y0)
    gap = (box_of(lower).y0 - box_of(upper).y1) / size
    if not (gap < MAX_ROW_GAP and shared.width and _is_formula(piece)):
        return False
    return gap < MAX_CLOSE_ROW_GAP or _starts_open(_rows(lower)[0]) or _ends_open(_rows(upper)[-1])


def _continues_line(formula: Filled, piece: Filled, column: Box) -> bool:
    size = _size(formula.words)
    box = box_of(piece.words)
    numbers = formula_numbers(formula.words)
    body = [word for word in formula.words if word not in numbers]
    left, right = sorted((body, piece.words), key=lambda words: box_of(words).x0)
    gap = (box_of(right).x0 - box_of(left).x1) / size
    is_in_column = column.grown(size).clipped(box).width == box.width
    if all(EQUATION_NUMBER.fullmatch(word.text) for word in piece.words):
        return is_in_column
    start = box_of(right).x0
    is_past_number = gap > 0 and any(number.box.x1 < start for number in numbers + formula_numbers(left))
    if gap > MAX_OPERATOR_SPACE or is_past_number:
        return False
    if _is_formula(piece) or _is_fragment(piece):
        return gap < MAX_SPACE or is_in_column or _ends_open(left) or _starts_open(right)
    # Words beside a formula and no taller than it are its conditions.
    is_level = box_of(formula.words).grown(size / 2).clipped(box).height == box.height
    return is_in_column and is_level and right is piece.words and gap > 0


def _starts_open(words: list[Word]) -> bool:
    """Whether it begins with a relation or an operator. A minus may be a sign."""
    sign = sign_of(min(words, key=lambda word: word.box.x0).glyphs[0])
    return is_infix(sign) and sign not in "-*"


def _ends_open(words: list[Word]) -> bool:
    last = max(words, key=lambda word: word.box.x1).glyphs[-1]
    return is_infix(sign_of(last)) and last.size == _size(words)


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
    if not _is_formula(filled) or all(EQUATION_NUMBER.fullmatch(word.text) for word in filled.words):
        return [filled]
    rows = _rows(filled.words)
    boxes = [box_of(row) for row in rows]
    gaps = {at: lower.y0 - upper.y1 for at, (upper, lower) in enumerate(pairwise(boxes), 1)}
    fresh = {at for at in gaps if not (_starts_open(rows[at]) or _ends_open(rows[at - 1]))}
    cuts = {at for at in fresh if gaps[at] > MIN_DISPLAY_GAP * _size(rows[at])}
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
