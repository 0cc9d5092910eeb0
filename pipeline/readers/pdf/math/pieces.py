"""Joining the pieces that a typesetter stacks, or sets in a row, to make a sign of any size."""

from collections.abc import Callable

from .....layout.geometry import Box
from .....layout.text.glyphs import UNKNOWN, Alphabet
from .painted import MathGlyph, Run
from .shapes import sign_by_shape

MAX_SEAM = 0.08  # in type sizes, between two pieces

# A sign, by the pieces that it must have. The first that fits is taken.
_WHOLES = {
    "⎛⎝": "(",
    "⎞⎠": ")",
    "⎡⎣": "[",
    "⎤⎦": "]",
    "⎨": "{",
    "⎬": "}",
    "⎧⎩": "(",
    "⎫⎭": ")",
    "⎣": "⌊",
    "⎦": "⌋",
    "⎡": "⌈",
    "⎤": "⌉",
    "⎷": "√",
    "⌠⌡": "∫",
    "↑↓": "↕",
    "⇑⇓": "⇕",
    **{sign: sign for sign in "√↑↓⇑⇓⟦⟧‖|"},
}
_EXTENDERS = frozenset("⎢⎥⎜⎟⎪⏐⎮")
_STACKED = frozenset("".join(_WHOLES)) | _EXTENDERS | {UNKNOWN}
_BRACE_PAIRS = ("⎧⎨", "⎨⎩", "⎫⎬", "⎬⎭")  # what lies between them may be drawn
_LYING = frozenset("⏞⏟\u20d6\u20d7\u20e1⎯")
_TIPS = frozenset("╭╮╰╯")
_BRACES_BY_TIPS = {"╭╯╰╮": "⏞", "╰╮╭╯": "⏟"}


def joined(runs: list[Run]) -> list[MathGlyph]:
    """The first piece of each sign becomes the whole, and the others lose their text."""
    glyphs = [glyph for run in runs for glyph in _as_stated(run)]
    tips = [glyph for glyph in glyphs if glyph.text in _TIPS]
    for at in range(0, len(tips), 4):
        four = tips[at : at + 4]
        between = glyphs[glyphs.index(four[0]) : glyphs.index(four[-1]) + 1]
        _join(between, _BRACES_BY_TIPS.get("".join(tip.text for tip in four), UNKNOWN))
    for stack in _chains(glyphs, _are_stacked):
        if stack[0].text in _STACKED and (stack[0].is_grown or len(stack) > 1):
            _join(stack, _stacked_sign(stack))
    for row in _chains(glyphs, _are_in_a_row):
        if len(row) > 1:
            _join(row, next((piece.text for piece in row if piece.text not in ("⎯", UNKNOWN)), UNKNOWN))
    return glyphs


def _as_stated(run: Run) -> list[MathGlyph]:
    """Typst and browsers give the pieces of a sign its character as their ActualText."""
    if run.actual_text is None or len(run.actual_text) != 1:
        return run.glyphs
    first = run.glyphs[0]
    if len(run.glyphs) > 1:
        _join(run.glyphs, run.actual_text)
    elif first.stated != run.actual_text:
        first.text = run.actual_text
    first.stated = run.actual_text
    return [first]


def _chains(glyphs: list[MathGlyph], adjoin: Callable[[MathGlyph, MathGlyph], bool]) -> list[list[MathGlyph]]:
    chains: list[list[MathGlyph]] = []
    for glyph in (glyph for glyph in glyphs if glyph.text):
        if chains and adjoin(chains[-1][-1], glyph):
            chains[-1].append(glyph)
        else:
            chains.append([glyph])
    return chains


def _are_stacked(first: MathGlyph, second: MathGlyph) -> bool:
    if first.text not in _STACKED or second.text not in _STACKED or first.ink == second.ink:
        return False
    seam = MAX_SEAM * first.size
    upper, lower = sorted((first, second), key=lambda piece: piece.ink.y0)
    are_bound = upper.text + lower.text in _BRACE_PAIRS or first.ink.grown(seam).touches(second.ink)
    return are_bound and abs(first.x - second.x) < seam


def _are_in_a_row(first: MathGlyph, second: MathGlyph) -> bool:
    texts = {first.text, second.text}
    if not texts <= _LYING or len(texts - {"⎯"}) > 1 or not (first.is_grown or second.is_grown):
        return False
    return first.ink.grown(MAX_SEAM * first.size).touches(second.ink)


def _stacked_sign(stack: list[MathGlyph]) -> str:
    texts = {piece.text for piece in stack}
    if texts <= _EXTENDERS:
        return "|"
    if UNKNOWN in texts:
        return sign_by_shape(stack)
    return next((whole for needed, whole in _WHOLES.items() if texts >= set(needed)), UNKNOWN)


def _join(pieces: list[MathGlyph], whole: str) -> None:
    first, *others = pieces
    first.ink = Box.around(piece.ink for piece in pieces)
    first.text = whole
    first.alphabet = Alphabet.EXTENSION
    for piece in others:
        piece.text = ""
