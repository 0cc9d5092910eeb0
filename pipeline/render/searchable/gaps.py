"""Which of the words that were read a page's own text layer lacks."""

import unicodedata
from itertools import pairwise
from typing import NamedTuple

from ....layout.box_index import BoxIndex
from ....layout.geometry import Box
from ....layout.text.glyphs import UNKNOWN
from ...document.lines import TextLine
from ...document.overlay import Passage

MIN_MATCHED_SHARE = 0.5  # of a word's pairs of letters, for a text to hold it, perhaps misread
MAX_GARBLED_SHARE = 0.5  # of a layer's characters


class LayerWord(NamedTuple):
    box: Box
    text: str


class Gaps(NamedTuple):
    lines: list[TextLine]  # with only the words to add
    is_layer_garbled: bool  # the lines are then all that was read, and take its place


def find_gaps(passages: list[Passage], layer: list[LayerWord]) -> Gaps:
    index = BoxIndex(layer, lambda word: word.box)
    missing = []
    covered: set[LayerWord] = set()
    confirmed: set[LayerWord] = set()
    for passage in (passage for passage in passages if passage.is_from_pixels):
        under = index.meeting(passage.box)
        read = _Letters("".join(line.text for line in passage.lines))
        covered.update(word for word in under if passage.box.contains_centre(word.box))
        confirmed.update(word for word in under if read.hold(word.text))
        present = _Letters("".join(word.text for word in under))
        for line in passage.lines:
            words = [word for word in line.words if not present.hold(word.text)]
            if not under or not all(_is_signs(word.text) for word in words):
                missing.append(line.model_copy(update={"words": words}))
    garbled = sum(len(word.text) for word in covered - confirmed if not _is_signs(word.text))
    if garbled > MAX_GARBLED_SHARE * sum(len(word.text) for word in layer):
        return Gaps([line for passage in passages for line in passage.lines], True)
    return Gaps(missing, False)


class _Letters:
    """A text as its letters and their pairs, in no order, since layers differ in order and in spaces."""

    def __init__(self, text: str) -> None:
        letters = _normalised(text)
        self._pieces = _pieces(letters) | set(map(frozenset, letters))

    def hold(self, word: str) -> bool:
        pieces = _pieces(_normalised(word))
        return bool(pieces) and len(pieces & self._pieces) >= MIN_MATCHED_SHARE * len(pieces)


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _pieces(letters: str) -> set[frozenset[str]]:
    return set(map(frozenset, pairwise(letters) if len(letters) > 1 else letters))


def _is_signs(word: str) -> bool:
    """Readers differ on leaders, dashes and tick boxes, and nobody searches for them."""
    return all(unicodedata.category(letter)[0] in "PS" and letter != UNKNOWN for letter in word)
