"""Each heading's depth. It goes under the last open heading that outranks it, so no level is skipped."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text.numbering import APPENDIX, Number, Rank
from ..wording import block_style, is_standard_section, letters_of, numbers_of
from .alignment import Alignment, alignments

MAX_LEVEL = 6
MAX_CONTRADICTED_SHARE = 0.2  # of declared levels, by the numbering


@dataclass
class _Heading:
    style: TextStyle
    number: Number | None = None
    declared: int | None = None  # its level by a tag or a bookmark
    is_standard: bool = False  # "References", "Appendix B": with the top sections, however it is set
    alignment: Alignment | None = None


_Path = list[_Heading]  # the open headings, from the top


def set_levels(document: list[Block]) -> None:
    blocks = [block for block in document if block.kind.is_heading]
    sections = [block for block in blocks if block.kind is Kind.HEADING]
    has_title = len(sections) < len(blocks)
    headings = _described(sections, alignments(document))
    _check_declared_levels(headings, is_flat=len({block.level for block in blocks if block.level}) == 1)
    _normalise_styles(headings)
    for block in blocks:
        block.level = 1
    for block, depth in zip(sections, _depths(headings), strict=True):
        block.level = min(MAX_LEVEL, depth + 1 if has_title else depth)


def _described(blocks: list[Block], aligned: dict[int, Alignment]) -> list[_Heading]:
    repeats = Counter(letters_of(block.text) for block in blocks)  # each chapter may have its references
    headings = []
    for block, number in zip(blocks, numbers_of([block.text for block in blocks]), strict=True):
        is_appendix = bool(number and number.series == (APPENDIX, 1))
        is_standard = is_standard_section(block.text) and repeats[letters_of(block.text)] == 1
        alignment = aligned.get(id(block))
        headings.append(
            _Heading(block_style(block), number, block.level, is_appendix or is_standard, alignment)
        )
    return headings


def _check_declared_levels(headings: list[_Heading], is_flat: bool) -> None:
    """Drop declared levels if they are all equal or contradict the numbering.

    Otherwise, extend each to the headings of the same style and series.
    """
    levels: defaultdict[tuple[TextStyle, tuple[str, int] | None], Counter[int]] = defaultdict(Counter)
    for heading in headings:
        if heading.declared:
            levels[heading.style, heading.number and heading.number.series][heading.declared] += 1
    is_sound = not is_flat and not _is_contradicted(headings)
    for heading in headings:
        same_style = levels.get((heading.style, heading.number and heading.number.series))
        if not is_sound:
            heading.declared = None
        elif same_style and len(same_style) == 1 and not heading.is_standard:
            heading.declared = heading.declared or next(iter(same_style))


def _is_contradicted(headings: list[_Heading]) -> bool:
    levels = {(h.number.scheme, h.number.values): h.declared for h in headings if h.number and h.declared}
    is_below = [
        level > levels[scheme, values[:-1]]
        for (scheme, values), level in levels.items()
        if (scheme, values[:-1]) in levels
    ]
    return is_below.count(False) > MAX_CONTRADICTED_SHARE * len(is_below)


def _normalise_styles(headings: list[_Heading]) -> None:
    """Give standard sections the top sections' style, and headings without a size that of their series."""
    sized = [heading for heading in headings if heading.style.size]
    top = _top_style([heading for heading in sized or headings if not heading.is_standard])
    of_series = {heading.number.series: heading.style for heading in sized if heading.number}
    counts = Counter(heading.style for heading in headings)
    for heading in headings:
        own = heading.style
        ordinary = own._replace(is_capitals=False)
        if heading.is_standard and not (heading.number and own.is_above(top)):
            heading.style = top
        elif not own.size and sized:
            heading.style = of_series.get(heading.number.series, top) if heading.number else top
        elif counts[own] == 1 and counts[ordinary] > 1:  # an acronym, and no style of its own
            heading.style = ordinary


