"""A display formula on a page with a text layer: its number, and its LaTeX where the layer can give that."""

from ....layout.text.glyphs import UNKNOWN, Alphabet, Glyph, Style
from ....layout.text.lines import lines_of
from ....layout.text.words import Word
from ...document.schema import Span
from ...text.numbering import EQUATION_NUMBER
from ..running_text import line_glyphs
from ..scripts import SCRIPT_SHIFT, Baseline
from .latex import latex_of
from .runs import math_runs

MAX_SCRIPT_SHIFT = 0.7  # in type sizes; a sum's limits stand further off


def formula_number(words: list[Word]) -> Word | None:
    """The one number that stands apart at a formula's right or left."""
    numbers = [word for word in words if EQUATION_NUMBER.fullmatch(word.text)]
    for number in numbers:
        rest = [word.box for word in words if word not in numbers]
        is_right = all(box.x1 < number.box.x0 - number.size for box in rest)
        if rest and (is_right or all(box.x0 > number.box.x1 + number.size for box in rest)):
            is_alone = not any(n is not number and n.box.clipped(number.box).width for n in numbers)
            return number if is_alone else None
    return None


def one_line_latex(words: list[Word]) -> list[Span] | None:
    """The exact LaTeX of a formula that has nothing stacked but scripts, and None for any other."""
    line, *others = lines_of(words)
    glyphs = line_glyphs(line)
    baseline = Baseline.of(glyphs)
    if others or not all(_is_in_line(glyph, baseline) for glyph in glyphs if not glyph.is_space):
        return None
    runs = list(math_runs(glyphs, baseline))
    rest = [glyph.text for index, glyph in enumerate(glyphs) if not any(index in run for run in runs)]
    if not runs or set(rest) - set(" .,;"):
        return None
    return [Span(text=latex_of(glyphs, baseline), styles=(Style.MATH,))]


def _is_in_line(glyph: Glyph, baseline: Baseline) -> bool:
    if glyph.text == UNKNOWN or glyph.alphabet is Alphabet.EXTENSION or glyph.bar:
        return False
    shift = abs(glyph.baseline - baseline.y) / baseline.size
    return shift < (MAX_SCRIPT_SHIFT if baseline.script(glyph) else SCRIPT_SHIFT)
