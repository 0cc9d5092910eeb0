"""Each heading's depth. It goes under the last open heading that outranks it, so no level is skipped."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text.numbering import APPENDIX, Number, Rank
from ..wording import is_standard_section, letters_of, look, numbers_of

MAX_LEVEL = 6
MAX_CONTRADICTED_SHARE = 0.2  # of declared levels, by the numbering


@dataclass
class _Heading:
    look: TextStyle
    number: Number | None = None
    declared: int | None = None  # its level by a tag or a bookmark
    is_standard: bool = False  # "References", "Appendix B": with the top sections, however it is set


Path = list[_Heading]  # the open headings, from the top


def set_levels(blocks: list[Block]) -> None:
    sections = [block for block in blocks if block.kind is Kind.HEADING]
    has_title = len(sections) < len(blocks)
    headings = _described(sections)
    _settle_declared(headings, is_flat=len({block.level for block in blocks if block.level}) == 1)
    _settle_looks(headings)
    for block in blocks:
        block.level = 1
    for block, depth in zip(sections, _depths(headings), strict=True):
        block.level = min(MAX_LEVEL, has_title + depth)


def _described(blocks: list[Block]) -> list[_Heading]:
    repeats = Counter(letters_of(block.text) for block in blocks)  # each chapter may have its references
    headings = []
    for block, number in zip(blocks, numbers_of([block.text for block in blocks]), strict=True):
        is_appendix = bool(number and number.series == (APPENDIX, 1))
        is_standard = is_standard_section(block.text) and repeats[letters_of(block.text)] == 1
        headings.append(_Heading(look(block), number, block.level, is_appendix or is_standard))
    return headings


def _settle_declared(headings: list[_Heading], is_flat: bool) -> None:
    """Drop levels that are all alike or that the numbering belies. Else they hold for fellows too."""
    levels: defaultdict[tuple[TextStyle, tuple[str, int] | None], Counter[int]] = defaultdict(Counter)
    for heading in headings:
        if heading.declared:
            levels[heading.look, heading.number and heading.number.series][heading.declared] += 1
    is_sound = not is_flat and not _is_contradicted(headings)
    for heading in headings:
        fellows = levels.get((heading.look, heading.number and heading.number.series))
        if not is_sound:
            heading.declared = None
        elif fellows and len(fellows) == 1 and not heading.is_standard:
            heading.declared = heading.declared or next(iter(fellows))


def _is_contradicted(headings: list[_Heading]) -> bool:
    levels = {(h.number.scheme, h.number.values): h.declared for h in headings if h.number and h.declared}
    is_below = [
        level > levels[scheme, values[:-1]]
        for (scheme, values), level in levels.items()
        if (scheme, values[:-1]) in levels
    ]
    return is_below.count(False) > MAX_CONTRADICTED_SHARE * len(is_below)


def _settle_looks(headings: list[_Heading]) -> None:
    """Standard sections are as the top sections look, and headings read from pixels as their fellows do."""
    sized = [heading for heading in headings if heading.look.size]
    top = _top_look([heading for heading in sized or headings if not heading.is_standard])
    of_series = {heading.number.series: heading.look for heading in sized if heading.number}
    counts = Counter(heading.look for heading in headings)
    for heading in headings:
        own, ordinary = heading.look, heading.look._replace(is_capitals=False)
        if heading.is_standard and not (heading.number and own.is_above(top)):
            heading.look = top
        elif not own.size and sized:
            heading.look = of_series.get(heading.number.series, top) if heading.number else top
        elif counts[own] == 1 and counts[ordinary] > 1:  # an acronym, and no style of its own
            heading.look = ordinary


def _top_look(headings: list[_Heading]) -> TextStyle:
    """The highest that recurs, or that a section's number has: a banner does not count."""
    counts = Counter(h.look for h in headings if not h.number or h.number.rank > Rank.PART)
    numbered = {heading.look for heading in headings if heading.number}
    top, *others = [own for own in counts if counts[own] > 1 or own in numbered] or [*counts] or [TextStyle()]
    for other in others:
        top = other if other.is_above(top) else top
    return top


def _depths(headings: list[_Heading]) -> list[int]:
    """A stray heading closes no section that a later number or declared level shows to be still open."""
    path = last_declared = last_numbered = _opened_earlier(headings)
    depths = []
    for heading in headings:
        if level := heading.declared:
            path = last_declared = [*(h for h in last_declared if h.declared and h.declared < level), heading]
        else:
            path = [*_parents(heading, path, last_numbered), heading]
        last_numbered = path if heading.number else last_numbered
        depths.append(len(path))
    return depths


def _opened_earlier(headings: list[_Heading]) -> Path:
    """Stand-ins for the sections that a selection of pages begins inside."""
    first = headings[0] if headings else _Heading(TextStyle())
    if first.declared:
        levels = {h.declared for h in headings if h.declared and h.declared < first.declared}
        return [_Heading(first.look, declared=level) for level in sorted(levels)]
    if not (number := first.number):
        return []
    fellows = {h.number.depth: h for h in headings if h.number and h.number.scheme == number.scheme}
    return [
        _Heading(fellows[depth].look, number._replace(values=number.values[:depth]))
        for depth in sorted(fellows)
        if depth < number.depth
    ]


def _parents(heading: _Heading, path: Path, last_numbered: Path) -> Path:
    if heading.is_standard:
        return list(takewhile(lambda h: not h.number and h.look.is_larger_than(heading.look), path))
    if number := heading.number:
        starts_afresh = number.is_first and number.depth == 1
        for earlier in (path,) if starts_afresh else (path, last_numbered):
            if (parents := _by_number(heading, number, earlier)) is not None:
                return parents
    parents = list(path)
    while parents and not _outranks(parents[-1], heading, parents[:-1]):
        parents.pop()
    return parents


def _by_number(heading: _Heading, number: Number, path: Path) -> Path | None:
    """Beside the open heading of its own series, or under the one whose number it extends."""
    kin = [(index, h.number) for index, h in enumerate(path) if h.number and h.number.scheme == number.scheme]
    if number.depth == 1 and not number.is_named:  # another series, in smaller type, lies within the open one
        is_larger = [h.look.is_larger_than(heading.look) for h in path]
        kin = [(i, other) for i, other in kin if not is_larger[i] or number.follows(other)]
    if peers := [(index, other) for index, other in kin if other.depth == number.depth]:
        index, _ = max(peers, key=lambda p: (path[p[0]].look == heading.look, number.follows(p[1])))
        return path[:index]
    if above := [index for index, other in kin if other.depth < number.depth]:
        return path[: above[-1] + 1]
    return path[: kin[0][0]] if kin else None


def _outranks(upper: _Heading, lower: _Heading, above: Path) -> bool:
    if upper.number and lower.number:
        if upper.number.rank < lower.number.rank:
            return True
        if not upper.look.has_size_of(lower.look):
            return upper.look.is_larger_than(lower.look)
        return upper.number.rank == lower.number.rank or upper.number.depth < lower.number.depth
    if upper.look.is_above(lower.look) or lower.look.is_above(upper.look):
        return upper.look.is_above(lower.look)
    # Set alike: only a top section has unnumbered peers, and a subsection is no top section.
    if upper.number:
        return upper.number.depth > 1 or any(h.number and h.number.rank > Rank.PART for h in above)
    return bool(lower.number and lower.number.depth > 1 and not above)
