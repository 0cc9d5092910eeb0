"""A display formula on a page with a text layer: its number, and its LaTeX where the layer can give that."""

import unicodedata

from ....layout.text.glyphs import Alphabet, Glyph, Style
from ....layout.text.words import Word
from ...document.schema import Span
from ...text.numbering import EQUATION_NUMBER
from .failed_runs import FailedRun
from .parser import parse_formula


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


def display_latex(words: list[Word], failed: list[FailedRun] | None = None) -> list[Span] | None:
    """The LaTeX of a formula that passes its check, and None for any other, which is added to `failed`."""
    glyphs = [glyph for word in words for glyph in word.glyphs]
    if not all(word.is_horizontal for word in words) or not any(map(_is_mathematical, glyphs)):
        return None
    formula = parse_formula(glyphs)
    span = Span(text=formula.latex, styles=(Style.MATH,))
    if failed is not None and not formula.passed:
        failed.append(FailedRun(formula, span))
    return [span] if formula.passed else None


def _is_mathematical(glyph: Glyph) -> bool:
    return glyph.alphabet is not Alphabet.TEXT or unicodedata.category(glyph.text[0]) == "Sm"
