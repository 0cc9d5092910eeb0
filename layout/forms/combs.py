"""Comb fields, in which each letter of a value has a box of its own."""

from dataclasses import replace
from itertools import pairwise

from ..geometry import Box
from ..tables.rulings import SNAP, Ruling, find_rulings
from ..text.page_text import PageText
from ..text.words import Word
from .rows import baseline_of
from .shapes import lies_in

MIN_LETTERS = 4  # in the page's longest comb
# In type sizes.
MAX_PITCH = 2.6
MAX_TOOTH_HEIGHT = 3.0  # a taller ruling parts a table's columns


def with_combs_read(text: PageText) -> PageText:
    """A comb's letters become one word, and its teeth are no longer among the drawings."""
    letters = [word for word in text.words if len(word.text) == 1 and word.is_horizontal]
    letters.sort(key=lambda word: (round(baseline_of(word)), word.box.x0))
    if not text.drawings or not any(len(row) >= MIN_LETTERS for row in _chains(letters, None)):
        return text
    uprights = find_rulings(text.drawings).vertical
    combs = [chain for chain in _chains(letters, uprights) if len(chain) > 1]
    if not any(len(comb) >= MIN_LETTERS for comb in combs):
        return text
    whole = {comb[0]: replace(comb[0], glyphs=[word.glyphs[0] for word in comb]) for comb in combs}
    joined = {word for comb in combs for word in comb[1:]}
    areas = [_area(word, uprights) for word in whole.values()]
    return replace(
        text,
        words=[whole.get(word, word) for word in text.words if word not in joined],
        drawings=[each for each in text.drawings if not any(lies_in(each.box, area) for area in areas)],
        entries=text.entries + [word.box for word in whole.values()],
    )


def _chains(letters: list[Word], uprights: list[Ruling] | None) -> list[list[Word]]:
    """Letters that follow one another closely. With `uprights`, a tooth must stand between each two."""
    chains = [letters[:1]]
    for before, word in pairwise(letters):
        step = word.box.centre[0] - before.box.centre[0]
        is_next = abs(baseline_of(word) - baseline_of(before)) <= 1 and 0 < step <= MAX_PITCH * word.size
        if not is_next or (uprights is not None and not _is_one_tooth_apart(before, word, uprights)):
            chains.append([])
        chains[-1].append(word)
    return chains


def _teeth(word: Word, uprights: list[Ruling]) -> list[Ruling]:
    level = (each for each in uprights if each.start < word.box.y1 + SNAP and each.end > word.box.y0)
    return [each for each in level if each.end - each.start <= MAX_TOOTH_HEIGHT * word.size]


def _is_one_tooth_apart(before: Word, word: Word, uprights: list[Ruling]) -> bool:
    """Boxes that stand apart put two sides between two letters."""
    xs = [each.at for each in _teeth(word, uprights) if before.box.centre[0] < each.at < word.box.centre[0]]
    return bool(xs) and max(xs) - min(xs) <= word.size / 2


def _area(value: Word, uprights: list[Ruling]) -> Box:
    """Of the whole comb, with its empty boxes."""
    reach = MAX_PITCH * value.size
    area = value.box
    teeth = _teeth(value, uprights)
    for tooth in teeth + teeth[::-1]:
        if area.x0 - reach <= tooth.at <= area.x1 + reach:
            area = Box.around([area, Box(tooth.at, tooth.start, tooth.at, tooth.end)])
    return area.grown(SNAP)
