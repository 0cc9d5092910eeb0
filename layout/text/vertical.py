"""Finding the vertical lines of Chinese and Japanese.

Few producers use a vertical writing mode. Most place each upright glyph by itself, so that its neighbour in
the next line looks like the next character. A vertical line is known by its being set tighter than any row.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from math import inf
from statistics import median

from ..box_index import BoxIndex
from ..geometry import Box
from .glyphs import Glyph
from .words import SPACE_WIDTH, Word
from .writing_systems import UNSPACED

DOWNWARDS = 270  # the angle of a vertical line

# In type sizes.
MAX_SOLID_GAP = 0.16  # between characters that are set solid; the rows of a table are further apart
MAX_GAP = 0.65  # between two characters of a word
MAX_OVERLAP = 0.6
MAX_SHIFT = 0.36  # of a character's centre, off its line
MAX_UPRIGHT_WIDTH = 1.6  # of digits that stand side by side in a line
MAX_BLANK = 2.3  # within a line, as after an item's number
MAX_LEADING = 1.5  # between two lines of a paragraph
MAX_REACH = 6.0  # from a sure line to others of its text
GAP_TOLERANCE = 0.1

MAX_SIZE_RATIO = 1.45
MAX_LABEL_LENGTH = 8
MIN_DISTINCT_CHARACTERS = 3  # in a line that vouches for itself
MIN_SENTENCE_LENGTH = 8
MIN_VERTICAL_SHARE = 0.3  # of a page's characters, in such lines, for the page to be vertical
MIN_VERSE_SHARE = 0.7  # likewise, if they are all short

STOPS = re.compile("[、。，︐-︒]")
_VERTICAL_FORM = re.compile("[\ufe10-\ufe19\ufe30-\ufe44\ufe47\ufe48]")
_FULL_WIDTH_OFFSET = 0xFEE0


@dataclass(eq=False, slots=True)
class _Cell:
    """What takes one place in a vertical line: a character, or a few digits side by side."""

    glyphs: list[Glyph]
    box: Box
    size: float
    text: str
    is_wide: bool  # it is Chinese or Japanese
    is_upright: bool  # it was not drawn downwards
    row_gap: float = inf  # to the nearest neighbour at its side, in type sizes


_Chain = list[_Cell]


def with_vertical_lines(words: list[Word]) -> list[Word]:
    """The same text, in which each vertical line runs downwards. They come last, from right to left."""
    if not any(UNSPACED.search(word.text) for word in words):
        return words
    cells = [cell for word in words for cell in _cells(word)]
    _measure_rows([cell for cell in cells if cell.is_upright])
    cells = [cell for cell in cells if not cell.is_upright or cell.box.width <= MAX_UPRIGHT_WIDTH * cell.size]
    chains = sorted(_vertical_chains(cells), key=lambda chain: -chain[0].box.x1)
    if not chains:
        return words
    first = 1 + max(max(word.line, word.paragraph) for word in words)
    rest = _without_cells(words, [cell for chain in chains for cell in chain])
    return rest + [word for number, chain in enumerate(chains, first) for word in _words(chain, number)]


def _without_cells(words: list[Word], cells: list[_Cell]) -> list[Word]:
    taken = {id(glyph) for cell in cells for glyph in cell.glyphs}
    kept = []
    for word in words:
        rest = [glyph for glyph in word.glyphs if id(glyph) not in taken]
        if rest:
            kept.append(word if len(rest) == len(word.glyphs) else replace(word, glyphs=rest))
    return kept


def _is_wide(glyph: Glyph) -> bool:
    return bool(UNSPACED.match(glyph.text) or _VERTICAL_FORM.match(glyph.text))


def _cells(word: Word) -> Iterator[_Cell]:
    if word.angle not in (0, DOWNWARDS):
        return
    for is_wide, run in groupby(word.glyphs, key=_is_wide):
        if is_wide:
            for glyph in run:
                yield _Cell([glyph], glyph.box, glyph.size or 1, glyph.text, True, word.is_horizontal)
        else:
            part = replace(word, glyphs=list(run))
            yield _Cell(part.glyphs, part.box, part.size or 1, part.text, False, word.is_horizontal)


def _measure_rows(cells: list[_Cell]) -> None:
    rows: defaultdict[int, list[_Cell]] = defaultdict(list)
    for cell in cells:
        rows[round(cell.glyphs[0].baseline)].append(cell)
    for row in rows.values():
        for left, right in pairwise(sorted(row, key=lambda cell: cell.box.x0)):
            if _are_alike(left, right):  # ruby touches the line beside it
                gap = max(0, right.box.x0 - left.box.x1) / left.size
                left.row_gap = min(left.row_gap, gap)
                right.row_gap = gap


def _are_alike(first: _Cell, second: _Cell) -> bool:
    return first.size <= MAX_SIZE_RATIO * second.size and second.size <= MAX_SIZE_RATIO * first.size


def _vertical_chains(cells: list[_Cell]) -> list[_Chain]:
    loose = [cell for cell in cells if cell.row_gap > GAP_TOLERANCE and cell.is_wide]
    if not any(map(_is_sure, _chains(loose))):
        return []
    chains = _chains(cells)
    sure = list(filter(_is_sure, chains))
    share = sum(map(_wide_count, sure)) / _wide_count(cells)
    if share >= (MIN_VERTICAL_SHARE if any(map(_is_long, sure)) else MIN_VERSE_SHARE):
        reaches = [_reach([cell for chain in sure for cell in chain])]
        # A letter-spaced title may stand far from its text.
        reaches += [chain[0].box for chain in chains if _is_title(chain, reaches[0])]
    else:
        chains = [part for chain in chains for part in ([chain] if _is_sentence(chain) else _solid(chain))]
        # Beside a sure line, the short last line of its paragraph needs no proof.
        reaches = [_reach(chain) for chain in sure if _is_sentence(chain)]
    index = BoxIndex(reaches, lambda box: box)

    def is_vertical(chain: _Chain) -> bool:
        return _is_sure(chain) or (_may_be_vertical(chain) and bool(index.containing_centre(chain[0].box)))

    return _bridged(list(filter(is_vertical, chains)))


def _is_title(chain: _Chain, text: Box) -> bool:
    return _wide_count(chain) > 1 and chain[0].box.y0 < text.y1 and chain[-1].box.y1 > text.y0


def _solid(chain: _Chain) -> list[_Chain]:
    """Cut at each gap, as between a table's vertical header and the cell under it."""
    parts = [chain[:1]]
    for upper, lower in pairwise(chain):
        if _gap(upper, lower) > MAX_SOLID_GAP:
            parts.append([])
        parts[-1].append(lower)
    return parts


