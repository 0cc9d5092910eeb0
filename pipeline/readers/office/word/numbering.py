"""Automatic numbering. The file holds no labels, so they are counted as Word counts them."""

import re
from typing import NamedTuple

from ....document.findings import FindingCode
from ....text.symbol_fonts import meanings_in
from ...flowing.content import PageContent
from ...flowing.counts import printed_count
from ..markup import Element, qn
from .properties import integer, left_indent, number, switch, value
from .styles import Format, Styles

_PLACEHOLDER = re.compile(r"%([1-9])")
_WORD = re.compile(r"\w\w")
_TICK_BOXES = "☐☑☒"


class Marker(NamedTuple):
    """What stands before a paragraph of a list."""

    label: str | None  # None for a bullet
    list_id: str
    level: int
    indent: int


class _Level(NamedTuple):
    start: int = 1
    format: str = "decimal"
    pattern: str = ""  # such as "%1.%2"
    restart_after: int | None = None  # only this many levels from the top restart it
    is_legal: bool = False  # the levels above it are shown in digits
    style: str | None = None
    font: str = ""
    indent: int = 0


class _List(NamedTuple):
    levels: dict[int, _Level]
    counts: dict[int, int]  # shared by all the lists of one definition
    restarts: set[int]  # the levels that begin anew when this list first reaches them


class Numbering:
    def __init__(self, root: Element | None, styles: Styles, page: PageContent) -> None:
        self._styles = styles
        self._page = page
        self._definitions = _by_id(root, "w:abstractNum", "w:abstractNumId")
        self._instances = _by_id(root, "w:num", "w:numId")
        self._counts: dict[str, dict[int, int]] = {}
        self._lists: dict[str, _List] = {}

    def count(self, paragraph: Format) -> Marker | None:
        """Call it once for each paragraph, in the document's order."""
        if paragraph.list_id is None or paragraph.list_id not in self._instances:
            return None
        own = self._list(paragraph.list_id)
        depth = _depth(paragraph, own)
        if not (level := own.levels.get(depth)):
            return Marker(None, paragraph.list_id, depth, paragraph.indent or 0)
        _advance(own, depth)
        label = _bullet(level) if level.format == "bullet" else self._label(own, level)
        if label == "":
            return None
        return Marker(label, paragraph.list_id, depth, paragraph.indent or level.indent)

    def _label(self, own: _List, level: _Level) -> str:
        def printed(placeholder: re.Match[str]) -> str:
            depth = int(placeholder[1]) - 1
            shown = own.levels.get(depth, _Level())
            count = own.counts.get(depth, shown.start)
            format = "decimal" if level.is_legal and shown.format != "decimalZero" else shown.format
            text = "" if format == "bullet" else printed_count(count, format)
            if text is None:
                message = f"a list that is numbered in the format {format!r} was given digits"
                self._page.report(FindingCode.LAYOUT_DOUBTFUL, message)
            return str(count) if text is None else text

        return _PLACEHOLDER.sub(printed, level.pattern).strip()

    def _list(self, id: str) -> _List:
        if id not in self._lists:
            definition = self._definition_of(id)
            levels = _levels(self._definitions.get(definition))
            restarts = set()
            for override in self._instances[id].iterfind(qn("w:lvlOverride")):
                depth = integer(override.get(qn("w:ilvl"))) or 0
                if (level := override.find(qn("w:lvl"))) is not None:
                    levels[depth] = _level(level)
                if (start := number(override, "w:startOverride")) is not None and depth in levels:
                    levels[depth] = levels[depth]._replace(start=start)
                    restarts.add(depth)
            self._lists[id] = _List(levels, self._counts.setdefault(definition, {}), restarts)
        return self._lists[id]

    def _definition_of(self, id: str) -> str:
        """A definition may only name a list style, whose list has the real one."""
        own = value(self._instances[id], "w:abstractNumId") or ""
        style = self._styles.named(value(self._definitions.get(own), "w:numStyleLink"))
        return value(self._instances.get(style.list_id or ""), "w:abstractNumId") or own


def _by_id(root: Element | None, name: str, attribute: str) -> dict[str, Element]:
    return {} if root is None else {each.get(qn(attribute), ""): each for each in root.iterfind(qn(name))}


def _levels(definition: Element | None) -> dict[int, _Level]:
    return {
        integer(depth) or 0: _level(each) for depth, each in _by_id(definition, "w:lvl", "w:ilvl").items()
    }


def _level(level: Element) -> _Level:
    return _Level(
        start=number(level, "w:start") or 0,
        format=value(level, "w:numFmt", "w:format") or value(level, "w:numFmt") or "decimal",
        pattern=value(level, "w:lvlText") or "",
        restart_after=number(level, "w:lvlRestart"),
        is_legal=bool(switch(level, "w:isLgl")),
        style=value(level, "w:pStyle"),
        font=value(level, "w:rPr/w:rFonts", "w:ascii") or "",
        indent=left_indent(level.find(qn("w:pPr"))) or 0,
    )


def _depth(paragraph: Format, own: _List) -> int:
    """A level may name the style that it numbers, where the style names only the list."""
    linked = (depth for depth, level in own.levels.items() if level.style == (paragraph.list_style or ""))
    return next(linked, 0) if paragraph.list_level is None else paragraph.list_level


def _advance(own: _List, depth: int) -> None:
    if depth in own.restarts:
        own.restarts.discard(depth)
        own.counts.pop(depth, None)
    for other, level in own.levels.items():
        if other < depth:
            own.counts.setdefault(other, level.start)  # a level that was skipped counts as begun
        elif other == depth:
            own.counts[depth] = own.counts.get(depth, level.start - 1) + 1
        elif level.restart_after is None or depth < level.restart_after:
            own.counts.pop(other, None)


def _bullet(level: _Level) -> str | None:
    """Only a tick box or a word says more than a bullet does. Empty if nothing is printed."""
    sign = meanings_in(level.font).get(level.pattern, level.pattern).strip()
    return sign if sign in _TICK_BOXES or _WORD.search(sign) else None
