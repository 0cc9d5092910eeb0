"""How an element's text is set, from its tag and its CSS."""

import re

from turbohtml import Element

from ....layout.text.glyphs import Style
from .css import Properties
from .tree import attribute, number_in

DEFAULT_SIZE = 12.0  # in points
MIN_BOLD_WEIGHT = 600
SIZE_STEP = 1.2  # of "larger" and <big>

_STYLES_BY_TAG = {
    **dict.fromkeys(["b", "strong", "dt", "summary", "legend"], Style.BOLD),
    **dict.fromkeys(["i", "em", "cite", "dfn", "var"], Style.ITALIC),
    **dict.fromkeys(["s", "strike", "del"], Style.STRIKE),
    **dict.fromkeys(["code", "tt", "kbd", "samp"], Style.CODE),
    "sup": Style.SUPERSCRIPT,
    "sub": Style.SUBSCRIPT,
}
_STYLES_BY_KEYWORD = {
    "bold": Style.BOLD,
    "bolder": Style.BOLD,
    **{str(weight): Style.BOLD for weight in range(MIN_BOLD_WEIGHT, 1000, 50)},
    "italic": Style.ITALIC,
    "oblique": Style.ITALIC,
    "line-through": Style.STRIKE,
    "super": Style.SUPERSCRIPT,
    "sub": Style.SUBSCRIPT,
}
_STYLING = ("font", "font-weight", "font-style", "text-decoration", "text-decoration-line", "vertical-align")
_RESET_BY = {"font-weight": Style.BOLD, "font-style": Style.ITALIC}
_INHERITING = ("inherit", "unset", "revert")
_FONT_SIZES = (7.5, 10, 12, 13.5, 18, 24, 36)  # of <font size=1> to 7
_NAMED_SIZES = {"x-small": 7.5, "small": 10, "medium": 12, "large": 13.5, "x-large": 18, "xx-large": 24}
_SIZE_FACTORS = {"big": SIZE_STEP, "larger": SIZE_STEP, "small": 1 / SIZE_STEP, "smaller": 1 / SIZE_STEP}
_LENGTH = re.compile(r"(?<![\d.])(\d{0,4}\.?\d{1,20})(pt|px|r?em|%)")


def styles_of(tag: str, css: Properties, inherited: tuple[Style, ...]) -> tuple[Style, ...]:
    if not css and tag not in _STYLES_BY_TAG:
        return inherited
    styles = {*inherited, _STYLES_BY_TAG.get(tag)}
    for name in _STYLING:
        value = css.get(name)
        if value and not value.startswith((*_INHERITING, "var(")):
            styles.discard(_RESET_BY.get(name) or None)
            styles.update(map(_STYLES_BY_KEYWORD.get, value.split()))
    return tuple(style for style in Style if style in styles)


def font_of(element: Element, css: Properties) -> str:
    family = css.get("font-family") or attribute(element, "face")
    return family.partition(",")[0].strip(" '\"")


def size_of(element: Element, tag: str, css: Properties, inherited: float) -> float:
    value = css.get("font-size") or css.get("font")
    if value and (length := _LENGTH.search(value)):
        units = {"pt": 1, "px": 0.75, "rem": DEFAULT_SIZE, "em": inherited, "%": inherited / 100}
        return float(length[1]) * units[length[2]]
    if value in _NAMED_SIZES:
        return _NAMED_SIZES[value]
    if tag == "font" and (size := attribute(element, "size").strip()):
        step = number_in(element, "size", 3) + (3 if size[0] in "+-" else 0)
        return _FONT_SIZES[min(max(step, 1), len(_FONT_SIZES)) - 1]
    return inherited * _SIZE_FACTORS.get(value or tag, 1)
