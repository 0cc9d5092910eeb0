"""Lines from the places of glyphs, whatever pieces, order and spaces the producer drew them in.

Pieces are swept in the direction of writing, and each joins the line that it continues. A line ends at a gap
that is wider than a space, so a table's cells and a page's columns are lines of their own.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, takewhile
from statistics import median

from ..box_index import BoxIndex
from ..geometry import Box
from .glyphs import ASCENT, DESCENT, Glyph, Line
from .pieces import MAX_KERN, Piece, pieces_of
from .spacing import with_spaces
from .stacks import MAX_SCRIPT_PIECES, MAX_SIZE_RATIO, SCRIPT_SIZE, stacks_of

# In type sizes.
MAX_SPACE = 0.8
MAX_JUSTIFIED_SPACE = 2.0  # where the lines above and below show that it is no gutter
MAX_BACKSPACE = 0.8  # by which a piece overlaps the one that was drawn right before it
MAX_SHIFT = 1.5  # between the baselines of a piece and of any line that it could join
MAX_LEADING = 1.7  # between the baselines of a paragraph
MAX_SCRIPT_GAP = 0.15  # before a long script
MAX_LOOSE_SCRIPT_WIDTH = 2.0  # after a wider gap, as of a fraction

MIN_LEVEL_OVERLAP = 0.5  # of the height of the smaller of two pieces in one line
MAX_BANDS = 50  # that are searched on each side of a piece, however large it is


def find_lines(drawn: Iterable[Line]) -> list[Line]:
    """Group the glyphs afresh, with one space between words. Only a given line's angle is believed.

    The lines come in the order of drawing, and in no paragraphs yet.
    """
    by_angle: defaultdict[int, list[Glyph]] = defaultdict(list)
    for line in drawn:
        by_angle[line.angle] += line.glyphs
    lines = []
    for angle, glyphs in by_angle.items():
        chains = _without_justified_gaps(_swept(pieces_of(glyphs, angle)))
        for chain in sorted(chains, key=lambda chain: min(piece.order for piece in chain.pieces)):
            lines.append(Line(with_spaces(chain.in_reading_order(), angle), 0, angle))
    return lines


class _Chain:
    """A line that grows from its start. `main` is its latest piece that is no script."""

    def __init__(self, piece: Piece) -> None:
        self.pieces = [piece]
        self.main = piece
        self.end = piece.end
        self._scripts: dict[Piece, bool] = {}  # whether each is raised

    @property
    def box(self) -> Box:
        top, bottom = _heights(self.main)
        return Box(self.pieces[0].start, top, self.end, bottom)

    def add(self, piece: Piece) -> None:
        if self._is_script(piece):
            self._scripts[piece] = piece.baseline < self.main.baseline
        elif not (piece.is_mark or piece.is_tall):
            self.main = piece
        self.pieces.append(piece)
        self.end = max(self.end, piece.end)

    def add_stack(self, stack: list[Piece]) -> None:
        self.pieces += stack
        self.end = max(self.end, *(piece.end for piece in stack))

    def extend(self, other: "_Chain") -> None:
        self.pieces += other.pieces
        self.main = other.main
        self.end = other.end
        self._scripts |= other._scripts

    def is_continued_by(self, piece: Piece) -> bool:
        """The usual case, of a piece that was drawn right after the line's last."""
        main = self.main
        if piece.start - self.end > MAX_SPACE * piece.size:
            return False
        if main.is_tall:
            return abs(piece.baseline - main.baseline) < MAX_SPACE * main.size
        return piece.start >= main.end and piece.size == main.size and piece.shares_baseline(main)

    def accepts(self, piece: Piece, successor: Piece | None) -> bool:
        """`successor` was drawn right after `main`, so a piece that is printed over it is another text."""
        main = self.main
        size = max(main.size, piece.size)
        gap = piece.start - self.end
        if gap > MAX_SPACE * size + self._letter_spacing():
            return False
        if piece.is_mark or main.is_mark:
            return abs(piece.baseline - main.baseline) < MAX_SPACE * size
        if size > MAX_SIZE_RATIO * min(main.size, piece.size) and not self._is_nested_script(piece):
            return False
        if self._is_script(piece):
            is_loose = gap > MAX_SCRIPT_GAP * size and piece.width > MAX_LOOSE_SCRIPT_WIDTH * size
            if is_loose or not (_are_level(main, piece) or self._is_nested_script(piece)):
                return False
        elif not _are_level(main, piece):
            return False
        if piece is successor or piece.order == main.order - 1:
            return main.end - piece.start < MAX_BACKSPACE * size
        kern = min(MAX_KERN * size, piece.width / 2)
        if successor and successor.start >= piece.start and _follows(main, successor):
            return main.end - piece.start < kern and piece.end - successor.start < kern
        return main.end - piece.start < kern

    def in_reading_order(self) -> list[Piece]:
        """Of scripts that stand over each other, the upper ones come first."""
        if not self._scripts:
            return self.pieces
        ordered: list[Piece] = []
        for are_scripts, group in groupby(self.pieces, key=self._scripts.__contains__):
            pieces = list(group)
            raised = [piece for piece in pieces if are_scripts and self._scripts[piece]]
            lowered = [piece for piece in pieces if are_scripts and not self._scripts[piece]]
            if raised and lowered and raised[0].start < lowered[-1].end - lowered[-1].width / 2:
                pieces = raised + lowered
            ordered += pieces
        return ordered

    def _is_script(self, piece: Piece) -> bool:
        return piece.size <= SCRIPT_SIZE * self.main.size and not piece.shares_baseline(self.main)

    def _is_nested_script(self, piece: Piece) -> bool:
        recent = takewhile(self._scripts.__contains__, reversed(self.pieces[-MAX_SCRIPT_PIECES:]))
        return any(piece.size <= script.size and _are_level(script, piece) for script in recent)

    def _letter_spacing(self) -> float:
        """What it adds to a space, if the line ends in letters that stand apart."""
        tail = self.pieces[-3:]
        if len(tail) < 3 or not all(
            len(piece.glyphs) == 1 and piece.glyphs[0].text.isalpha() for piece in tail
        ):
            return 0
        return 2 * max(0, min(tail[1].start - tail[0].end, tail[2].start - tail[1].end, self.main.size / 2))


