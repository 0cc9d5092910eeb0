"""From the order in which right-to-left text is printed to the order in which it is read."""

import re
import unicodedata
from dataclasses import replace

from ...layout.text.glyphs import Glyph
from ...layout.text.writing_systems import direction_class
from ..document.schema import Cell

_PAIRS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}
_STOPS = ".,:;!?،؛؟"
# Over the classes of the glyphs as printed, where `b` is a bracket: what runs against a line's direction.
# Latin text that opens a bracket takes the one that closes it along.
_LATIN = r"L(?:[^Rb]*b[^Rb]*b)+(?![Ld])(?![^R]*L)|L(?:[^R]*[Ld])?%*"
_BROKEN_RANGE = r"^d+(?:\.d+)*-(?= )"  # which the next line ends
_AGAINST_HEBREW = re.compile(rf"{_LATIN}|{_BROKEN_RANGE}|%*d+(?:[.-]d+)*%*")
_AGAINST_ARABIC = re.compile(rf"{_LATIN}|d+(?:\.d+)*%*")  # there, a hyphen parts two numbers
_AGAINST_LATIN = re.compile(r"R(?:[^L]*R)?")

Cluster = list[Glyph]  # a glyph, and those without width that go with it: marks, or the rest of a ligature


def as_printed(glyphs: list[Glyph]) -> list[Cluster]:
    """The clusters of a line, from left to right."""
    clusters = [[glyph] for glyph in glyphs if glyph.box.width] or [glyphs[:1]]
    for glyph in glyphs:
        if not glyph.box.width and glyph is not clusters[0][0]:
            nearest = min(clusters, key=lambda cluster: _distance(glyph, cluster[0]))
            nearest.append(glyph)
    return sorted(clusters, key=lambda cluster: cluster[0].box.centre[0])


def _distance(mark: Glyph, host: Glyph) -> float:
    edge = host.box.centre[0] if unicodedata.combining(mark.text[0]) else host.box.x1
    return abs(mark.box.x0 - edge)


def as_read(clusters: list[Cluster], right_to_left: bool) -> list[Glyph]:
    """The inverse of Unicode's bidirectional algorithm, for a line whose base direction is given."""
    classes = "".join(_class_of(cluster[0].text[0]) for cluster in clusters)
    clusters = list(clusters)
    if not right_to_left:
        for run in _AGAINST_LATIN.finditer(classes):
            clusters[run.start() : run.end()] = _from_the_right(clusters[run.start() : run.end()])
    else:
        clusters = _from_the_right(clusters)
    return _with_brackets_facing([glyph for cluster in clusters for glyph in cluster])


def _class_of(character: str) -> str:
    return "b" if character in _PAIRS else direction_class(character)


def _from_the_right(clusters: list[Cluster]) -> list[Cluster]:
    """Reversed, but for the numbers and the left-to-right text among them."""
    initials = [cluster[0].text[0] for cluster in clusters]
    is_arabic = any(unicodedata.bidirectional(initial) == "AL" for initial in initials)
    against = _AGAINST_ARABIC if is_arabic else _AGAINST_HEBREW
    clusters = list(clusters)
    for run in against.finditer("".join(map(_class_of, initials))):
        clusters[run.start() : run.end()] = reversed(clusters[run.start() : run.end()])
    return clusters[::-1]


def _with_brackets_facing(glyphs: list[Glyph]) -> list[Glyph]:
    """Let each bracket open or close as its place demands.

    Some producers name a mirrored bracket by its shape and some by its meaning, so its code tells nothing.
    """
    faced = list(glyphs)
    open_pairs: set[str] = set()
    for index, glyph in enumerate(glyphs):
        if not (pair := _PAIRS.get(glyph.text)):
            continue
        before = glyphs[index - 1].text if index else " "
        after = glyphs[index + 1].text if index + 1 < len(glyphs) else " "
        starts_word = before.isspace()
        ends_word = after.isspace() or after in _STOPS
        opens = starts_word if starts_word != ends_word else pair not in open_pairs
        if opens:
            open_pairs.add(pair)
        else:
            open_pairs.discard(pair)
        faced[index] = replace(glyph, text=pair[0] if opens else pair[1])
    return faced


def mirrored(cells: list[Cell]) -> list[Cell]:
    """The cells of a right-to-left table, whose first column is the rightmost."""
    count = max(cell.column + cell.column_span for cell in cells)
    moved = [cell.model_copy(update={"column": count - cell.column - cell.column_span}) for cell in cells]
    return sorted(moved, key=lambda cell: (cell.row, cell.column))
