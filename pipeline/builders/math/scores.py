"""How much each token speaks for a formula, and how firmly it holds to the token before it."""

import unicodedata

from ....layout.text.glyphs import Glyph, Style
from ...text.lexicon import SHORT_WORDS
from ...text.symbols import FUNCTIONS
from .tokens import BIG_OPERATORS, Kind, Token, is_greek, is_mathematical

# A token's score. Above zero it is more likely part of a formula than of the sentence.
CERTAIN = 4.0
LIKELY = 1.5
PLAUSIBLE = 0.3
DOUBTFUL = -0.5
UNLIKELY = -1.5
PROSE = -3.0
NEVER = -100.0

# The bond between two tokens: above zero the cost of parting them, and below zero that of joining them.
# A firm one outweighs a prose word.
FIRM = 4.0
TOUCHING = 2.0
WEAK = 0.5
SPACED = -0.6
PARTED = -2.5

MAX_PRODUCT_LETTERS = 3  # of a text font's italics, which some papers use for variables too
MAX_THIN_SHARE = 0.72  # of a word space
# In type sizes.
THIN_SPACE = (0.08, 0.21)
MAX_OVERHANG = 0.35
SPACE_TOLERANCE = 0.015  # a line's word spaces are as equal as this
QUAD = (0.9, 1.25)
MAX_GAP = 1.5
MIN_OVERLAP = 0.3  # of a limit and its operator

MODULO = "mod"
_ONE_LETTER_WORDS = "aAI"


def token_score(token: Token, after: Token | None, in_italics: bool) -> float:
    """`in_italics` says that the prose of its line is italic, as a theorem's is."""
    if token.kind is Kind.OTHER:
        return NEVER
    if token.is_structure and not token.is_word:
        return CERTAIN
    if token.kind is Kind.LETTERS:
        has_index = any(is_variable_glyph(glyph, in_italics) for glyph in token.lowered)
        score = _letters_score(token, in_italics)
        if has_index:
            return max(score, LIKELY)
        return UNLIKELY if score == PROSE and after and is_applied(token, after) else score
    if token.is_mathematical or any(
        is_mathematical(glyph) or is_variable_glyph(glyph, in_italics) for glyph in token.scripts
    ):
        return LIKELY
    if token.kind is Kind.PUNCTUATION or token.has_style(Style.ITALIC):
        return DOUBTFUL  # a formula's digits and brackets are upright
    if token.text == "=":
        return LIKELY
    return PLAUSIBLE if token.kind is Kind.OPERATOR else 0


def is_variable_glyph(glyph: Glyph, in_italics: bool = False) -> bool:
    is_italic = Style.ITALIC in glyph.styles and not in_italics
    return glyph.text[0].isalpha() and (is_mathematical(glyph) or is_greek(glyph) or is_italic)


def is_applied(name: Token, after: Token) -> bool:
    """As an operator's name is to what follows it."""
    return name.kind is Kind.LETTERS and (
        _is_thin_space(name, after) or (after.text == "(" and touches(after))
    )


def is_product(token: Token) -> bool:
    """Whether it could be one, of variables in a text font's italics."""
    return token.has_style(Style.ITALIC) and len(token.base) <= MAX_PRODUCT_LETTERS


def is_function(token: Token) -> bool:
    return token.text in FUNCTIONS or token.text == MODULO


def _letters_score(token: Token, in_italics: bool) -> float:
    text = token.text
    is_single = len(token.base) == 1
    if token.is_mathematical:
        return CERTAIN
    if is_greek(token.base[0]):
        return LIKELY if is_single else PROSE
    if not unicodedata.normalize("NFD", text)[0].isascii():
        return NEVER
    if is_function(token):
        return PLAUSIBLE
    if not token.has_style(Style.ITALIC):
        if not is_single or text == "s":  # a plural
            return PROSE
        return LIKELY if token.has_style(Style.BOLD) else DOUBTFUL
    if is_single:
        return DOUBTFUL if in_italics and text in _ONE_LETTER_WORDS else LIKELY
    if len(token.base) > MAX_PRODUCT_LETTERS:
        return PROSE
    return UNLIKELY if in_italics or text in SHORT_WORDS else DOUBTFUL