def _top_style(headings: list[_Heading]) -> TextStyle:
    """The most prominent style that recurs or that a numbered heading has. So a banner does not count."""
    counts = Counter(h.style for h in headings if not h.number or h.number.rank > Rank.PART)
    numbered = {heading.style for heading in headings if heading.number}
    established = [style for style in counts if counts[style] > 1 or style in numbered]
    top, *others = established or list(counts) or [TextStyle()]
    for other in others:
        if other.is_above(top):
            top = other
    return top


def _depths(headings: list[_Heading]) -> list[int]:
    """A stray heading closes no section that a later number or declared level shows to be still open."""
    path = last_declared = last_numbered = _opened_earlier(headings)
    depths = []
    for heading in headings:
        if level := heading.declared:
            parents = [above for above in last_declared if above.declared and above.declared < level]
            path = [*parents, heading]
            last_declared = path
        else:
            path = [*_parents(heading, path, last_numbered), heading]
        if heading.number:
            last_numbered = path
        depths.append(len(path))
    return depths


def _opened_earlier(headings: list[_Heading]) -> _Path:
    """Stand-ins for the sections that a selection of pages begins inside."""
    first = headings[0] if headings else _Heading(TextStyle())
    if first.declared:
        levels = {h.declared for h in headings if h.declared and h.declared < first.declared}
        return [_Heading(first.style, declared=level) for level in sorted(levels)]
    if not (number := first.number):
        return []
    by_depth = {h.number.depth: h for h in headings if h.number and h.number.scheme == number.scheme}
    return [
        _Heading(by_depth[depth].style, number._replace(values=number.values[:depth]))
        for depth in sorted(by_depth)
        if depth < number.depth
    ]


def _parents(heading: _Heading, path: _Path, last_numbered: _Path) -> _Path:
    if heading.is_standard:
        return list(takewhile(lambda h: not h.number and h.style.is_larger_than(heading.style), path))
    if number := heading.number:
        starts_afresh = number.is_first and number.depth == 1
        for earlier in (path,) if starts_afresh else (path, last_numbered):
            if (parents := _by_number(heading, number, earlier)) is not None:
                return parents
    return _outranking(heading, path)


def _outranking(heading: _Heading, path: _Path) -> _Path:
    parents = list(path)
    while parents and not _outranks(parents[-1], heading, parents[:-1]):
        parents.pop()
    return parents


def _by_number(heading: _Heading, number: Number, path: _Path) -> _Path | None:
    """The parents that put it beside an open heading of its series, or under the one that it extends."""
    same_scheme = [
        (index, h.number) for index, h in enumerate(path) if h.number and h.number.scheme == number.scheme
    ]
    if number.depth == 1 and not number.is_named:  # another series, in smaller type, lies within the open one
        is_larger = [h.style.is_larger_than(heading.style) for h in path]
        same_scheme = [(i, other) for i, other in same_scheme if not is_larger[i] or number.follows(other)]
    if peers := [(index, other) for index, other in same_scheme if other.depth == number.depth]:

        def likeness(peer: tuple[int, Number]) -> tuple[bool, bool]:
            index, other = peer
            return path[index].style == heading.style, number.follows(other)

        index, _ = max(peers, key=likeness)
        return path[:index]
    if above := [index for index, other in same_scheme if other.depth < number.depth]:
        return path[: above[-1] + 1]
    return _outranking(heading, path[: same_scheme[0][0]]) if same_scheme else None


def _outranks(upper: _Heading, lower: _Heading, above: _Path) -> bool:
    if upper.number and lower.number:
        if upper.number.rank < lower.number.rank:
            return True
        if not upper.style.has_size_of(lower.style):
            return upper.style.is_larger_than(lower.style)
        return upper.number.rank == lower.number.rank or upper.number.depth < lower.number.depth
    if upper.style.is_above(lower.style) or lower.style.is_above(upper.style):
        return upper.style.is_above(lower.style)
    if upper.alignment is Alignment.CENTRED and lower.alignment is Alignment.FLUSH and not upper.is_standard:
        return True
    # In the same style: only a top section has unnumbered peers, and a subsection is no top section.
    if upper.number:
        return upper.number.depth > 1 or any(h.number and h.number.rank > Rank.PART for h in above)
    return bool(lower.number and lower.number.depth > 1 and not above)
