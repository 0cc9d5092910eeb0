"""A glyph as a mathematical font paints it, and the joining of the pieces that make up a large sign."""

import unicodedata
from dataclasses import dataclass

from ....layout.geometry import Box
from ....layout.text.glyphs import UNKNOWN, Alphabet, Glyph

# In type sizes.
AXIS_HEIGHT = 0.25  # tall signs are centred so far above their line's baseline
MAX_SEAM = 0.08  # between two pieces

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
    **{sign: sign for sign in "↑↓⇑⇓⟦⟧‖|"},
    **dict.fromkeys("⎢⎥⎜⎟⎪⏐", "|"),
}
PIECES = frozenset("".join(_WHOLES)) | {"⎮"}
_LYING_BRACES = {"╭╯╰╮": "⏞", "╰╮╭╯": "⏟"}


@dataclass(slots=True)
class MathGlyph:
    stated: str  # by the font's ToUnicode map
    text: str  # empty, if another glyph stands for it too
    origin: tuple[float, float]
    size: float
    alphabet: Alphabet
    ink: Box | None  # only if the type size does not tell it

    def correct(self, glyph: Glyph) -> None:
        glyph.text = self.text
        glyph.alphabet = self.alphabet
        if self.ink is None:
            return
        if self.text and (unicodedata.combining(self.text[0]) or self.text in _LYING_BRACES.values()):
            glyph.box = self.ink
        else:
            glyph.box = glyph.box._replace(y0=self.ink.y0, y1=self.ink.y1)
            glyph.baseline = self.ink.centre[1] + AXIS_HEIGHT * glyph.size


def join_pieces(glyphs: list[MathGlyph]) -> None:
    """The first piece of each sign becomes the whole, and the others lose their text."""
    for stack in _stacks(glyphs):
        texts = {piece.text for piece in stack}
        _join(stack, next((whole for needed, whole in _WHOLES.items() if texts >= set(needed)), UNKNOWN))
    tips = [glyph for glyph in glyphs if glyph.text in ("╭", "╮", "╰", "╯")]
    for at in range(0, len(tips), 4):
        brace = tips[at : at + 4]
        _join(brace, _LYING_BRACES.get("".join(tip.text for tip in brace), UNKNOWN))


def _stacks(glyphs: list[MathGlyph]) -> list[list[MathGlyph]]:
    stacks: list[list[MathGlyph]] = []
    for glyph in glyphs:
        if glyph.ink is None or glyph.text not in PIECES:
            continue
        if stacks and _are_stacked(stacks[-1][-1], glyph):
            stacks[-1].append(glyph)
        else:
            stacks.append([glyph])
    return stacks


def _are_stacked(first: MathGlyph, second: MathGlyph) -> bool:
    seam = MAX_SEAM * first.size
    if not (first.ink and second.ink) or abs(first.origin[0] - second.origin[0]) > seam:
        return False
    return first.ink.grown(seam).touches(second.ink)


def _join(pieces: list[MathGlyph], whole: str) -> None:
    first, *others = pieces
    first.ink = Box.around(piece.ink for piece in pieces if piece.ink)
    first.text = whole
    for piece in others:
        piece.text = ""
