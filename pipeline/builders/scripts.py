"""Superscripts and subscripts: the glyphs that stand above or below their line's baseline."""

import re
from collections import Counter
from dataclasses import replace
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
    def of(cls, letters: list[Glyph]) -> "Baseline":
        """The size and baseline that hold the most ink."""
        first = letters[0]
        if all(letter.size == first.size and letter.baseline == first.baseline for letter in letters):
            return cls(round(first.size, 1), round(first.baseline, 1))  # most lines, and much the quicker way
        ink: Counter[tuple[float, float]] = Counter()
        usual = sorted(letter.size for letter in letters)[len(letters) // 2]
        for letter in letters:
            if not letter.is_space and letter.size <= MAX_SCRIPTED_RATIO * usual:
                ink[round(letter.size, 1), round(letter.baseline, 1)] += round(letter.size**3)
        return cls(*max(ink, key=ink.__getitem__, default=(usual, letters[0].baseline)))

    def is_small(self, letter: Glyph) -> bool:
        return letter.size <= SCRIPT_SIZE * self.size

    def script(self, letter: Glyph) -> Style | None:
        rise = self.y - letter.baseline
        if not self.is_small(letter) or abs(rise) < SCRIPT_SHIFT * self.size:
            return None
        return Style.SUPERSCRIPT if rise > 0 else Style.SUBSCRIPT


def without_false_scripts(glyphs: list[Glyph]) -> list[Glyph]:
    """Put small words that follow a space back on the baseline: they are other text in the same row."""
    baseline = Baseline.of(glyphs)
    corrected = list(glyphs)
    if not any(map(baseline.is_small, glyphs)):
        return corrected
    spelt = "".join(_spelling(glyph, baseline) for glyph in glyphs)
    for run in _SCRIPTED_WORDS.finditer(spelt):
        own = glyphs[run.start() : run.end()]
        if _WORD.search("".join(glyph.text for glyph in own)):
            corrected[run.start() : run.end()] = [replace(glyph, baseline=baseline.y) for glyph in own]
    return corrected


def _spelling(glyph: Glyph, baseline: Baseline) -> str:
    if glyph.is_space:
        return " "
    return "s" if baseline.script(glyph) else "x"
