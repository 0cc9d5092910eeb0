"""Which words stand in which region."""

from collections import defaultdict
from typing import NamedTuple

from ..box_index import BoxIndex
from ..regions import Kind, Region
from ..text.words import Word, box_of

MARGIN = 2.0  # points around a region, for words that no other holds
PROSE_KINDS = (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM)


class Filled(NamedTuple):
    region: Region
    words: list[Word]

    @classmethod
    def around(cls, words: list[Word], kind: Kind = Kind.PARAGRAPH) -> "Filled":
        return cls(Region(kind, box_of(words)), words)


def fill(regions: list[Region], words: list[Word]) -> tuple[list[Filled], list[Word]]:
    """Each region with its words, and the words of none. A word goes to the smallest region that holds it."""
    filled = [Filled(region, []) for region in sorted(regions, key=lambda region: region.box.area)]
    index = BoxIndex(filled, lambda each: each.region.box.grown(MARGIN))
    loose: list[Word] = []
    for word in words:
        holder = _holder(word, index)
        is_in_table = holder and holder.region.kind is Kind.TABLE
        if word.label and not is_in_table:  # a form field's value goes with its label
            holder = _holder(word.label, index)
        (holder.words if holder else loose).append(word)
    return filled, loose


def paragraphs_of(words: list[Word]) -> list[list[Word]]:
    """The reader's own paragraphs. A form field's value goes into that of its label."""
    groups: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        groups[(word.label or word).paragraph].append(word)
    return list(groups.values())


def _holder(word: Word, index: BoxIndex[Filled]) -> Filled | None:
    """The first region that contains the word, else the first whose margin does."""
    near = index.containing_centre(word.box_in_line)
    inside = [each for each in near if each.region.box.contains_centre(word.box_in_line)]
    return next(iter(inside or near), None)
