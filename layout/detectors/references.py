"""The entries of a reference list, told by their hanging indents. The layout model cuts them anywhere."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, pairwise
from math import inf
from statistics import median

from ..geometry import Box
from ..regions import Kind
from ..repair.filling import Filled
from ..text import patterns
from ..text.line_ends import TextLine, text_of
from ..text.lines import lines_of
from ..text.words import Word, box_of

MIN_ENTRIES = 3
MIN_DATED_SHARE = 0.7  # of the entries
MIN_CITING_SHARE = 0.6  # likewise, that begin with a label or a name
MAX_BROKEN_SHARE = 0.3  # likewise, that have paragraphs
MAX_ENTRY_LINES = 40
MAX_SIZE_STEP = 1.06
# In type sizes.
MIN_HANG = 0.45
MAX_HANG = 8.0
MAX_GAP = 2.0  # between two entries
MAX_LABEL_GAP = 5.0
MIN_ROOM = 5.0  # to spare at the end of a line

_KINDS = (Kind.PARAGRAPH, Kind.LIST_ITEM)


@dataclass
class _Stack:
    """Regions in one type, each close under the last."""

    box: Box
    size: float
    parts: list[Filled] = field(default_factory=list)


def with_references(filled: list[Filled]) -> list[Filled]:
    """Each entry is an item. Lines above the first are the rest of one, and a paragraph."""
    texts = [each for each in filled if _may_hold_entries(each)]
    if sum(bool(patterns.YEAR.search(word.text)) for each in texts for word in each.words) < MIN_ENTRIES - 1:
        return filled
    list_size = None
    for stack in sorted(_stacks(texts), key=lambda stack: stack.box.x0):
        parts = _without_prose(stack.parts)
        words = [word for part in parts for word in part.words]
        if entries := _entries(words, may_be_end=stack.size == list_size):
            list_size = stack.size
            replaced = set(map(id, parts))
            filled = [each for each in filled if id(each) not in replaced] + entries
    return filled


def _may_hold_entries(each: Filled) -> bool:
    if not each.words or not all(word.is_horizontal for word in each.words):
        return False
    if each.region.kind is Kind.TABLE:  # labels beside their entries
        grid = each.region.grid
        labels = [word for word in each.words if grid and not grid.slot_of(word.box)[1]]
        return bool(grid and len(grid.xs) == 1) and 2 * sum(map(_is_bracketed, labels)) > len(labels)
    return each.region.kind in _KINDS


def _is_bracketed(word: Word) -> bool:
    return bool(patterns.REFERENCE_LABEL.match(word.text))


def _stacks(texts: list[Filled]) -> list[_Stack]:
    """Labels that stand apart from their entries join the stack on their right."""
    stacks: list[_Stack] = []
    labels = [each for each in texts if all(map(_is_bracketed, each.words))]
    others = [each for each in texts if not any(each is label for label in labels)]
    for each in sorted(others, key=lambda each: box_of(each.words).y0):
        box = box_of(each.words)
        size = median(word.size for word in each.words)
        stack = next((stack for stack in reversed(stacks) if _is_under(stack, box, size)), None)
        if not stack:
            stack = _Stack(box, size)
            stacks.append(stack)
        stack.box = Box.around([stack.box, box])
        stack.parts.append(each)
    for label in labels:
        box = box_of(label.words)
        reach = box._replace(x1=box.x1 + MAX_LABEL_GAP * label.words[0].size)
        if beside := [stack for stack in stacks if stack.box.touches(reach)]:
            min(beside, key=lambda stack: abs(stack.box.x0 - box.x0)).parts.append(label)
    return stacks


def _is_under(stack: _Stack, box: Box, size: float) -> bool:
    is_alike = max(size, stack.size) <= MAX_SIZE_STEP * min(size, stack.size)
    is_aligned = abs(box.x0 - stack.box.x0) <= MAX_HANG * size and box.x0 < stack.box.x1
    return is_alike and is_aligned and box.y0 - stack.box.y1 <= MAX_GAP * size


def _without_prose(parts: list[Filled]) -> list[Filled]:
    """Without what stands above the last paragraph of flush lines, and that paragraph."""
    left = min(box_of(part.words).x0 for part in parts)
    bottoms = [box_of(part.words).y1 for part in parts if _is_flush_prose(part.words, left)]
    return [part for part in parts if box_of(part.words).centre[1] > max(bottoms, default=0)]


def _is_flush_prose(words: list[Word], left: float) -> bool:
    return any(
        lower[0].box.x0 < left + MIN_HANG * lower[0].size
        and lower[0].text.islower()
        and upper[-1].text[-1].isalpha()
        for upper, lower in pairwise(lines_of(words))
    )


def _entries(words: list[Word], may_be_end: bool) -> list[Filled]:
    """`may_be_end`: a list in the same type fills an earlier column, so that one entry is enough."""
    lines = lines_of(words) if words else []
    hang = _hang(lines)
    starts = [index for index, line in enumerate(lines) if line[0].box.x0 < hang - MIN_HANG * line[0].size]
    entries = [lines[start:stop] for start, stop in pairwise([*starts, len(lines)])]
    is_end = may_be_end and hang < inf and entries and patterns.YEAR.search(text_of(list(chain(*entries[0]))))
    if len(entries) < MIN_ENTRIES and not is_end:
        return []
    if not _are_references(entries) or (hang == inf and not all(map(_is_whole_entry, lines[1:-1]))):
        return []
    parts = [Filled.around(list(chain(*entry)), Kind.LIST_ITEM) for entry in entries]
    rest = [word for line in lines[: starts[0]] for word in line]
    return [Filled.around(rest), *parts] if rest else parts


def _hang(lines: list[TextLine]) -> float:
    """Where most of the lines begin that open no entry; infinite if there are none."""
    left = min((line[0].box.x0 for line in lines), default=0)
    inner = Counter(
        round(line[0].box.x0)
        for line in lines
        if MIN_HANG <= (line[0].box.x0 - left) / line[0].size <= MAX_HANG and not _is_labelled(line)
    )
    return inner.most_common(1)[0][0] if inner else inf


def _is_labelled(line: TextLine) -> bool:
    return _is_bracketed(line[0]) or bool(patterns.STEP_NUMBER.fullmatch(line[0].text))


def _is_whole_entry(line: TextLine) -> bool:
    text = text_of(line)
    return bool(patterns.REFERENCE_START.match(text) and patterns.YEAR.search(text))


def _has_paragraphs(entry: list[TextLine], right: float) -> bool:
    """Whether a line was ended on purpose, as in a numbered clause with parts."""
    return any(
        right - upper[-1].box.x1 - lower[0].box.width > MIN_ROOM * lower[0].size
        for upper, lower in pairwise(entry)
    )


def _are_references(entries: list[list[TextLine]]) -> bool:
    if max(map(len, entries)) > MAX_ENTRY_LINES:
        return False
    right = max(line[-1].box.x1 for entry in entries for line in entry)
    if sum(_has_paragraphs(entry, right) for entry in entries) > MAX_BROKEN_SHARE * len(entries):
        return False
    texts = [" ".join(map(text_of, entry)) for entry in entries]
    dated = sum(bool(patterns.YEAR.search(text)) for text in texts[:-1])  # the last may be cut off
    citing = sum(bool(patterns.REFERENCE_START.match(text)) for text in texts)
    return dated >= MIN_DATED_SHARE * (len(texts) - 1) and citing >= MIN_CITING_SHARE * len(texts)
