"""Taking another detector's regions where the first one's are damaged and its own are not."""

from ..text.words import Word
from .damage import Damage, find_damage
from .filling import Filled

MAX_GROWTH = 3.0  # times the damaged block's words, that may be read anew with it


def sounder(
    first: list[Filled], damage: list[Damage], second: list[Filled], words: list[Word]
) -> list[Filled]:
    """Both readings hold the same words."""
    unsound = {id(each.block) for each in find_damage(second, words)}
    for _, block in damage:
        if not any(block is each for each in first):
            continue
        old, new = _same_words(block, first, second)
        is_local = sum(len(each.words) for each in old) <= MAX_GROWTH * len(block.words)
        is_sound = all(id(each) not in unsound for each in new)
        if new and is_local and is_sound and _keeps_structure(old, new):
            first = [each for each in first if not any(each is other for other in old)] + new
    return first


def _same_words(
    block: Filled, first: list[Filled], second: list[Filled]
) -> tuple[list[Filled], list[Filled]]:
    """The fewest blocks of each reading that hold this one's words, and the same words as each other."""
    words = set(block.words)
    while True:
        new = [each for each in second if not words.isdisjoint(each.words)]
        wider = words.union(*(each.words for each in new))
        old = [each for each in first if not wider.isdisjoint(each.words)]
        wider.update(*(each.words for each in old))
        if wider == words:
            return old, new
        words = wider


def _keeps_structure(old: list[Filled], new: list[Filled]) -> bool:
    """Loose paragraphs show no damage, but are no better than a doubtful table."""
    return _words_in_cells(new) >= _words_in_cells(old) / 2


def _words_in_cells(filled: list[Filled]) -> int:
    return sum(len(each.words) for each in filled if each.region.grid)
