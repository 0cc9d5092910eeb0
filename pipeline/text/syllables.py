"""The spelling of syllables in the scripts of South and South-East Asia, whose signs surround a consonant."""

import re
import unicodedata

INDIC = re.compile("[\u0900-\u0dff]")  # from Devanagari to Sinhala
# Vowel signs that are printed to the left of their consonant, and written after it.
PRE_BASE_VOWELS = frozenset(
    "\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6\u0bc7\u0bc8\u0d46\u0d47\u0d48\u0dd9\u0ddb"
    "\u1031\u17c1\u17c2\u17c3"
)
# An `r` that begins a syllable, and is printed over its end.
REPHS = frozenset(("\u0930\u094d", "\u09b0\u09cd", "\u0ab0\u0acd", "\u0b30\u0b4d"))

_JOINING_VIRAMAS = "\u094d\u09cd\u0acd\u0b4d\u1039\u17d2"  # the consonant after one is of the same syllable
_CONSONANTS = re.compile(f".[\u093c\u09bc\u0a3c\u0abc\u0b3c]?(?:[{_JOINING_VIRAMAS}].)*")
# Fonts draw the Thai and Lao vowel `am` as a ring and an `aa`, with any tone mark between the two.
_SPLIT_AM = re.compile(
    "[\u0e4d\u0ecd\u0e33\u0eb3]([\u0e48-\u0e4b\u0ec8-\u0ecb]?)([\u0e32\u0e33\u0eb2\u0eb3])"
)
_AM = {"\u0e32": "\u0e33", "\u0eb2": "\u0eb3"}
_AA_AND_AM = frozenset([*_AM, *_AM.values()])


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def continues_syllable(syllable: str, text: str) -> bool:
    """Whether `text`, which is printed next, belongs to the syllable."""
    if text in PRE_BASE_VOWELS:
        return False
    if syllable in PRE_BASE_VOWELS or is_mark(text[0]) or text[0] in _AA_AND_AM:
        return True
    return syllable[-1] in _JOINING_VIRAMAS and text[0].isalpha()


def as_written(syllable: str) -> str:
    """From the order in which a syllable's signs are printed to the order in which they are typed."""
    if syllable[0] in PRE_BASE_VOWELS and (consonants := _CONSONANTS.match(syllable, 1)):
        # Composing joins the two halves of a vowel that stands on both sides.
        syllable = consonants[0] + unicodedata.normalize("NFC", syllable[0] + syllable[consonants.end() :])
    return _SPLIT_AM.sub(lambda am: am[1] + _AM.get(am[2], am[2]), syllable)


def with_reph(syllable: str, reph: str) -> str:
    """The printed syllable with the reph before its first consonant."""
    start = 1 if syllable[0] in PRE_BASE_VOWELS else 0
    return syllable[:start] + reph + syllable[start:]


def count_misplaced_marks(text: str) -> int:
    """The vowel signs and viramas that follow no consonant."""
    count = 0
    before = " "
    for character in unicodedata.normalize("NFC", text):
        if _needs_consonant(character) and (before.isspace() or _needs_consonant(before)):
            count += 1
        before = character
    return count


def _needs_consonant(character: str) -> bool:
    name = unicodedata.name(character, "")
    return bool(INDIC.match(character)) and ("VOWEL SIGN" in name or "VIRAMA" in name)
