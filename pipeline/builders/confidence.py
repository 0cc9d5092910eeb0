"""How far the glyphs of a text layer, or of line OCR, can be believed."""

from collections.abc import Collection, Iterator
from itertools import groupby

from ...layout.text.glyphs import Alphabet, Glyph
from ...layout.text.words import Word
from ...layout.text.writing_systems import UNSPACED
from ..document.doubts import MAX_DOUBTS, Doubt, prefix_at
from ..text.symbols import has_meaningless, is_meaningless

SUSPECT_WEIGHT = 0.5  # of a glyph from a suspect font, against one that has no meaning
MAX_DOUBTFUL_CONFIDENCE = 0.999  # so that rounding never hides a doubt
# The recogniser is surer than it should be, so its doubt counts this many times.
OCR_DOUBT_WEIGHT = 2.0
MIN_SURE_DIGIT = 0.7  # one digit under this puts a whole block in doubt, as a smudge does
UNSURE_DIGIT_CONFIDENCE = 0.95
MIN_SURE_CHARACTER = 0.9  # a word with a letter or digit under this is marked for review


def layer_confidence(words: list[Word], suspect_fonts: Collection[str] = ()) -> float:
    """The share of glyphs that can be believed."""
    doubted = words if suspect_fonts else [word for word in words if has_meaningless(word.text)]
    doubt = sum(_doubt(glyph, word, suspect_fonts) for word in doubted for glyph in word.glyphs)
    if not doubt:
        return 1
    count = sum(len(word.glyphs) for word in words)
    return min(MAX_DOUBTFUL_CONFIDENCE, round(1 - doubt / count, 3))


def ocr_confidence(words: list[Word]) -> float:
    """About the share of the letters and digits that are right. It is 1 for a file's own text."""
    glyphs = [glyph for word in words for glyph in word.glyphs if glyph.text.isalnum()]
    scores = [(glyph.text, glyph.confidence) for glyph in glyphs if glyph.confidence is not None]
    if not scores:
        return 1
    confidence = max(0, 1 - OCR_DOUBT_WEIGHT * sum(1 - score for _, score in scores) / len(glyphs))
    has_smudge = any(glyph.confidence == 0 for word in words for glyph in word.glyphs)
    if has_smudge or any(text.isdigit() and score < MIN_SURE_DIGIT for text, score in scores):
        confidence = min(confidence, UNSURE_DIGIT_CONFIDENCE)
    return round(confidence, 3)


def ocr_doubts(words: list[Word]) -> list[Doubt]:
    """The least sure words, in their order."""
    doubts = []
    before = ""
    for glyphs in (piece for word in words for piece in _marked_together(word)):
        text = "".join(glyph.text for glyph in glyphs)
        scores = [glyph.confidence for glyph in glyphs if glyph.text.isalnum()]
        confidence = round(min((score for score in scores if score is not None), default=1), 3)
        if confidence < MIN_SURE_CHARACTER:
            doubts.append(Doubt(text=text, prefix=before, confidence=confidence))
        before = prefix_at(before + text, len(before + text))
    worst = set(sorted(doubts, key=lambda doubt: doubt.confidence or 0)[:MAX_DOUBTS])
    return [doubt for doubt in doubts if doubt in worst]


def _marked_together(word: Word) -> Iterator[list[Glyph]]:
    """The word without the punctuation at its ends, or each of its Chinese or Japanese characters."""
    for is_unspaced, group in groupby(word.glyphs, key=lambda glyph: bool(UNSPACED.match(glyph.text))):
        glyphs = list(group)
        if is_unspaced:
            yield from ([glyph] for glyph in glyphs)
        elif inner := [at for at, glyph in enumerate(glyphs) if glyph.text.isalnum()]:
            yield glyphs[inner[0] : inner[-1] + 1]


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
