"""Pairing the characters of the text layer with the glyphs that were painted."""

import math
import re
from collections import defaultdict
from typing import Any

from .....layout.box_index import BoxIndex
from .....layout.geometry import Box
from .painted import MathGlyph

MAX_SKIPPED = 4  # glyphs, between two that the text layer has
NOTHING = "\u200b"  # the reader drops it

Span = dict[str, Any]  # as `get_text` gives it
Char = dict[str, Any]

_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f]")


def match(chars: list[Char], painted: list[MathGlyph]) -> None:
    """By their places. MuPDF moves a combining mark to the glyph before it, so then by their order."""
    by_place: defaultdict[tuple[str, float, float], list[int]] = defaultdict(list)
    for index, glyph in enumerate(painted):
        by_place[_place(glyph.stated, glyph.x, glyph.y)].append(index)
    last = -1
    further = ""
    for char in chars:
        text = char["c"]
        if further.startswith(text):
            further = further[1:]
            if _is_needless(text, painted[last]):
                char["c"] = NOTHING
            continue
        placed = by_place.get(_place(text, *char["origin"]), [])
        following = range(last + 1, min(last + 1 + MAX_SKIPPED, len(painted)))
        found = [index for index in placed if index > last]
        found += [index for index in following if painted[index].stated == text]
        if found or placed:
            last = (found or placed)[0]
            further = painted[last].further
            char["math"] = painted[last]


def _is_needless(further: str, glyph: MathGlyph) -> bool:
    """Word maps a mathematical letter to that letter twice."""
    return further == glyph.stated or glyph.text != glyph.stated or bool(_VARIATION_SELECTOR.match(further))


def restore(marks: list[MathGlyph], spans: list[Span]) -> None:
    """MuPDF drops a combining mark that would begin a line. Each goes after the character under it."""
    if not marks:
        return
    index = BoxIndex(
        ((span, char) for span in spans for char in span["chars"]), lambda at: Box(*at[1]["bbox"])
    )
    for mark in marks:
        under = index.meeting(mark.ink._replace(y1=mark.y))
        if not under:
            continue  # it is off the page
        span, char = min(
            under, key=lambda at: math.dist(Box(*at[1]["bbox"]).centre, (mark.ink.centre[0], mark.y))
        )
        span["chars"].insert(span["chars"].index(char) + 1, char | {"c": mark.text, "math": mark})


def _place(text: str, x: float, y: float) -> tuple[str, float, float]:
    return text, round(x, 1), round(y, 1)
