"""How far the letters that a text layer gives can be believed."""

from collections.abc import Collection

from ...layout.text.glyphs import Alphabet, Glyph
from ...layout.text.words import Word
from ..text.symbols import is_meaningless

SUSPECT_WEIGHT = 0.5  # of a letter from a suspect font, against one that has no meaning


def layer_confidence(words: list[Word], suspect_fonts: Collection[str] = ()) -> float:
    """The share of letters that can be believed."""
    doubt = sum(
        1 if is_meaningless(letter.text[0]) else SUSPECT_WEIGHT * (letter.font in suspect_fonts)
        for word in words
        for letter in word.glyphs
        if letter.alphabet is Alphabet.TEXT and not _is_ornament(letter, word)
    )
    return min(0.999, round(1 - doubt / sum(len(word.glyphs) for word in words), 3)) if doubt else 1


def _is_ornament(letter: Glyph, word: Word) -> bool:
    """A sign without a meaning that is alone in its font at a word's end: a bullet or an icon."""
    is_outer = letter is word.glyphs[0] or letter is word.glyphs[-1]
    return (
        is_outer
        and is_meaningless(letter.text[0])
        and sum(other.font == letter.font for other in word.glyphs) == 1
    )
