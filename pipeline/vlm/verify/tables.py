"""Giving the VLM's table the words of a text layer, each matched by its place in the table."""

from typing import NamedTuple

from rapidfuzz import fuzz

from ...document.schema import Block, Span, plain_text
from .alignment import Gap, gaps

MIN_PLACED_SHARE = 0.9  # of a table's characters, for the VLM's structure to be taken
MIN_WORD_SIMILARITY = 50  # percent
MAX_COMPARED_PAIRS = 2500  # a larger gap is no slip, but another table


class TableCheck(NamedTuple):
    table: Block  # the VLM's cells, with the layer's words
    strays: list[str]  # the layer's words that found no cell
    unseen: list[str]  # the VLM's words that the layer lacks, and which were dropped
    has_moved_numbers: bool  # some number is not where the layer's order has it


def checked_table(read: Block, layer_text: str) -> TableCheck | None:
    """`layer_text` runs line by line. None if the reading is too far from it to be believed."""
    layer = layer_text.split()
    cell_words = [plain_text(cell.spans).split() for cell in read.cells]
    words = [word for own in cell_words for word in own]
    found = list(gaps(words, layer))
    moved = _moved_words(found, words, layer)
    partners = _partners_in_order(found, len(words)) | moved
    taken = set(moved.values())
    for gap in found:
        ours = [index for index in gap.first if index not in moved]
        theirs = [index for index in gap.second if index not in taken]
        partners |= _misread_words(ours, theirs, words, layer)

    placed = set(partners.values())
    strays = [word for index, word in enumerate(layer) if index not in placed]
    if len("".join(strays)) > (1 - MIN_PLACED_SHARE) * len("".join(layer)):
        return None
    cells = []
    start = 0
    for cell, own in zip(read.cells, cell_words, strict=True):
        text = " ".join(layer[partners[at]] for at in range(start, start + len(own)) if at in partners)
        cells.append(cell.model_copy(update={"spans": [Span(text=text)] if text else []}))
        start += len(own)
    return TableCheck(
        table=read.model_copy(update={"cells": cells}),
        strays=strays,
        unseen=[word for index, word in enumerate(words) if index not in partners],
        has_moved_numbers=any(character.isdigit() for index in moved for character in words[index]),
    )


def _partners_in_order(found: list[Gap], count: int) -> dict[int, int]:
    """The layer's index for each of the VLM's words that lies between the gaps."""
    partners = {}
    start = shift = 0
    for gap in found:
        partners.update({index: index + shift for index in range(start, gap.first.start)})
        start = gap.first.stop
        shift = gap.second.stop - gap.first.stop
    return partners | {index: index + shift for index in range(start, count)}


def _moved_words(found: list[Gap], words: list[str], layer: list[str]) -> dict[int, int]:
    """The same word in another gap, as when a cell wraps and the layer's lines run across the row."""
    free: dict[str, list[int]] = {}
    for gap in found:
        for index in gap.second:
            free.setdefault(layer[index], []).append(index)
    return {
        index: free[words[index]].pop(0) for gap in found for index in gap.first if free.get(words[index])
    }


def _misread_words(ours: list[int], theirs: list[int], words: list[str], layer: list[str]) -> dict[int, int]:
    """Within one gap: the likest pair first, and then likewise on each side of it."""
    if len(ours) == len(theirs):
        return dict(zip(ours, theirs, strict=True))
    if not 0 < len(ours) * len(theirs) <= MAX_COMPARED_PAIRS:
        return {}
    similarity, i, j = max(
        (fuzz.ratio(words[our], layer[their]), i, j)
        for i, our in enumerate(ours)
        for j, their in enumerate(theirs)
    )
    if similarity < MIN_WORD_SIMILARITY:
        return {}
    before = _misread_words(ours[:i], theirs[:j], words, layer)
    after = _misread_words(ours[i + 1 :], theirs[j + 1 :], words, layer)
    return before | {ours[i]: theirs[j]} | after
