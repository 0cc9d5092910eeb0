"""Finding the fonts whose ToUnicode map gives letters, but not the ones that the page shows."""

from collections import defaultdict
from statistics import StatisticsError, correlation

from ...layout.text.glyphs import Alphabet, Glyph
from ...layout.text.words import Word
from ...layout.text.writing_systems import UNSPACED

MIN_LETTERS = 40  # in one font on a page; fewer tell nothing
MIN_HAN = 20
MIN_DISTINCT_LETTERS = 10
MIN_WIDTH_SPREAD = 0.15  # in type sizes, between the widest letter and the narrowest, unless it is monospaced
MIN_WIDTH_CORRELATION = 0.6
MIN_VOWEL_SHARE = 0.22
MAX_RARE_HAN_SHARE = 0.3
MAX_SIGN_SHARE = 0.3

# In nearly every proportional Latin face, from the narrowest letters to the widest.
_WIDTH_RANKS = {
    letter: rank
    for rank, letters in enumerate(
        ["ijlI", "ftr", "csz", "abdeghknopquvxy", "BEFLPSTZ", "ACDGHKNOQRUVXYw", "mMW"]
    )
    for letter in letters
}
_ODD_SIGNS = frozenset('!"#$%&*;<=>?@[\\]^`{|}~')


def suspect_fonts(words: list[Word]) -> set[str]:
    """Where one is found, fonts with too few letters to judge are suspect with it."""
    by_font: defaultdict[str, list[Glyph]] = defaultdict(list)
    for letter in (letter for word in words if word.is_horizontal for letter in word.glyphs):
        if letter.alphabet is Alphabet.TEXT:
            by_font[letter.font].append(letter)
    suspects = {font for font, letters in by_font.items() if _is_suspect(letters)}
    return suspects and suspects | {font for font, letters in by_font.items() if len(letters) < MIN_LETTERS}


def _is_suspect(letters: list[Glyph]) -> bool:
    han = [letter.text for letter in letters if UNSPACED.match(letter.text) and letter.text.isalpha()]
    if len(han) >= MIN_HAN:
        return sum(not _is_common(character) for character in han) > MAX_RARE_HAN_SHARE * len(han)
    latin = [letter for letter in letters if letter.text in _WIDTH_RANKS]
    if len(latin) < MIN_LETTERS or len({letter.text for letter in latin}) < MIN_DISTINCT_LETTERS:
        return False
    widths = [letter.box.width / (letter.size or 1) for letter in latin]
    if max(widths) - min(widths) >= MIN_WIDTH_SPREAD:
        has_odd_signs = sum(letter.text in _ODD_SIGNS for letter in letters) > MAX_SIGN_SHARE * len(letters)
        return has_odd_signs or _correlation(latin, widths) < MIN_WIDTH_CORRELATION
    small = [letter.text for letter in latin if letter.text.islower()]
    return len(small) >= 2 * MIN_LETTERS and sum(c in "aeiouy" for c in small) < MIN_VOWEL_SHARE * len(small)


def _correlation(letters: list[Glyph], widths: list[float]) -> float:
    """A map that is shifted calls a wide glyph `i` and a narrow one `m`, whatever the language."""
    try:
        return correlation([_WIDTH_RANKS[letter.text] for letter in letters], widths)
    except StatisticsError:  # all of one rank
        return 1


def _is_common(character: str) -> bool:
    """Each of these national sets begins with its few thousand characters in daily use."""
    limits = {"gb2312": b"\xd8", "big5": b"\xc7", "shift_jis": b"\x99"}
    return any(b"" < character.encode(codec, "ignore") < limit for codec, limit in limits.items())
