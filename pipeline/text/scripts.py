"""Which scripts a text is written in, by Unicode's names for them: LATIN, CJK, HANGUL, CYRILLIC and so on."""

import unicodedata
from collections.abc import Set

MAX_FOREIGN_SHARE = 0.1  # of the letters


def is_written_in(text: str, scripts: Set[str]) -> bool:
    letters = [character for character in unicodedata.normalize("NFKC", text) if character.isalpha()]
    foreign = sum(script_of(letter) not in scripts for letter in letters)
    return foreign <= MAX_FOREIGN_SHARE * len(letters)


def script_of(letter: str) -> str:
    return unicodedata.name(letter, "").replace("-", " ").partition(" ")[0]
