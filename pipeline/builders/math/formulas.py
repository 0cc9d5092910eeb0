"""A display formula on a page with a text layer: its number, and its LaTeX where the layer can give that."""

import unicodedata

from ....layout.text.glyphs import Style
from ....layout.text.words import Word
from ...document.schema import Span
from ...text.numbering import EQUATION_NUMBER
from .failed_runs import FailedRun
from .parser import parse_formula

MIN_NUMBER_GAP = 0.45  # in type sizes, from a formula's row to its number


def formula_numbers(words: list[Word]) -> list[Word]:
    """Those that stand apart at the formula's right. Failing that, those at its left."""
    numbers = [word for word in words if EQUATION_NUMBER.fullmatch(word.text)]
    rest = [word.box for word in words if word not in numbers]
    if not rest:
        return []
    at_right = []
    at_left = []
    for number in numbers:
        room = number.box.grown(MIN_NUMBER_GAP * number.size)
        level = [box for box in rest if box.clipped(number.box).height]
        if all(box.x1 < room.x0 for box in level) and all(box.x1 < room.x1 for box in rest):
            at_right.append(number)
        elif all(box.x0 > room.x1 for box in level) and all(box.x0 > room.x0 for box in rest):
            at_left.append(number)
    return at_right or at_left


def has_mathematics(words: list[Word]) -> bool:
    initials = {glyph.text[0] for word in words for glyph in word.glyphs}
    return any(word.has_math_font for word in words) or "Sm" in map(unicodedata.category, initials)


def display_latex(words: list[Word], failed: list[FailedRun] | None = None) -> list[Span] | None:
    """The LaTeX of a formula that passes its check, and None for any other, which is added to `failed`."""
    glyphs = [glyph for word in words for glyph in word.glyphs]
    # With neither a sign nor a variable, its fonts may file their signs under letters.
    is_plain = all(word.text.isascii() for word in words) and any(Style.ITALIC in g.styles for g in glyphs)
    if not all(word.is_horizontal for word in words) or not (is_plain or has_mathematics(words)):
        return None
    formula = parse_formula(glyphs)
    span = Span(text=formula.latex, styles=(Style.MATH,))
    if failed is not None and not formula.passed:
        failed.append(FailedRun(formula, span))
    return [span] if formula.passed else None
