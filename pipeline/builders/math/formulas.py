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
    letters = line_glyphs(line)
    level = Baseline.of(letters)
    if others or not all(_is_in_line(letter, level) for letter in letters if not letter.is_space):
        return None
    runs = list(math_runs(letters, level))
    rest = [letter.text for index, letter in enumerate(letters) if not any(index in run for run in runs)]
    if not runs or set(rest) - set(" .,;"):
        return None
    return [Span(text=latex_of(letters, level), styles=(Style.MATH,))]


def _is_in_line(letter: Glyph, level: Baseline) -> bool:
    if letter.text == UNKNOWN or letter.alphabet is Alphabet.EXTENSION or letter.bar:
        return False
    shift = abs(letter.baseline - level.y) / level.size
    return shift < (MAX_SCRIPT_SHIFT if level.script(letter) else SCRIPT_SHIFT)
