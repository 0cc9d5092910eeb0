"""The LaTeX of one glyph, from its code and its font."""

import re
import unicodedata

from ....layout.text.glyphs import Alphabet, Glyph, Style
from ...text.math_fonts import alphabet_command
from ...text.symbols import ACCENTS, ALIASES, COMMANDS, ESCAPES, STYLED

NEGATION = "\u0338"

_SANS_SERIF = re.compile("cmss|lmsans|sfss", re.IGNORECASE)
_BY_ALPHABET = {
    Alphabet.BLACKBOARD: r"\mathbb",
    Alphabet.CALLIGRAPHIC: r"\mathcal",
    Alphabet.FRAKTUR: r"\mathfrak",
}
# What LaTeX would take for markup, and what it writes as a script.
_SPELT = {"&": r"\&", "_": r"\_", "$": r"\$", "~": r"\sim", "^": r"\wedge", "°": r"^{\circ}"}
_SPELT |= {digit: f"^{{{unicodedata.digit(digit)}}}" for digit in "⁰¹²³⁴⁵⁶⁷⁸⁹"}
_SPELT |= {digit: f"_{{{unicodedata.digit(digit)}}}" for digit in "₀₁₂₃₄₅₆₇₈₉"}
_SPELT |= {"″": r"\prime\prime", "‴": r"\prime\prime\prime"}


def is_styled(text: str) -> bool:
    """Whether Unicode itself says that this is a mathematical letter."""
    return bool(STYLED.match(text)) and unicodedata.category(text[0]) in ("Lu", "Ll", "Nd")


def has_styled(text: str) -> bool:
    return any(map(is_styled, STYLED.findall(text)))


def is_upright(glyph: Glyph) -> bool:
    is_plain = glyph.alphabet in (Alphabet.TEXT, Alphabet.MATH) and Style.ITALIC not in glyph.styles
    return is_plain and glyph.text.isascii() and glyph.text.isalpha()


def sign_of(glyph: Glyph) -> str:
    """One code for each sign, whichever its font gave it."""
    return "‖" if glyph.text == "∥" else ALIASES.get(glyph.text, glyph.text)


def sign_latex(sign: str) -> str:
    if known := _known(sign):
        return known
    base, *marks = list(unicodedata.normalize("NFD", sign))
    return _marked(_known(base) or base, marks)


def glyph_latex(glyph: Glyph, among_italics: bool) -> str:
    """An upright letter is marked as such only `among_italics`. Some formulas are upright throughout."""
    sign = sign_of(glyph)
    base, *marks = list(unicodedata.normalize("NFD", sign))
    if sign in _SPELT or not base.isalnum():
        return sign_latex(sign)
    font = _font(base, glyph, among_italics)
    if is_styled(base) and base not in COMMANDS:
        base = _unstyled(base)
    if base in COMMANDS:
        is_bold = font in (r"\mathbf", r"\boldsymbol")
        return _marked(rf"\boldsymbol{{{COMMANDS[base]}}}" if is_bold else COMMANDS[base], marks)
    return _marked(f"{font}{{{base}}}" if font else base, marks)


def upright_font(glyph: Glyph) -> str:
    if Style.BOLD in glyph.styles:
        return r"\mathbf"
    if Style.CODE in glyph.styles:
        return r"\mathtt"
    return r"\mathsf" if _SANS_SERIF.search(glyph.font) else r"\mathrm"


def _known(sign: str) -> str | None:
    return COMMANDS.get(sign) or ESCAPES.get(sign) or _SPELT.get(sign)


def _marked(latex: str, marks: list[str]) -> str:
    for mark in marks:
        if mark == NEGATION:
            latex = rf"\not {latex}"
        else:
            latex = f"{ACCENTS[mark]}{{{latex}}}" if mark in ACCENTS else latex + mark
    return latex


def _font(letter: str, glyph: Glyph, among_italics: bool) -> str | None:
    if is_styled(letter):
        return alphabet_command(unicodedata.name(letter, ""))
    if letter.isascii() and letter.isalpha() and glyph.alphabet in _BY_ALPHABET:
        return _BY_ALPHABET[glyph.alphabet]
    if Style.BOLD in glyph.styles:
        return r"\boldsymbol" if Style.ITALIC in glyph.styles else r"\mathbf"
    return upright_font(glyph) if among_italics and is_upright(glyph) else None


def _unstyled(letter: str) -> str:
    """One step only: a full normalisation would make ϵ of ε."""
    decomposition = unicodedata.decomposition(letter)
    return chr(int(decomposition.split()[-1], 16)) if decomposition else letter