def _reach(cells: list[_Cell]) -> Box:
    """Where further lines of the same text may start."""
    box = Box.around(cell.box for cell in cells)
    margin = MAX_REACH * median(cell.size for cell in cells)
    return box._replace(x0=box.x0 - margin, x1=box.x1 + margin)


def _wide_count(cells: list[_Cell]) -> int:
    return sum(cell.is_wide for cell in cells)


def _chains(cells: list[_Cell]) -> list[_Chain]:
    """Cells that stand close under one another, from the top."""
    index = BoxIndex(cells, lambda cell: cell.box)
    chain_of: dict[_Cell, _Chain] = {}
    chains = []
    for cell in sorted(cells, key=_ink_height):
        above = index.meeting(cell.box._replace(y0=cell.box.y0 - MAX_GAP * cell.size))
        ends = [chain_of[upper][-1] for upper in above if upper in chain_of]
        uppers = [upper for upper in ends if _is_under(upper, cell) and not _collide(upper, cell)]
        if uppers:
            chain_of[cell] = chain_of[max(uppers, key=lambda upper: upper.box.y1)]
        else:
            chain_of[cell] = []
            chains.append(chain_of[cell])
        chain_of[cell].append(cell)
    return chains


def _ink_height(cell: _Cell) -> float:
    """An opening bracket's ink is low in its box, which it may share with the stop before it."""
    is_opening = unicodedata.category(cell.text[0]) == "Ps"
    return cell.box.centre[1] + (cell.size / 4 if is_opening else 0)


def _collide(upper: _Cell, lower: _Cell) -> bool:
    return _gap(upper, lower) < -MAX_OVERLAP and upper.text.isalnum() and lower.text.isalnum()


def _is_under(upper: _Cell, lower: _Cell) -> bool:
    shift = abs(upper.box.centre[0] - lower.box.centre[0])
    are_wide = upper.is_wide and lower.is_wide  # digits may be shrunk to fit
    return shift <= MAX_SHIFT * max(upper.size, lower.size) and (_are_alike(upper, lower) or not are_wide)


def _gap(upper: _Cell, lower: _Cell) -> float:
    return (lower.box.y0 - upper.box.y1) / max(upper.size, lower.size)


def _usual_gap(chain: _Chain) -> float:
    return median([_gap(upper, lower) for upper, lower in pairwise(chain)] or [MAX_SOLID_GAP])


