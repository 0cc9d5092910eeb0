"""Finding the fonts whose ToUnicode map gives characters, but not the ones that the page shows."""

import re
from collections import Counter, defaultdict
from itertools import groupby
from operator import attrgetter
from statistics import median, quantiles
from string import ascii_lowercase

import numpy as np

from ...layout.forms.signs import DRAWN
from ...layout.text.glyphs import Alphabet, Glyph
from ...layout.text.words import Word
from ...layout.text.writing_systems import UNSPACED
from ..text.syllables import INDIC, count_misplaced_marks

MIN_LETTERS = 40  # in one font on a page; fewer tell nothing
MIN_HAN = 20
MIN_DISTINCT_LETTERS = 10
MIN_WIDTH_SPREAD = 0.15  # in type sizes, between wide letters and narrow ones, unless it is monospaced
MIN_WIDTH_CORRELATION = 0.6
MIN_VOWEL_SHARE = 0.22
MAX_RARE_HAN_SHARE = 0.3
MAX_SIGN_SHARE = 0.3
MIN_SERIAL_CODES = 9  # from `!` up, none left out
MIN_SERIAL_SHARE = 0.8  # of the codes up to the highest, that are in use
MIN_FIRST_CODES_SHARE = 0.05  # of the text, from `!` to `&`
MIN_FULL_WIDTH = 0.95  # in type sizes
MAX_ACCENTED_SHARE = 0.7  # Vietnamese has about a third
MIN_MISPLACED_MARKS = 2
MAX_MISPLACED_SHARE = 0.005  # of the characters of an Indic script

# In nearly every proportional Latin face, from the narrowest letters to the widest.
_WIDTH_RANKS = {
    letter: rank
    for rank, letters in enumerate(
        ["ijlI", "ftr", "csz", "abdeghknopquvxy", "BEFLPSTZ", "ACDGHKNOQRUVXYw", "mMW"]
    )
    for letter in letters
}
_ODD_SIGNS = frozenset('!"#$%&*;<=>?@[\\]^`{|}~')
_ACCENTED = re.compile("[\u00a1-\u024f]")
_FIRST_CODE = ord("!")


def suspect_fonts(words: list[Word]) -> set[str]:
    """Where one is found, fonts with too few letters to judge are suspect with it."""
    # The widths of Latin letters tell only in horizontal text.
    by_font = _glyphs_by_font([word for word in words if word.is_horizontal or UNSPACED.match(word.text)])
    suspects = {font for font, letters in by_font.items() if _is_suspect(letters)}
    suspects |= nonsense_fonts(words) | _misspelling_fonts(words)
    return suspects and suspects | {font for font, letters in by_font.items() if len(letters) < MIN_LETTERS}


def nonsense_fonts(words: list[Word]) -> set[str]:
    """Those whose text is no language at all. It takes no second reading to tell that they are wrong."""
    by_font = _glyphs_by_font(words)
    # Whole words are judged, since a fallback font may hold only the accented letters of sound ones.
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        texts[word.glyphs[0].font].append(word.text)
    serial = {font for font, glyphs in by_font.items() if _is_serial(glyphs)}
    fonts = {font for font in serial if _is_surely_unmapped(by_font[font])}
    fonts |= {font for font in by_font if _is_all_accents("".join(texts[font]))}
    return fonts and fonts | serial


def _glyphs_by_font(words: list[Word]) -> dict[str, list[Glyph]]:
    by_font: defaultdict[str, list[Glyph]] = defaultdict(list)
    glyphs = [glyph for word in words for glyph in word.glyphs]
    if any(word.has_math_font for word in words):
        glyphs = [glyph for glyph in glyphs if glyph.alphabet is Alphabet.TEXT]
    for font, run in groupby(glyphs, key=attrgetter("font")):
        if font != DRAWN:
            by_font[font] += run
    return by_font


