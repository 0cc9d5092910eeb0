"""How far the glyphs of a text layer can be believed."""

from collections.abc import Collection

from ...layout.text.glyphs import Alphabet, Glyph
from ...layout.text.words import Word
from ..text.symbols import is_meaningless

SUSPECT_WEIGHT = 0.5  # of a glyph from a suspect font, against one that has no meaning
MAX_DOUBTFUL_CONFIDENCE = 0.999  # so that rounding never hides a doubt


def layer_confidence(words: list[Word], suspect_fonts: Collection[str] = ()) -> float:
    """The share of glyphs that can be believed."""
    doubt = sum(_doubt(glyph, word, suspect_fonts) for word in words for glyph in word.glyphs)
    if not doubt:
        return 1
    count = sum(len(word.glyphs) for word in words)
    return min(MAX_DOUBTFUL_CONFIDENCE, round(1 - doubt / count, 3))


def _doubt(glyph: Glyph, word: Word, suspect_fonts: Collection[str]) -> float:
    if glyph.alphabet is not Alphabet.TEXT or _is_ornament(glyph, word):
        return 0
    if is_meaningless(glyph.text[0]):
        return 1
    return SUSPECT_WEIGHT if glyph.font in suspect_fonts else 0


def _is_ornament(glyph: Glyph, word: Word) -> bool:
    """A sign without a meaning that is alone in its font at a word's end: a bullet or an icon."""
    is_outer = glyph is word.glyphs[0] or glyph is word.glyphs[-1]
    return (
        is_outer
        and is_meaningless(glyph.text[0])
        and sum(other.font == glyph.font for other in word.glyphs) == 1
    )