def _is_sure(chain: _Chain) -> bool:
    """Whether it cannot be the characters of rows that happen to stand under one another."""
    if len({cell.text for cell in chain if cell.is_wide}) < MIN_DISTINCT_CHARACTERS:
        return False
    if not any(cell.is_upright for cell in chain):
        return True
    gap = _usual_gap(chain)
    is_tighter = gap + GAP_TOLERANCE < median(cell.row_gap for cell in chain)
    return is_tighter and (gap <= MAX_SOLID_GAP or _is_sentence(chain))


def _is_long(chain: _Chain) -> bool:
    return _wide_count(chain) >= MIN_SENTENCE_LENGTH


def _is_sentence(chain: _Chain) -> bool:
    return _is_long(chain) and any(STOPS.match(cell.text) for cell in chain)


def _may_be_vertical(chain: _Chain) -> bool:
    if not _wide_count(chain) and all(cell.is_upright for cell in chain):
        return False
    return _usual_gap(chain) - GAP_TOLERANCE <= median(cell.row_gap for cell in chain)


def _bridged(chains: list[_Chain]) -> list[_Chain]:
    """Join the parts of each line across its blanks, but not across the gap between two tiers."""
    index = BoxIndex(chains, lambda chain: Box.around(cell.box for cell in chain))
    lines = []
    joined: set[_Cell] = set()
    for chain in sorted(chains, key=lambda chain: chain[0].box.y0):
        if chain[0] in joined:
            continue
        line = list(chain)
        while (rest := _after_blank(line, index)) and rest[0] not in joined:
            joined.add(rest[0])
            line += rest
        lines.append(line)
    return lines


def _after_blank(line: _Chain, index: BoxIndex[_Chain]) -> _Chain | None:
    """A blank follows an item's number, or has lines beside it that run on past it."""
    last = line[-1]
    below = index.meeting(last.box._replace(y1=last.box.y1 + MAX_BLANK * last.size))
    rests = [rest for rest in below if rest[0].box.y0 > last.box.y1 and _is_under(last, rest[0])]
    if not rests:
        return None
    rest = min(rests, key=lambda rest: rest[0].box.y0)
    if len(line) <= MAX_LABEL_LENGTH and not STOPS.match(last.text):
        return rest
    reach = MAX_LEADING * last.size
    blank = Box(last.box.x0 - reach, last.box.y1, last.box.x1 + reach, rest[0].box.y0)
    beside = [other for other in index.meeting(blank) if _are_alike(other[0], last)]
    runs_past = any(other[0].box.y0 < blank.y0 and other[-1].box.y1 > blank.y1 for other in beside)
    return rest if runs_past else None


def _words(chain: _Chain, number: int) -> list[Word]:
    """The line as words that run downwards, on one axis."""
    axis = median(cell.box.centre[0] for cell in chain)
    size = median([cell.size for cell in chain if cell.is_wide] or [chain[0].size])
    runs: list[tuple[Glyph | None, list[Glyph]]] = []  # the space before each word, and its glyphs
    for before, cell in zip([None, *chain], chain, strict=False):
        glyphs = _downward_glyphs(cell, axis, size)
        if not before:
            runs.append((None, []))
        elif _is_spaced(before, cell):
            gap = glyphs[0].box._replace(y0=before.box.y1, y1=cell.box.y0)
            runs.append((Glyph(" ", gap, size, axis), []))
        runs[-1][1].extend(glyphs)
    return [Word(glyphs, number, number, DOWNWARDS, space) for space, glyphs in runs]


def _is_spaced(upper: _Cell, lower: _Cell) -> bool:
    are_sideways_words = not any(cell.is_wide or cell.is_upright for cell in (upper, lower))
    return _gap(upper, lower) > (SPACE_WIDTH if are_sideways_words else MAX_GAP)


def _downward_glyphs(cell: _Cell, axis: float, size: float) -> list[Glyph]:
    """Digits that stand side by side share out the height of their cell."""
    share = cell.box.height / len(cell.glyphs)
    glyphs = []
    for index, glyph in enumerate(cell.glyphs):
        box = glyph.box._replace(x0=axis - size / 2, x1=axis + size / 2)
        if cell.is_upright:
            box = box._replace(y0=cell.box.y0 + index * share, y1=cell.box.y0 + (index + 1) * share)
        text = _VERTICAL_FORM.sub(_horizontal_form, glyph.text)
        glyphs.append(replace(glyph, text=text, box=box, size=size, baseline=axis))
    return glyphs


def _horizontal_form(form: re.Match[str]) -> str:
    plain = chr(int(unicodedata.decomposition(form[0]).split()[1], 16))
    return chr(ord(plain) + _FULL_WIDTH_OFFSET) if plain.isascii() else plain