def _swept(pieces: list[Piece]) -> list[_Chain]:
    if not pieces:
        return []
    chains: list[_Chain] = []
    chain_of: dict[int, _Chain] = {}  # by a piece's order
    bands = _Bands(max(1.0, median(piece.size for piece in pieces)))

    def successor(chain: _Chain) -> Piece | None:
        order = chain.main.order + 1
        return pieces[order] if order < len(pieces) else None

    stacks = stacks_of(pieces)
    for piece in sorted(stacks, key=lambda piece: piece.start):
        chain = chain_of.get(piece.order - 1)
        if not (chain and chain.pieces[-1].order == piece.order - 1 and chain.is_continued_by(piece)):
            willing = (near for near in bands.near(piece) if near.accepts(piece, successor(near)))
            chain = min(willing, key=lambda near: _distance(near, piece), default=None)
        if chain:
            chain.add(piece)
        else:
            chain = _Chain(piece)
            chains.append(chain)
        if stacks[piece]:
            chain.add_stack(stacks[piece])
        chain_of[chain.pieces[-1].order] = chain
        bands.add(chain)
    return chains


class _Bands:
    """The lines that the sweep has not yet left behind, by their baselines."""

    def __init__(self, height: float) -> None:
        self._height = height
        self._chains: defaultdict[int, dict[_Chain, None]] = defaultdict(dict)

    def add(self, chain: _Chain) -> None:
        self._chains[int(chain.main.baseline // self._height)][chain] = None

    def near(self, piece: Piece) -> list[_Chain]:
        middle = int(piece.baseline // self._height)
        reach = min(MAX_BANDS, int(MAX_SHIFT * piece.size // self._height) + 1)
        found = []
        for band in filter(None, map(self._chains.get, range(middle - reach, middle + reach + 1))):
            for chain in list(band):
                if piece.start - chain.end > MAX_JUSTIFIED_SPACE * chain.main.size:
                    del band[chain]
                else:
                    found.append(chain)
        return found


def _follows(before: Piece, piece: Piece) -> bool:
    """In one size, on one baseline, and at most a space further on."""
    size = piece.size
    is_near = 0 <= piece.start - before.end <= MAX_SPACE * size
    return is_near and before.size == size and piece.shares_baseline(before)


def _distance(chain: _Chain, piece: Piece) -> float:
    last = chain.pieces[-1]
    shift = min(abs(piece.baseline - chain.main.baseline), abs(piece.baseline - last.baseline))
    return shift + abs(piece.start - chain.end) / 2


def _heights(piece: Piece) -> tuple[float, float]:
    return piece.baseline - ASCENT * piece.size, piece.baseline + DESCENT * piece.size


def _are_level(first: Piece, second: Piece) -> bool:
    first_top, first_bottom = _heights(first)
    second_top, second_bottom = _heights(second)
    height = (ASCENT + DESCENT) * min(first.size, second.size)
    return min(first_bottom, second_bottom) - max(first_top, second_top) >= MIN_LEVEL_OVERLAP * height


def _without_justified_gaps(chains: list[_Chain]) -> list[_Chain]:
    """Join the parts of a line whose spaces were stretched to fill its column."""
    boxes = {chain: chain.box for chain in chains}
    index = BoxIndex(chains, boxes.__getitem__)
    joined: set[_Chain] = set()
    for chain in chains:  # from the left
        while chain not in joined and (rest := _after_justified_gap(chain, index, boxes)):
            if rest in joined:
                break
            chain.extend(rest)
            joined.add(rest)
    return [chain for chain in chains if chain not in joined]


def _after_justified_gap(chain: _Chain, index: BoxIndex[_Chain], boxes: dict[_Chain, Box]) -> _Chain | None:
    size = chain.main.size
    box = chain.box
    y = box.centre[1]
    beside = index.meeting(Box(box.x1, y, box.x1 + MAX_JUSTIFIED_SPACE * size, y))
    after = [other for other in beside if boxes[other].x0 > box.x1]
    if not after or not after[0].pieces[0].shares_baseline(chain.main):
        return None
    gap = Box(box.x1, y, boxes[after[0]].x0, y)
    is_crossed = False
    for step in (-1, 1):
        near, far = (y + step * distance * size for distance in (1, MAX_LEADING))
        row = [boxes[other] for other in index.meeting(Box.between(gap.x0 - size, near, gap.x1 + size, far))]
        crosses = any(other.x0 < gap.x0 and other.x1 > gap.x1 for other in row)
        if not crosses and any(other.x0 > gap.x0 for other in row):
            return None  # a gutter, or the edge of a column
        is_crossed |= crosses
    return after[0] if is_crossed else None
