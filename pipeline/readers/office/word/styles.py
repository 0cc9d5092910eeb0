"""A paragraph's or a run's formatting: the defaults, its style's ancestors, its style, and then its own."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ....text import lexicon
from ..markup import Element, qn
from .properties import is_on, left_indent, number, switch, value

BODY_TEXT_LEVEL = 9  # the outline level of what is no heading


class Role(Enum):
    """What a style's name says that its text is."""

    TITLE = auto()
    SUBTITLE = auto()
    CAPTION = auto()
    CODE = auto()
    CONTENTS_HEADING = auto()
    CONTENTS_ENTRY = auto()


_ROLES = {
    Role.TITLE: lexicon.TITLE_STYLE,
    Role.SUBTITLE: lexicon.SUBTITLE_STYLE,
    Role.CAPTION: lexicon.CAPTION_STYLE,
    Role.CODE: lexicon.CODE_STYLE,
    Role.CONTENTS_HEADING: lexicon.CONTENTS_HEADING_STYLE,
    Role.CONTENTS_ENTRY: lexicon.CONTENTS_ENTRY_STYLE,
}


class Format(NamedTuple):
    """None is what this layer leaves to those under it."""

    role: Role | None = None
    outline_level: int | None = None  # from 0
    contents_level: int | None = None
    list_id: str | None = None
    list_level: int | None = None
    list_style: str | None = None  # the style that named the list
    indent: int | None = None
    is_drop_cap: bool | None = None
    bold: bool | None = None
    italic: bool | None = None
    strike: bool | None = None
    hidden: bool | None = None
    script: str | None = None  # "superscript", "subscript" or "baseline"
    font: str | None = None
    half_points: int | None = None

    def over(self, base: "Format") -> "Format":
        return Format._make(below if own is None else own for own, below in zip(self, base, strict=True))


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(qn("w:style"))
        self._definitions = {style.get(qn("w:styleId"), ""): style for style in styles}
        self._resolved: dict[str | None, Format] = {None: Format()}
        self._runs: dict[tuple[object, ...], Format] = {}
        self._base = _run_format(None if root is None else root.find(qn("w:docDefaults/w:rPrDefault/w:rPr")))
        defaults = (style for style in styles if is_on(style.get(qn("w:default"))))
        self._normal = next(
            (style.get(qn("w:styleId")) for style in defaults if style.get(qn("w:type")) == "paragraph"), None
        )

    def of_paragraph(self, properties: Element | None) -> Format:
        id = value(properties, "w:pStyle")
        style = self.named(id) if id in self._definitions else _by_name(id).over(self.named(self._normal))
        own = _paragraph_format(properties)
        if own.list_id is not None:  # its own list's indent outranks the style's
            style = style._replace(indent=None, list_style=None)
        return own.over(style).over(self._base)

    def of_run(self, properties: Element | None, paragraph: Format) -> Format:
        if properties is None:
            return paragraph
        key = (paragraph, *((child.tag, *child.items()) for child in properties))
        if key not in self._runs:
            style = self.named(value(properties, "w:rStyle"))
            self._runs[key] = _run_format(properties).over(style).over(paragraph)
        return self._runs[key]

    def named(self, id: str | None) -> Format:
        lineage: dict[str | None, Element | None] = {}
        ancestor = id
        while ancestor not in self._resolved and ancestor not in lineage:
            lineage[ancestor] = self._definitions.get(ancestor or "")
            ancestor = value(lineage[ancestor], "w:basedOn")
        inherited = self._resolved.get(ancestor, Format())
        for each, definition in reversed(lineage.items()):
            inherited = self._resolved[each] = _style_format(each, definition, inherited)
        return self._resolved[id]


def _style_format(id: str | None, definition: Element | None, inherited: Format) -> Format:
    if definition is None:
        return _by_name(id)
    named = _by_name(value(definition, "w:name") or id)
    paragraph = _paragraph_format(definition.find(qn("w:pPr")))
    if paragraph.list_id is not None or paragraph.list_level is not None:
        paragraph = paragraph._replace(list_style=id)
    if named.outline_level is not None or paragraph.outline_level not in (None, BODY_TEXT_LEVEL):
        inherited = inherited._replace(role=None)  # a heading that only takes the title's looks
    return named.over(paragraph).over(_run_format(definition.find(qn("w:rPr")))).over(inherited)


def _by_name(name: str | None) -> Format:
    """Word names its own styles in English, whatever it shows. Other programs write their user's language."""
    name = re.sub(r"[\s_-]", "", name or "").casefold()
    if heading := lexicon.HEADING_STYLE.fullmatch(name):
        return Format(outline_level=int(heading["level"]) - 1)
    role = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(name)), None)
    return Format(role=role, contents_level=int(name[-1]) if role is Role.CONTENTS_ENTRY else None)


def _paragraph_format(properties: Element | None) -> Format:
    if properties is None:
        return Format()
    return Format(
        outline_level=number(properties, "w:outlineLvl"),
        list_id=value(properties, "w:numPr/w:numId"),
        list_level=number(properties, "w:numPr/w:ilvl"),
        indent=left_indent(properties),
        is_drop_cap=is_on(value(properties, "w:framePr", "w:dropCap")) or None,
    )


def _run_format(properties: Element | None) -> Format:
    return Format(
        bold=switch(properties, "w:b"),
        italic=switch(properties, "w:i"),
        strike=switch(properties, "w:dstrike") or switch(properties, "w:strike"),
        hidden=switch(properties, "w:vanish"),
        script=value(properties, "w:vertAlign"),
        font=value(properties, "w:rFonts", "w:asciiTheme") or value(properties, "w:rFonts", "w:ascii"),
        half_points=number(properties, "w:sz"),
    )
