"""The labels that a browser prints before a list's items, and those that Word saves as text."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from turbohtml import Element

from ...document.schema import Block
from ..flowing.counts import roman
from .css import Cascade, Properties
from .tree import attribute, child_elements, number_in, words_of

MAX_ROMAN = 3999

_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_UNNUMBERED = {"none", "disc", "circle", "square"}
_ALPHABETS = {"alpha": ascii_lowercase, "latin": ascii_lowercase, "greek": "αβγδεζηθικλμνξοπρστυφχψω"}
_COUNTER_STYLE = re.compile(r"none|disc|circle|square|decimal[\w-]*|(?:lower|upper)-\w+")
_WORD_LEVEL = re.compile(r"level(\d)")


@dataclass
class Item:
    level: int
    label: str | None
    block: Block | None = None  # once its first text is read


class Counter:
    """Numbers the items of one list."""

    def __init__(self, element: Element, css: Properties, level: int) -> None:
        self.level = level
        self._style = _counter_style(element, css) or ("decimal" if element.tag == "ol" else "disc")
        self._step = 1 if element.attr("reversed") is None else -1
        first = 1 if self._step > 0 else sum(child.tag == "li" for child in child_elements(element))
        self._next = number_in(element, "start", first)

    def item(self, element: Element, css: Properties) -> Item:
        number = number_in(element, "value", self._next)
        self._next = number + self._step
        style = _counter_style(element, css) or self._style
        return Item(self.level, None if style in _UNNUMBERED else f"{_written(number, style)}.")


def word_item(paragraph: Element, css: Properties, cascade: Cascade) -> Item | None:
    """Word saves an item as a paragraph, with its label in a span that only Word ignores."""
    level = _WORD_LEVEL.search(css.get("mso-list", ""))
    spans = paragraph.select("span[style]") if level else []
    labels = (words_of(span) for span in spans if is_word_label(cascade.of(span)))
    label = next(labels, None)
    if not level or label is None:
        return None
    is_bullet = len(label) == 1 and not label.isdigit()  # in a symbol font, any letter
    return Item(int(level[1]), None if is_bullet else label)


def is_word_label(css: Properties) -> bool:
    return css.get("mso-list") == "ignore"


def _counter_style(element: Element, css: Properties) -> str | None:
    style = _COUNTER_STYLE.search(css.get("list-style-type") or css.get("list-style", ""))
    return style[0] if style else _TYPES.get(attribute(element, "type"))


def _written(number: int, style: str) -> str:
    case, _, system = style.partition("-")
    text = ""
    if system == "roman" and 0 < number <= MAX_ROMAN:
        text = roman(number)
    elif alphabet := _ALPHABETS.get(system):
        while number > 0:
            number, index = divmod(number - 1, len(alphabet))
            text = alphabet[index] + text
    elif system == "leading-zero":
        text = f"{number:02}"
    return (text.upper() if case == "upper" else text) or str(number)
