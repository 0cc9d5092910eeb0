"""A paragraph of DrawingML, as shapes, charts and SmartArt have them."""

import re
from collections.abc import Iterator

from ....layout.text.glyphs import Style
from ...document.schema import Span
from ...document.spans import LINE_END
from ..flowing.content import stripped
from .equations import latex_of
from .markup import Element, local_name, qn
from .package import Part
from .symbols import in_unicode

MIN_SCRIPT_SHIFT = 5  # percent of the line; less only nudges the text

_SYMBOL_CODES = re.compile("[\uf020-\uf0ff]+")
_BREAK = re.compile(r"_x000[BD]_|\r\n?|\u2028")  # XML cannot hold a vertical tab, so it is escaped
_WHOLE_NUMBER = re.compile(r"-?\d{1,15}")


def paragraph_spans(paragraph: Element, part: Part) -> list[Span]:
    """`part` holds the paragraph, and so the addresses of its links."""
    return stripped(_spans(paragraph, part))


def body_spans(body: Element, part: Part) -> list[Span]:
    """All the paragraphs within an element, with a line for each."""
    lines = (paragraph_spans(paragraph, part) for paragraph in body.iter(qn("a:p")))
    return stripped(span for line in lines if line for span in (*line, LINE_END))


def is_set(element: Element | None, attribute: str) -> bool:
    return element is not None and element.get(attribute) in ("1", "true")


def integer(element: Element | None, attribute: str, default: int = 0) -> int:
    match = _WHOLE_NUMBER.match("" if element is None else element.get(attribute, ""))
    return int(match[0]) if match else default


def _spans(parent: Element, part: Part) -> Iterator[Span]:
    for child in parent:
        match local_name(child):
            case "r" | "fld":
                yield _run(child, part)
            case "br":
                yield LINE_END
            case "m":
                yield from _spans(child, part)
            case "oMath" | "oMathPara":
                yield Span(text=latex_of(child), styles=(Style.MATH,))


def _run(run: Element, part: Part) -> Span:
    text = _BREAK.sub("\n", run.findtext(qn("a:t")) or "").replace("\t", " ")
    properties = run.find(qn("a:rPr"))
    if properties is None:
        return Span(text=text)
    text = _SYMBOL_CODES.sub(lambda codes: in_unicode(codes[0], _font(properties, "a:sym")), text)
    text = in_unicode(text, _font(properties, "a:latin"))
    click = properties.find(qn("a:hlinkClick"))
    link = None if click is None else part.address(click.get(qn("r:id")))
    return Span(text=text, styles=_styles(properties), link=link or None)


def _font(properties: Element, script: str) -> str | None:
    font = properties.find(qn(script))
    return None if font is None else font.get("typeface")


def _styles(properties: Element) -> tuple[Style, ...]:
    shift: float = integer(properties, "baseline")
    if not properties.get("baseline", "").endswith("%"):
        shift /= 1000
    stated = {
        Style.BOLD: is_set(properties, "b"),
        Style.ITALIC: is_set(properties, "i"),
        Style.STRIKE: properties.get("strike", "noStrike") != "noStrike",
        Style.SUPERSCRIPT: shift >= MIN_SCRIPT_SHIFT,
        Style.SUBSCRIPT: shift <= -MIN_SCRIPT_SHIFT,
    }
    return tuple(style for style, is_on in stated.items() if is_on)
