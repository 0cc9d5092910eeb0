"""Text in scripts that need shaping, as clusters: a letter with its marks, a ligature, or a syllable.

A cluster's characters are in the order in which they are typed, which their places do not tell. So each
cluster becomes one glyph, and whatever sorts glyphs by their places leaves it whole.
"""

import re
import unicodedata
from dataclasses import replace
from functools import reduce
from itertools import groupby

import pymupdf

from ....layout.box_index import BoxIndex
from ....layout.geometry import Box
from ....layout.text.glyphs import ASCENT, DESCENT, UNKNOWN, Glyph, Line
from ....layout.text.writing_systems import has_right_to_left
from ...text.syllables import REPHS, as_written, continues_syllable, is_mark, with_reph
from .painted_text import Painted, PaintedSpan, read_painted

# In type sizes.
MAX_MARK_WIDTH = 0.02
MAX_MARK_SHIFT = 0.9  # off its letter's baseline
MAX_MARK_DISTANCE = 0.5  # from its letter
MAX_SYLLABLE_GAP = 0.15

# From Hebrew to Burmese, Khmer, and the presentation forms of Hebrew and Arabic.
_SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PRESENTATION_FORM = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")
_NO_CHARACTER = re.compile("[\ud800-\udfff\u200b\ufeff]")


def with_clusters(lines: list[Line], page: pymupdf.Page) -> list[Line]:
    """The page's lines, with one glyph for each cluster in the place of those that make it up."""
    glyphs = [glyph for line in lines if not line.angle for glyph in line.glyphs]
    if not _SHAPED.search("".join({glyph.text for glyph in glyphs})):
        return lines
    index = BoxIndex(glyphs, lambda glyph: glyph.box)
    stand_ins: dict[int, list[Glyph]] = {}  # by the `id` of each glyph that goes
    for cluster in _clusters(read_painted(page)):
        box = _box_of(cluster)
        near = index.meeting(box.grown(MAX_MARK_DISTANCE * cluster.size))
        parts = [glyph for glyph in near if _may_be_part(glyph, cluster, box)]
        if not parts:
            continue  # it is clipped away
        for part in parts:
            stand_ins.setdefault(id(part), [])
        nearest = min(parts, key=lambda part: _offset(part, cluster))
        stand_ins[id(nearest)].append(replace(nearest, text=cluster.text, box=box, baseline=cluster.baseline))
    return [_replaced(line, stand_ins) for line in lines]


def _replaced(line: Line, stand_ins: dict[int, list[Glyph]]) -> Line:
    return replace(line, glyphs=[new for old in line.glyphs for new in stand_ins.get(id(old), [old])])


def _box_of(cluster: Painted) -> Box:
    top = cluster.baseline - ASCENT * cluster.size
    return Box(cluster.x0, top, cluster.x1, cluster.baseline + DESCENT * cluster.size)


def _may_be_part(glyph: Glyph, cluster: Painted, box: Box) -> bool:
    """Whether the glyph is of this cluster or of a neighbour."""
    if abs(glyph.baseline - cluster.baseline) > MAX_MARK_SHIFT * cluster.size:
        return False
    if _SHAPED.search(glyph.text) or is_mark(glyph.text[0]):
        return True
    is_inside = box.x0 < glyph.box.centre[0] < box.x1 or box.x0 == glyph.box.x0
    return is_inside and (glyph.text == UNKNOWN or glyph.text in cluster.text)


def _offset(glyph: Glyph, cluster: Painted) -> float:
    return abs(glyph.box.x0 - cluster.x0) + abs(glyph.baseline - cluster.baseline)


def _clusters(spans: list[PaintedSpan]) -> list[Painted]:
    # Text that is filled and then stroked is painted twice.
    pieces = {(piece.text, piece.x0, piece.baseline): piece for span in spans for piece in _pieces(span)}
    cleaned = [replace(piece, text=_plain(piece.text)) for piece in pieces.values()]
    clusters = _as_syllables(_with_marks([piece for piece in cleaned if piece.text]))
    return [cluster for cluster in clusters if _SHAPED.search(cluster.text)]


