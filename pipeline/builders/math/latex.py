"""LaTeX for a run of glyphs on one line, from their fonts, sizes and places."""

import re
import unicodedata
from itertools import takewhile

from ....layout.text.glyphs import Alphabet, Glyph, Style
from ...text.latex import tidy_latex
from ...text.symbols import ACCENTS, ALIASES, COMMANDS, ESCAPES, FUNCTIONS
from ..scripts import SCRIPT_SIZE, Baseline

_STYLED = re.compile("[\U0001d400-\U0001d7ff\u2102-\u2134]")
_BY_NAME = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "FRAKTUR": r"\mathfrak", "BOLD": r"\mathbf"}
_BY_ALPHABET = {
    Alphabet.BLACKBOARD: r"\mathbb",
    Alphabet.CALLIGRAPHIC: r"\mathcal",
    Alphabet.FRAKTUR: r"\mathfrak",
}
# What TeX builds from several glyphs.
_BUILT = {
    r"(\. ?){3}": r"\\ldots ",
    r"(\\cdot ?){3}": r"\\cdots ",
    r"7\\to": r"\\mapsto",
    r"-\\to": r"\\longrightarrow",
    r"= ?\\Rightarrow": r"\\Longrightarrow",
    r"/ ?\\in\b|\\in ?/": r"\\notin ",
    r"\^\{\\prime ?\}(?!\^)": "'",
}


def latex_of(glyphs: list[Glyph], baseline: Baseline) -> str:
    latex = _row(glyphs, baseline)
    for parts, whole in _BUILT.items():
        latex = re.sub(parts, whole, latex)
    return tidy_latex(latex)


def is_styled(text: str) -> bool:
    """Whether Unicode itself says that this is a mathematical letter."""
    return bool(_STYLED.match(text)) and unicodedata.category(text[0]) in ("Lu", "Ll", "Nd")


def is_upright(glyph: Glyph) -> bool:
    is_plain = glyph.alphabet in (Alphabet.TEXT, Alphabet.MATH) and Style.ITALIC not in glyph.styles
    return is_plain and glyph.text.isascii() and glyph.text.isalpha()


def _row(glyphs: list[Glyph], baseline: Baseline) -> str:
    latex = ""
    at = 0
    while at < len(glyphs):
        piece, taken = _next_piece(glyphs[at:], baseline)
        if piece.startswith(r"\overline") and latex.rstrip().endswith(r"\surd"):
            latex = latex.rstrip().removesuffix(r"\surd")
            piece = piece.replace("overline", "sqrt", 1)
        if re.search(r"\\[a-zA-Z]+$", latex) and piece[:1].isalnum():
            latex += " "  # ends the command's name
        latex += piece
        at += taken
    return latex


def _next_piece(rest: list[Glyph], baseline: Baseline) -> tuple[str, int]:
    """The LaTeX of what `rest` begins with, and how many glyphs that is."""
    first = rest[0]
    if first.is_space:
        return " ", 1
    if first.bar:
        barred = list(takewhile(lambda glyph: glyph.is_space or glyph.bar == first.bar, rest))
        if not baseline.script(first) or is_fraction(barred):
            return _barred(barred, first.bar.centre[1], baseline), len(barred)
    if baseline.script(first):
        scripts = list(takewhile(lambda glyph: glyph.is_space or baseline.is_small(glyph), rest))
        space = " " if scripts[-1].is_space else ""
        return _scripts(scripts, baseline) + space, len(scripts)
    upright = takewhile(lambda glyph: is_upright(glyph) and not baseline.script(glyph), rest)
    name = "".join(glyph.text for glyph in upright)
    if name in FUNCTIONS:
        return "\\" + name, len(name)
    if len(name) > 1:
        font = r"\mathbf" if Style.BOLD in first.styles else r"\mathrm"
        return f"{font}{{{name}}}", len(name)
    return _symbol(first), 1


def is_fraction(barred: list[Glyph]) -> bool:
    """Whether there are glyphs both above and below their bar."""
    return len({glyph.baseline < glyph.bar.y0 for glyph in barred if glyph.bar}) == 2


def _barred(glyphs: list[Glyph], y: float, baseline: Baseline) -> str:
    bare = [glyph.without_bar() for glyph in glyphs if not glyph.is_space]
    above = [glyph for glyph in bare if glyph.baseline < y]
    below = [glyph for glyph in bare if glyph.baseline >= y]
    if above and below:
        return rf"\frac{{{_inner(above)}}}{{{_inner(below)}}}"
    return rf"\overline{{{_row(below, baseline)}}}" if below else _row(above, baseline)


def _scripts(glyphs: list[Glyph], baseline: Baseline) -> str:
    """A script's own scripts, which are smaller still, go with the glyph before them."""
    glyphs = [glyph for glyph in glyphs if not glyph.is_space]
    largest = max(glyph.size for glyph in glyphs)
    sides: dict[Style | None, list[Glyph]] = {Style.SUBSCRIPT: [], Style.SUPERSCRIPT: []}
    side = baseline.script(glyphs[0])
    for glyph in glyphs:
        if glyph.size > SCRIPT_SIZE * largest:
            side = baseline.script(glyph) or side
        sides[side].append(glyph)
    return "".join(f"{mark}{{{_inner(own)}}}" for mark, own in zip("_^", sides.values(), strict=True) if own)


def _inner(glyphs: list[Glyph]) -> str:
    largest = max(glyphs, key=lambda glyph: round(glyph.size, 1))
    return _row(glyphs, Baseline(largest.size, largest.baseline))


def _symbol(glyph: Glyph) -> str:
    text = ALIASES.get(glyph.text, glyph.text)
    if known := COMMANDS.get(text) or ESCAPES.get(text):
        return known
    base, *marks = list(unicodedata.normalize("NFD", text))
    latex = _alphabetic(base, glyph) if base.isalnum() or is_styled(base) else COMMANDS.get(base, base)
    for mark in marks:
        latex = f"{ACCENTS[mark]}{{{latex}}}" if mark in ACCENTS else latex + mark
    return latex


def _alphabetic(base: str, glyph: Glyph) -> str:
    font = r"\mathbf" if Style.BOLD in glyph.styles else None
    if is_styled(base):
        name = unicodedata.name(base, "")
        font = next((command for word, command in _BY_NAME.items() if word in name), font)
        if decomposition := unicodedata.decomposition(base):
            base = chr(int(decomposition.split()[-1], 16))
    elif base.isascii() and base.isalpha():
        font = _BY_ALPHABET.get(glyph.alphabet, font)
    if base in COMMANDS:
        return rf"\boldsymbol{{{COMMANDS[base]}}}" if font == r"\mathbf" else COMMANDS[base]
    return f"{font}{{{base}}}" if font else base
