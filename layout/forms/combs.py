"""Comb fields, in which each letter of a value has a box of its own."""

from dataclasses import replace
from itertools import pairwise

from ..geometry import Box
from ..tables.rulings import SNAP, Ruling, find_rulings
from ..text.glyphs import Glyph
from ..text.page_text import PageText
from ..text.words import Word
from .rows import baseline_of
from .shapes import lies_in

MIN_LETTERS = 4  # in the page's longest comb
# In type sizes.
MIN_PITCH = 1.05
MAX_PITCH = 2.6
MAX_TOOTH_HEIGHT = 3.0  # a taller ruling parts a table's columns


def with_combs_read(text: PageText) -> PageText:
    """A comb's letters become one word, and its teeth are no longer among the drawings."""
    if not text.drawings:
        return text
    spread = [word for word in text.words if word.is_horizontal and _is_spread(word)]
    spread.sort(key=lambda word: (round(baseline_of(word)), word.box.x0))
    if not _has_long_one(_chains(spread, None)):
        return text
    uprights = find_rulings(text.drawings).vertical
    parted = [word for word in spread if all(_are_parted(*pair, uprights) for pair in pairwise(word.glyphs))]
    combs = [chain for chain in _chains(parted, uprights) if len(_glyphs(chain)) > 1]
    if not _has_long_one(combs):
        return text
    whole = {comb[0]: replace(comb[0], glyphs=_glyphs(comb)) for comb in combs}
    joined = {word for comb in combs for word in comb[1:]}
    areas = [_area(word, uprights) for word in whole.values()]
    return replace(
        text,
        words=[whole.get(word, word) for word in text.words if word not in joined],
        drawings=[each for each in text.drawings if not any(lies_in(each.box, area) for area in areas)],
        entries=text.entries + [word.box for word in whole.values()],
    )


def _is_spread(word: Word) -> bool:
    """A single letter, or letters so far apart that they passed for a letter-spaced word."""
    return all(right.box.x0 - left.box.x0 >= MIN_PITCH * left.size for left, right in pairwise(word.glyphs))


def _glyphs(chain: list[Word]) -> list[Glyph]:
    return [glyph for word in chain for glyph in word.glyphs]


def _has_long_one(chains: list[list[Word]]) -> bool:
    return any(len(_glyphs(chain)) >= MIN_LETTERS for chain in chains)


def _chains(words: list[Word], uprights: list[Ruling] | None) -> list[list[Word]]:
    """Words that follow one another closely. With `uprights`, a tooth must stand between each two."""
    chains = [words[:1]]
    for before, word in pairwise(words):
        last = before.glyphs[-1]
        first = word.glyphs[0]
        is_next = (
            abs(first.baseline - last.baseline) <= 1
            and 0 < first.box.x0 - last.box.x0 <= MAX_PITCH * word.size
        )
        if not is_next or (uprights is not None and not _are_parted(last, first, uprights)):
            chains.append([])
        chains[-1].append(word)
    return chains


def _teeth(letter: Glyph, uprights: list[Ruling]) -> list[Ruling]:
    level = (each for each in uprights if each.start < letter.box.y1 + SNAP and each.end > letter.box.y0)
    return [each for each in level if each.end - each.start <= MAX_TOOTH_HEIGHT * letter.size]


def _are_parted(left: Glyph, right: Glyph, uprights: list[Ruling]) -> bool:
    """By one tooth. Boxes that stand apart put two sides there, but close together."""
    xs = [tooth.at for tooth in _teeth(right, uprights) if left.box.x0 + 1 < tooth.at < right.box.x0 + 1]
    return bool(xs) and max(xs) - min(xs) <= right.size / 2


def _area(value: Word, uprights: list[Ruling]) -> Box:
    """Of the whole comb, with its empty boxes."""
    reach = MAX_PITCH * value.size
    area = value.box
    teeth = _teeth(value.glyphs[0], uprights)
    for tooth in teeth + teeth[::-1]:
        if area.x0 - reach <= tooth.at <= area.x1 + reach:
            area = Box.around([area, Box(tooth.at, tooth.start, tooth.at, tooth.end)])
    return area.grown(SNAP)