def _pieces(span: PaintedSpan) -> list[Painted]:
    """A span with ActualText is one piece, unless it runs over several lines."""
    main = max(span.glyphs, key=lambda glyph: glyph.x1 - glyph.x0)
    letters = [glyph for glyph in span.glyphs if _has_width(glyph)] or [main]
    is_one_line = all(abs(glyph.baseline - main.baseline) < main.size for glyph in letters)
    if span.actual_text is None or not is_one_line:
        return span.glyphs
    x0 = min(glyph.x0 for glyph in letters)
    x1 = max(glyph.x1 for glyph in letters)
    return [replace(main, text=span.actual_text, x0=x0, x1=x1)]


def _plain(text: str) -> str:
    text = _NO_CHARACTER.sub("", text)
    # The isolated form of an Arabic vowel comes apart into a space and the vowel.
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]).strip(), text)


def _has_width(piece: Painted) -> bool:
    return piece.x1 - piece.x0 > MAX_MARK_WIDTH * piece.size


def _with_marks(pieces: list[Painted]) -> list[Painted]:
    """Add each piece without width to the letter that is painted just before or after it."""
    runs = [list(run) for _, run in groupby(pieces, key=_has_width)]
    kept: list[Painted] = []
    for at, run in enumerate(runs):
        if _has_width(run[0]):
            kept += run
            continue
        before = runs[at - 1][-1] if at else None
        after = runs[at + 1][0] if at + 1 < len(runs) else None
        ahead = []
        for mark in run:
            host = _host(mark, before, after)
            if host is None:
                kept.append(mark)
            elif host is after:
                ahead.append(mark)
            elif mark.text in REPHS:
                kept.append(mark)  # it waits for its whole syllable
            else:
                host.text = _joined(host.text, mark.text)
        if after:  # a right-to-left line is painted backwards
            after.text = reduce(_joined, [mark.text for mark in reversed(ahead)], after.text)
    return kept


def _joined(letter: str, mark: str) -> str:
    """Where a cluster is painted in parts, a producer may give each part the text of the whole."""
    if len(mark) > 1 and letter.endswith(mark):
        return letter
    return mark if len(mark) > 1 and mark.startswith(letter) else letter + mark


def _host(mark: Painted, before: Painted | None, after: Painted | None) -> Painted | None:
    def distance(letter: Painted) -> float:
        return max(letter.x0 - mark.ink_centre, mark.ink_centre - letter.x1)

    letters = [before] if before else []
    if after and has_right_to_left(after.text):
        letters.append(after)
    near = [
        letter
        for letter in letters
        if _SHAPED.search(letter.text)
        and abs(letter.baseline - mark.baseline) < MAX_MARK_SHIFT * letter.size
        and distance(letter) < MAX_MARK_DISTANCE * letter.size
    ]
    return min(near, key=distance, default=None)


def _as_syllables(pieces: list[Painted]) -> list[Painted]:
    syllables: list[Painted] = []
    for piece in pieces:
        last = syllables[-1] if syllables and _adjoins(syllables[-1], piece) else None
        if last and piece.text in REPHS and not _has_width(piece):
            last.text = with_reph(last.text, piece.text)
        elif last and continues_syllable(last.text, piece.text):
            last.text += piece.text
            last.x1 = max(last.x1, piece.x1)
        else:
            syllables.append(piece)
    return [replace(syllable, text=as_written(syllable.text)) for syllable in syllables]


def _adjoins(left: Painted, right: Painted) -> bool:
    if not _SHAPED.search(left.text) or has_right_to_left(left.text):
        return False
    is_level = abs(left.baseline - right.baseline) < MAX_MARK_SHIFT * left.size
    return is_level and left.x0 <= right.x0 <= left.x1 + MAX_SYLLABLE_GAP * left.size
