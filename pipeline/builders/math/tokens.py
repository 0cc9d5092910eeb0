"""Lines of text as tokens: words, numbers and signs, each with what is set above and below it."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from statistics import median

from ....layout.geometry import Box
from ....layout.text.glyphs import UNKNOWN, Alphabet, Glyph, Style
from ...text.symbols import ALIASES, COMMANDS, ESCAPES
from ..scripts import Baseline
from .latex import is_styled

# In type sizes.
MAX_SCRIPT_GAP = 0.2
MIN_ROW_SHIFT = 0.25  # off the baseline, of a matrix's row
MAX_DOT_GAP = 0.3
MAX_WORD_SPACE = 1.0

BIG_OPERATORS = frozenset("∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂√")
_NOTE_MARKS = "∗*†‡§¶•"  # TeX takes these from its font of signs
_WORD = re.compile(r"[A-Za-z][a-z]{3,}")
_DOTS = (".", "·", "⋅")
_OPENING = "([{⟨〈⌊⌈⟦"
_CLOSING = ")]}⟩〉⌋⌉⟧"
_OPERATORS = "·∗•◦\\"  # besides Unicode's mathematical symbols
_SIGNS = "|∣‖∥/*!∞∂∇∅∀∃¬…⋯°" + UNKNOWN  # these need no operand on each side


class Kind(Enum):
    LETTERS = auto()
    NUMBER = auto()
    OPERATOR = auto()  # or a relation
    OPENING = auto()
    CLOSING = auto()
    PUNCTUATION = auto()
    SIGN = auto()
    STACK = auto()  # glyphs off the baseline that follow nothing: a fraction, a matrix, a prescript
    OTHER = auto()  # what no formula holds


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    line: int
    start: int  # among its line's glyphs
    stop: int
    gap: float | None  # before it, in type sizes; None at the start of a line
    is_spaced: bool
    text: str = ""  # of its base
    base: list[Glyph] = field(default_factory=list)
    raised: list[Glyph] = field(default_factory=list)
    lowered: list[Glyph] = field(default_factory=list)
    has_fraction: bool = False
    word_space: float | None = None  # of its line, in type sizes

    @property
    def scripts(self) -> list[Glyph]:
        return self.raised + self.lowered

    @property
    def is_mathematical(self) -> bool:
        """By its font."""
        return any(map(is_mathematical, self.base or self.scripts))

    @property
    def is_tall(self) -> bool:
        return any(glyph.alphabet is Alphabet.EXTENSION for glyph in self.base)

    @property
    def is_structure(self) -> bool:
        """A fraction, a big operator, a tall bracket or a matrix."""
        has_rows = bool(self.raised and self.lowered) and self.kind in (Kind.OPENING, Kind.STACK)
        return self.has_fraction or has_rows or self.is_tall or self.text in BIG_OPERATORS

    @property
    def is_word(self) -> bool:
        return self.kind is Kind.LETTERS and len(self.base) > 1 and not self.is_mathematical

    def has_style(self, style: Style) -> bool:
        return bool(self.base) and style in self.base[0].styles


def is_mathematical(glyph: Glyph) -> bool:
    """By its font or by its code point."""
    if glyph.alphabet is Alphabet.TEXT:
        return not glyph.text.isascii() and is_styled(glyph.text)
    return not glyph.is_space and glyph.text not in _NOTE_MARKS


def is_bare_prose(line: list[Glyph], baseline: Baseline) -> bool:
    """Whether it has no mathematical glyph, no script, no operator and no argument's bracket."""
    if baseline.has_small(line) or any(glyph.bar or glyph.alphabet is not Alphabet.TEXT for glyph in line):
        return False
    initials = {glyph.text[0] for glyph in line}
    has_sign = not initials.isdisjoint(_OPERATORS + "(") or "Sm" in map(unicodedata.category, initials)
    return not has_sign and not any(map(is_styled, initials))


def is_greek(glyph: Glyph) -> bool:
    return unicodedata.name(glyph.text[0], "").startswith(("GREEK", "MICRO", "INCREMENT"))


def without_prose_fonts(lines: list[list[Glyph]]) -> list[list[Glyph]]:
    """A mathematical font in which the prose is typed says nothing. Its italic letters still do."""
    words: Counter[str] = Counter()  # by their font, if it is a mathematical one
    for line in lines:
        for word in _WORD.finditer("".join(glyph.text[0] for glyph in line)):
            first = line[word.start()]
            is_upright = first.alphabet is Alphabet.MATH and Style.ITALIC not in first.styles
            words[first.font if is_upright else ""] += 1
    font = max(words, key=words.__getitem__, default="")
    if not font:
        return lines
    return [[_as_text(glyph) if glyph.font == font else glyph for glyph in line] for line in lines]


def _as_text(glyph: Glyph) -> Glyph:
    return replace(glyph, alphabet=Alphabet.TEXT) if glyph.alphabet is Alphabet.MATH else glyph