def _is_all_accents(text: str) -> bool:
    """As when another alphabet is filed under the codes of accented Latin letters."""
    accented = _ACCENTED.findall(text)
    is_enough = len(text) >= MIN_LETTERS and len(set(accented)) >= MIN_DISTINCT_LETTERS
    return is_enough and len(accented) > MAX_ACCENTED_SHARE * len(text)


def _is_surely_unmapped(glyphs: list[Glyph]) -> bool:
    """Of a font with serial codes. A listing may use them all too, but not at the width of Chinese."""
    codes = {glyph.text for glyph in glyphs}
    if len(codes) < MIN_SERIAL_CODES:
        return False
    if median(glyph.box.width - MIN_FULL_WIDTH * glyph.size for glyph in glyphs) >= 0:
        return True
    first_codes = sum(glyph.text <= "&" for glyph in glyphs)
    return max(codes) < "z" and first_codes >= MIN_FIRST_CODES_SHARE * len(glyphs)


def _is_serial(glyphs: list[Glyph]) -> bool:
    """Whether the font numbers its glyphs from `!` up as they come, as a subset without a map does."""
    # Past ASCII, an encoding scatters the codes.
    numbers = sorted(ord(text[0]) for text in {glyph.text for glyph in glyphs} if "!" <= text[0] <= "~")
    if not numbers:
        return False
    lowest = numbers[:MIN_SERIAL_CODES]
    is_dense = len(numbers) >= MIN_SERIAL_SHARE * (numbers[-1] - _FIRST_CODE + 1)
    return is_dense and lowest == list(range(_FIRST_CODE, _FIRST_CODE + len(lowest)))


def _misspelling_fonts(words: list[Word]) -> set[str]:
    """Those that put Indic vowel signs where none can stand, as word processors' maps often do."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        if not word.text.isascii() and INDIC.search(word.text):
            texts[word.glyphs[0].font].append(word.text)
    return {font for font, own in texts.items() if _is_misspelt(" ".join(own))}


def _is_misspelt(text: str) -> bool:
    return count_misplaced_marks(text) >= max(MIN_MISPLACED_MARKS, MAX_MISPLACED_SHARE * len(text))


def _is_suspect(letters: list[Glyph]) -> bool:
    counts = Counter([letter.text for letter in letters])
    han = Counter({text: count for text, count in counts.items() if UNSPACED.match(text) and text.isalpha()})
    if han.total() >= MIN_HAN:
        return sum(han[text] for text in han if not _is_common(text)) > MAX_RARE_HAN_SHARE * han.total()
    latin = [letter for letter in letters if letter.text in _WIDTH_RANKS]
    if len(latin) < MIN_LETTERS or len(counts.keys() & _WIDTH_RANKS) < MIN_DISTINCT_LETTERS:
        return False
    widths = [letter.box.width / (letter.size or 1) for letter in latin]
    # The extremes are left out, since a word that is letter-spaced has wider glyphs.
    narrow, *_, wide = quantiles(widths, n=10)
    if wide - narrow >= MIN_WIDTH_SPREAD:
        has_odd_signs = sum(counts[sign] for sign in _ODD_SIGNS) > MAX_SIGN_SHARE * len(letters)
        return has_odd_signs or _correlation(latin, widths) < MIN_WIDTH_CORRELATION
    small = sum(counts[letter] for letter in ascii_lowercase)
    return small >= 2 * MIN_LETTERS and sum(counts[vowel] for vowel in "aeiouy") < MIN_VOWEL_SHARE * small


def _correlation(letters: list[Glyph], widths: list[float]) -> float:
    """A map that is shifted calls a wide glyph `i` and a narrow one `m`, whatever the language."""
    ranks = [_WIDTH_RANKS[letter.text] for letter in letters]
    return float(np.corrcoef(ranks, widths)[0, 1]) if len(set(ranks)) > 1 else 1


def _is_common(character: str) -> bool:
    """Each of these national sets begins with its few thousand characters in daily use."""
    limits = {"gb2312": b"\xd8", "big5": b"\xc7", "shift_jis": b"\x99"}
    return any(b"" < character.encode(codec, "ignore") < limit for codec, limit in limits.items())