def bond(before: Token, token: Token, after: Token | None) -> float:
    if token.gap is None:
        return _bond_across_lines(before, token)
    if token.gap > MAX_GAP:
        return NEVER
    ends_clause = token.kind is Kind.PUNCTUATION and not (token.is_spaced or touches(after))
    if ends_clause or Kind.OTHER in (before.kind, token.kind):
        return 0
    if _is_operator(before) or _is_operator(token):
        return _operator_bond(before, token, after)
    if _is_thin_space(before, token):
        return FIRM
    if not token.is_spaced:
        is_argument = before.kind is Kind.OPENING and touches(before)
        return FIRM if is_applied(before, token) or is_argument or token.gap < -MIN_OVERLAP else TOUCHING
    return _bond_across_space(before, token, after)


def _bond_across_space(before: Token, token: Token, after: Token | None) -> float:
    if QUAD[0] < (token.gap or 0) < QUAD[1] and _is_unlike_word_space(token) and before.text != ".":
        return TOUCHING
    if before.text == ".":
        return NEVER
    if before.kind is Kind.PUNCTUATION:
        return WEAK if before.is_mathematical and not token.is_word else PARTED
    if token.kind is Kind.OPENING and not token.is_mathematical:
        return FIRM if after and after.text == MODULO else PARTED
    if before.kind is token.kind is Kind.STACK:
        return TOUCHING
    if _is_inside_tall_brackets(before, token) or (before.text in BIG_OPERATORS and not token.is_word):
        return TOUCHING
    return WEAK if is_function(before) and not token.is_mathematical else SPACED


def _is_thin_space(before: Token, token: Token) -> bool:
    """Narrower than a word space. But an italic f overhangs by as much as one."""
    gap = token.gap or 0
    least, most = THIN_SPACE
    if before.text in ("f", "𝑓") and token.text == "(":
        return gap < MAX_OVERHANG
    if token.is_word and not token.is_spaced:  # an ending, as in "nth"
        return False
    if token.word_space:
        most = min(token.word_space - SPACE_TOLERANCE, max(most, MAX_THIN_SHARE * token.word_space))
    return least < gap < most


def touches(token: Token | None) -> bool:
    return token is not None and token.gap is not None and not token.is_spaced


def _is_operator(token: Token) -> bool:
    """A colon is a relation if there is space before it."""
    return token.kind is Kind.OPERATOR or (token.text == ":" and token.is_spaced)


def _operator_bond(before: Token, token: Token, after: Token | None) -> float:
    """An operator needs its operands. But the space between it and a word may be the sentence's."""
    if not token.is_spaced:
        return FIRM
    is_prefix = not _is_operator(before) and touches(after) and not token.scripts
    if is_prefix and after and not _is_operator(after):
        return SPACED if before.is_mathematical else PARTED
    if before.kind is Kind.PUNCTUATION and not _is_operator(before) and not before.is_mathematical:
        return FIRM if _is_thin_space(before, token) else PARTED
    for side in (before, token):
        if side.is_word and not is_function(side):
            is_operand = side.text not in SHORT_WORDS and (is_product(side) or _is_unlike_word_space(token))
            return FIRM if is_operand else SPACED
    return FIRM


def _bond_across_lines(before: Token, token: Token) -> float:
    """TeX breaks a formula after an operator, and word processors before one."""
    if token.line > before.line + 1:
        return NEVER
    if _is_operator(before):
        return SPACED if token.is_word and not (is_function(token) or is_product(token)) else FIRM
    if token.kind is Kind.OPERATOR and not before.is_word and before.kind is not Kind.PUNCTUATION:
        return WEAK if token.text in "=<>≤≥≈≡" else NEVER
    return NEVER


def _is_unlike_word_space(token: Token) -> bool:
    """Whether the space before it is one that a formula set."""
    return token.word_space is not None and abs((token.gap or 0) - token.word_space) > SPACE_TOLERANCE


def _is_inside_tall_brackets(before: Token, token: Token) -> bool:
    return (before.is_tall and before.kind is Kind.OPENING) or (token.is_tall and token.kind is Kind.CLOSING)
