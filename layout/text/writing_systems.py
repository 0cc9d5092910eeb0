"""What layout must know of writing systems: which have no spaces, and which run from right to left."""

import re
import unicodedata

# Scripts written without spaces between words: Chinese and Japanese, with their punctuation.
UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0002ffff]")
# Thai, Lao, Tibetan, Burmese and Khmer put spaces between phrases, and break a line at any word.
PHRASE_SPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff]")
_FROM_HEBREW_ON = re.compile("[^\x00-\u058f]")
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "d", "AN": "d", "CS": ".", "ES": "-", "ET": "%"}


def breaks_without_space(last: str, first: str) -> bool:
    """Whether a line break between these two characters stands for no space."""
    if UNSPACED.match(last) or UNSPACED.match(first):
        return True
    return bool(PHRASE_SPACED.match(last) and PHRASE_SPACED.match(first))


def runs_right_to_left(text: str) -> bool:
    classes = "".join(map(direction_class, text)) if has_right_to_left(text) else ""
    return classes.count("R") > classes.count("L")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and "R" in map(direction_class, _FROM_HEBREW_ON.findall(text))


def direction_class(character: str) -> str:
    """`R` or `L` for a letter, `d` for a digit, `.`, `-` or `%` for what may belong to a number, else ` `."""
    return _CLASSES.get(unicodedata.bidirectional(character), " ")
