"""Finding the mathematics in a line of text.

A run of variables, numbers and signs is a formula if it is set in a mathematical font, or relates variables.
It must have a variable and something more, so prices, `3 × 3` and a lone `α` stay searchable text.
"""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from ....layout.text.glyphs import Alphabet, Glyph, Style
from ...text.lexicon import SHORT_WORDS
from ...text.symbols import ALIASES, COMMANDS, ESCAPES, FUNCTIONS
from ..scripts import Baseline
from .latex import is_fraction, is_styled, is_upright

MAX_PRODUCT_LETTERS = 3  # of a text font's italics, which some papers use for variables too
MAX_SPACE_WIDTH = 1.5  # in type sizes, inside a formula
_PUNCTUATION = ".,;:!"
_OPENING = "(["
_CLOSING = ")]"
_NOTE_MARKS = "∗*†‡§¶•"  # TeX takes these from its font of signs
_SPECIAL_ALPHABETS = (Alphabet.CALLIGRAPHIC, Alphabet.BLACKBOARD, Alphabet.FRAKTUR)


def math_runs(glyphs: list[Glyph], baseline: Baseline) -> Iterator[range]:
    """The index ranges of a line's inline formulas."""
    if not any(_is_seed(glyph) or _is_operator(glyph) or baseline.script(glyph) for glyph in glyphs):
        return
    for fits, group in groupby(enumerate(_fitting(glyphs, baseline)), key=lambda pair: pair[1]):
        places = [index for index, _ in group]
        if not fits:
            continue
        run = _trimmed(range(places[0], places[-1] + 1), glyphs, baseline)
        if run and _is_formula(glyphs[run.start : run.stop], baseline):
            yield run


def _is_seed(glyph: Glyph) -> bool:
    """Whether a glyph is mathematical by its font or by its code point."""
    if glyph.is_space or glyph.text in _NOTE_MARKS:
        return False
    return glyph.alphabet is not Alphabet.TEXT or is_styled(glyph.text)


def _is_operator(glyph: Glyph) -> bool:
    return unicodedata.category(glyph.text[0]) == "Sm" and glyph.text not in "|~"


def _fitting(glyphs: list[Glyph], baseline: Baseline) -> list[bool]:
    """Whether each glyph could be part of a formula."""

    def spelling(index: int) -> tuple[Style, ...] | None:
        glyph = glyphs[index]
        is_spelled = glyph.text.isalpha() and not baseline.script(glyph) and not _is_variable(glyph, False)
        return glyph.styles if is_spelled else None

    fitting: list[bool] = []
    runs = [(styles, list(group)) for styles, group in groupby(range(len(glyphs)), key=spelling)]
    in_italics = any(s and Style.ITALIC in s and len(run) > MAX_PRODUCT_LETTERS for s, run in runs)
    for styles, run in runs:
        if styles is None:
            fitting += (_is_sign(glyphs, index, baseline) for index in run)
        else:
            fitting += [_is_name(glyphs, range(run[0], run[-1] + 1), baseline, in_italics)] * len(run)
    return fitting


def _is_sign(glyphs: list[Glyph], index: int, baseline: Baseline) -> bool:
    glyph = glyphs[index]
    if glyph.is_space:
        return glyph.box.width < MAX_SPACE_WIDTH * glyph.size and not _ends_clause(glyphs[:index])
    if Style.CODE in glyph.styles or (glyph.text == "•" and not index):
        return False
    if glyph.text == "-":  # a hyphen; a minus sign has a code of its own
        return glyph.alphabet is not Alphabet.TEXT or bool(baseline.script(glyph))
    if glyph.text in ESCAPES or glyph.text in COMMANDS or glyph.text in ALIASES:
        return glyph.text != "–"
    is_mark = glyph.text[0] in _PUNCTUATION + _OPENING + _CLOSING + "/*"
    return is_mark or glyph.text[0].isalnum() or unicodedata.category(glyph.text[0]) == "Sm"


def _ends_clause(before: list[Glyph]) -> bool:
    """Whether these end in a full stop that is not one of an ellipsis's."""
    text = "".join(glyph.text for glyph in before[-4:])
    return text.endswith(".") and not text.endswith((" .", "..")) and before[-1].alphabet is Alphabet.TEXT


def _is_name(glyphs: list[Glyph], word: range, baseline: Baseline, in_italics: bool) -> bool:
    """Whether a word in a text font is a variable, a product of some, or a function's name."""
    first = glyphs[word.start]
    text = "".join(glyphs[index].text for index in word)
    before = glyphs[word.start - 1] if word.start else None
    after = glyphs[word.stop] if word.stop < len(glyphs) else None
    if not unicodedata.normalize("NFD", text)[0].isascii() or Style.CODE in first.styles:
        return False
    if after and (after.text == "(" or baseline.script(after) is Style.SUBSCRIPT):
        return True
    if is_upright(first):
        is_vector = Style.BOLD in first.styles and len(text) == 1
        return is_vector or (text in FUNCTIONS and bool(after))
    touches_math = any(other and (_is_seed(other) or baseline.script(other)) for other in (before, after))
    is_operand = any(map(_is_operator, glyphs[max(0, word.start - 2) : word.stop + 2]))
    if len(text) == 1:
        return touches_math or is_operand or not in_italics or text not in "aAI"
    return len(text) <= MAX_PRODUCT_LETTERS and (touches_math or (is_operand and text not in SHORT_WORDS))


def _is_variable(glyph: Glyph, text_italics_too: bool = True) -> bool:
    if not glyph.text[0].isalpha() or is_upright(glyph):
        return False
    is_greek = "GREEK" in unicodedata.name(glyph.text[0], "")
    return _is_seed(glyph) or is_greek or (text_italics_too and Style.ITALIC in glyph.styles)


def _trimmed(run: range, glyphs: list[Glyph], baseline: Baseline) -> range:
    """Without the sentence's own spaces, punctuation and brackets, and another word's scripts."""
    while run:
        first = glyphs[run.start]
        last = glyphs[run.stop - 1]
        text = [glyphs[index].text for index in run]
        unclosed = sum(mark in _OPENING for mark in text) - sum(mark in _CLOSING for mark in text)
        is_stray = first.text in _PUNCTUATION + _CLOSING or (baseline.script(first) and not first.bar)
        is_stray_end = last.text in _PUNCTUATION + _OPENING or (last.text in _CLOSING and unclosed < 0)
        if first.is_space or is_stray or (first.text in _OPENING and unclosed > 0):
            run = run[1:]
        elif last.is_space or is_stray_end:
            run = run[:-1]
        else:
            break
    return run


def _is_formula(glyphs: list[Glyph], baseline: Baseline) -> bool:
    if is_fraction(glyphs) and all(baseline.is_small(glyph) for glyph in glyphs if glyph.bar):
        return True
    if not any(map(_is_seed, glyphs)):
        variables = sum(_is_variable(glyph) and not baseline.script(glyph) for glyph in glyphs)
        has_scripts = any(baseline.script(glyph) and glyph.text.isalpha() for glyph in glyphs)
        return variables > 1 and (has_scripts or any(map(_is_operator, glyphs)))
    if any(glyph.bar for glyph in glyphs):
        return True
    if not any(_is_variable(glyph) and not baseline.script(glyph) for glyph in glyphs):
        return False
    written = [glyph for glyph in glyphs if not glyph.is_space]
    if written[0].alphabet in _SPECIAL_ALPHABETS or "DOUBLE" in unicodedata.name(written[0].text[0], ""):
        return True
    return len(written) > 1 and not (written[0].text.isdigit() and written[-1].text in "μµ")  # 5 μm
