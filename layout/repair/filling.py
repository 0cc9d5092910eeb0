"""Which words stand in which region."""

from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from ..box_index import CentreIndex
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
    holders = _holders(words + [word.label for word in words if word.label], filled)
    loose: list[Word] = []
    for word in words:
        holder = holders.get(word)
        if word.label and not (holder and holder.region.kind is Kind.TABLE):
            holder = holders.get(word.label)  # a form field's value goes with its label
        (holder.words if holder else loose).append(word)
    return filled, loose


def paragraphs_of(words: list[Word]) -> list[list[Word]]:
    """The reader's own paragraphs. A form field's value goes into that of its label."""
    groups: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        groups[(word.label or word).paragraph].append(word)
    return list(groups.values())


def _holders(words: list[Word], filled: list[Filled]) -> dict[Word, Filled]:
    """For each word, the first region that contains it, else the first whose margin does."""
    holders: dict[Word, Filled] = {}
    for margin in (0, MARGIN):
        if free := [word for word in words if word not in holders]:
            index = CentreIndex(free, attrgetter("box_in_line"))
            for each in reversed(filled):
                holders |= dict.fromkeys(index.within(each.region.box.grown(margin)), each)
    return holders