def tokens_of(glyphs: list[Glyph], baseline: Baseline, line: int) -> list[Token]:
    fraction_bars = _fraction_bars(glyphs)
    has_mathematics = any(map(is_mathematical, glyphs))
    size = baseline.size or 1
    tokens: list[Token] = []
    right = glyphs[0].box.x0
    for at, glyph in enumerate(glyphs):
        if glyph.is_space:
            continue
        gap = (glyph.box.x0 - right) / size
        if not _is_accent(glyph):  # it may overhang its letter
            right = max(right, glyph.box.x1)
        is_spaced = glyphs[at - 1].is_space and gap > 0
        is_in_fraction = glyph.bar in fraction_bars
        is_in_row = has_mathematics and abs(glyph.baseline - baseline.y) > MIN_ROW_SHIFT * size
        is_stacked = bool(is_in_fraction or is_in_row or baseline.script(glyph))
        if glyph.alphabet is Alphabet.EXTENSION and not is_in_fraction and gap > -MAX_SCRIPT_GAP:
            is_stacked = False
        kind = Kind.STACK if is_stacked else _kind(glyph)
        if not tokens or not _continues(tokens[-1], glyph, kind, gap, is_spaced):
            tokens.append(Token(kind, line, at, at, gap if tokens else None, is_spaced))
        token = tokens[-1]
        token.stop = at + 1
        token.has_fraction |= is_in_fraction
        if not is_stacked:
            token.base.append(glyph)
            token.text += glyph.text
        else:
            (token.raised if glyph.baseline < baseline.y else token.lowered).append(glyph)
    tokens = _with_ellipses(tokens)
    _measure_word_space(tokens)
    return tokens


def _is_accent(glyph: Glyph) -> bool:
    return unicodedata.category(glyph.text[0]) == "Mn" or glyph.text in "⏟⏞"


def _fraction_bars(glyphs: list[Glyph]) -> set[Box]:
    """Those with glyphs of this line both above and below them."""
    sides: defaultdict[Box, set[bool]] = defaultdict(set)
    for glyph in glyphs:
        if glyph.bar:
            sides[glyph.bar].add(glyph.baseline < glyph.bar.y0)
    return {bar for bar, own in sides.items() if len(own) == 2}


def _kind(glyph: Glyph) -> Kind:
    text = glyph.text[0]
    category = unicodedata.category(text)
    if Style.CODE in glyph.styles:
        return Kind.OTHER
    if text in _OPENING or text in _CLOSING:
        return Kind.OPENING if text in _OPENING else Kind.CLOSING
    if text in ".,;:":
        return Kind.PUNCTUATION
    if (
        text in _SIGNS
        or text in BIG_OPERATORS
        or category in ("Sk", "Lm", "Mn")
        or glyph.alphabet is Alphabet.EXTENSION
    ):
        return Kind.SIGN
    if text.isalpha() or text == "\u2206":
        return Kind.LETTERS
    if text.isdigit():
        return Kind.NUMBER
    if text in "-–‐•" and glyph.alphabet is Alphabet.TEXT:  # a minus sign has a code of its own
        return Kind.OTHER
    if category == "Sm" or text in _OPERATORS:
        return Kind.OPERATOR
    is_known = text in COMMANDS or text in ALIASES or text in ESCAPES
    return Kind.SIGN if is_known or is_mathematical(glyph) else Kind.OTHER


def _continues(token: Token, glyph: Glyph, kind: Kind, gap: float, is_spaced: bool) -> bool:
    if kind is Kind.STACK:
        return not is_spaced or (gap < MAX_SCRIPT_GAP and bool(token.scripts))
    if is_spaced or token.scripts:
        return False
    last = token.base[-1]
    if kind is Kind.NUMBER:
        return token.kind is Kind.NUMBER
    is_same_type = last.styles == glyph.styles and is_mathematical(last) == is_mathematical(glyph)
    return kind is token.kind is Kind.LETTERS and is_same_type and _script_of(last) == _script_of(glyph)


def _script_of(glyph: Glyph) -> str:
    """Its writing system, such as LATIN or GREEK."""
    return "LATIN" if glyph.text.isascii() else unicodedata.name(glyph.text[0], "").partition(" ")[0]


def _with_ellipses(tokens: list[Token]) -> list[Token]:
    """Three dots in a row are one sign, and neither operators nor full stops."""
    joined: list[Token] = []
    for token in tokens:
        joined.append(token)
        if token.text in _DOTS and [each.text for each in joined[-3:]] == [token.text] * 3:
            first = joined[-3]
            if all(each.gap is not None and each.gap < MAX_DOT_GAP for each in joined[-2:]):
                base = [glyph for each in joined[-3:] for glyph in each.base]
                joined[-3:] = [
                    replace(first, kind=Kind.SIGN, stop=token.stop, text=token.text * 3, base=base)
                ]
    return joined


def _measure_word_space(tokens: list[Token]) -> None:
    gaps = [
        token.gap
        for before, token in pairwise(tokens)
        if token.is_spaced
        and before.is_word
        and token.is_word
        and not before.scripts
        and token.gap
        and token.gap < MAX_WORD_SPACE
    ]
    usual = median(gaps) if gaps else None
    for token in tokens:
        token.word_space = usual
