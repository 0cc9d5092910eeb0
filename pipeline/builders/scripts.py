"""Superscripts and subscripts: the glyphs that stand above or below their line's baseline."""

import re
from collections import Counter
from dataclasses import replace
from math import inf
from typing import NamedTuple

from ...layout.text.glyphs import Glyph, Style

SCRIPT_SIZE = 0.85  # of the line's type size, at most
SCRIPT_SHIFT = 0.1  # of the line's type size off its baseline, at least
MAX_SCRIPTED_RATIO = 2.1  # next to a much larger letter, such as a drop capital, a small one is no script

_WORD = re.compile(r"[^\W\d_]{4}")
_SCRIPTED_WORDS = re.compile(r"(?<!\S)s[s ]*")  # in a line spelt with "s" for each script


class Baseline(NamedTuple):
    """The type size and the baseline that scripts are measured from."""

    size: float
    y: float

    @classmethod
    def of(cls, glyphs: list[Glyph]) -> "Baseline":
        """The size and baseline that hold the most ink."""
        first = glyphs[0]
        if not [glyph for glyph in glyphs if glyph.size != first.size or glyph.baseline != first.baseline]:
            return cls(round(first.size, 1), round(first.baseline, 1))  # most lines, and much the quicker way
        ink: Counter[tuple[float, float]] = Counter()
        usual = sorted([glyph.size for glyph in glyphs])[len(glyphs) // 2]
        places = Counter([(glyph.size, glyph.baseline) for glyph in glyphs if not glyph.text.isspace()])
        for (size, y), count in places.items():
            if size <= MAX_SCRIPTED_RATIO * usual:
                ink[round(size, 1), round(y, 1)] += count * round(size**3)
        return cls(*max(ink, key=ink.__getitem__, default=(usual, glyphs[0].baseline)))

    def is_small(self, glyph: Glyph) -> bool:
        return glyph.size <= SCRIPT_SIZE * self.size

    def has_small(self, glyphs: list[Glyph]) -> bool:
        return min([glyph.size for glyph in glyphs], default=inf) <= SCRIPT_SIZE * self.size

    def script(self, glyph: Glyph) -> Style | None:
        rise = self.y - glyph.baseline
        if not self.is_small(glyph) or abs(rise) < SCRIPT_SHIFT * self.size:
            return None
        return Style.SUPERSCRIPT if rise > 0 else Style.SUBSCRIPT


def without_false_scripts(glyphs: list[Glyph]) -> list[Glyph]:
    """Put small words that follow a space back on the baseline: they are other text in the same row."""
    baseline = Baseline.of(glyphs)
    corrected = list(glyphs)
    if not baseline.has_small(glyphs):
        return corrected
    spelt = "".join(_spelling(glyph, baseline) for glyph in glyphs)
    for run in _SCRIPTED_WORDS.finditer(spelt):
        own = glyphs[run.start() : run.end()]
        is_fraction = all(glyph.bar for glyph in own if not glyph.is_space)
        if not is_fraction and _WORD.search("".join(glyph.text for glyph in own)):
            corrected[run.start() : run.end()] = [replace(glyph, baseline=baseline.y) for glyph in own]
    return corrected


def _spelling(glyph: Glyph, baseline: Baseline) -> str:
    if glyph.is_space:
        return " "
    return "s" if baseline.script(glyph) else "x"
