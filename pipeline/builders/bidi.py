"""From the order in which a right-to-left line is printed to the order in which it is read."""

import re
import unicodedata
from dataclasses import replace

from ...layout.text.glyphs import Glyph
from ...layout.text.writing_systems import direction_class

_MIRRORED = dict(zip("()[]{}«»", ")(][}{»«", strict=True))
# Over the classes of the glyphs as printed: what runs against a line's own direction.
_LEFT_TO_RIGHT = re.compile(r"L([^R]*[Ld])?|%*d+(\.d+)*%*")
_RIGHT_TO_LEFT = re.compile(r"R([^L]*R)?")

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
    """From printed to logical order, in a line whose base direction is given."""
    classes = "".join(direction_class(cluster[0].text[0]) for cluster in clusters)
    clusters = list(clusters)
    for run in (_LEFT_TO_RIGHT if right_to_left else _RIGHT_TO_LEFT).finditer(classes):
        inner = clusters[run.start() : run.end()]
        clusters[run.start() : run.end()] = _reversed(inner) if right_to_left else [as_read(inner, True)]
    if right_to_left:
        clusters = _reversed(clusters)
    return [glyph for cluster in clusters for glyph in cluster]


def _reversed(clusters: list[Cluster]) -> list[Cluster]:
    """In the opposite order, with brackets mirrored."""
    return [
        [replace(glyph, text=_MIRRORED.get(glyph.text, glyph.text)) for glyph in cluster]
        for cluster in reversed(clusters)
    ]
