"""A workbook's cell styles: the number format, and what sets a header apart."""

from typing import NamedTuple

from ..markup import Element
from ..number_formats import NumberFormat, number_format
from ..number_formats.builtin import builtin_code
from ..number_formats.display import ENGLISH
from .areas import whole_number

# A workbook does not state its locale. Its default font tells, by its character set or else by its name.
_CHARSETS = {"128": "ja_JP", "129": "ko_KR", "134": "zh_CN", "136": "zh_TW"}
_FONT_NAMES = {
    "ja_JP": ("ゴシック", "明朝", "メイリオ"),
    "ko_KR": ("고딕", "돋움", "굴림"),
    "zh_CN": ("宋体", "等线", "雅黑"),
    "zh_TW": ("明體", "正黑"),
}
_WHITE = ({"theme": "0"}, {"rgb": "FFFFFFFF"}, {"indexed": "9"})


class CellStyle(NamedTuple):
    format: NumberFormat = number_format("General")
    is_bold: bool = False
    is_struck: bool = False
    fill: int = 0  # its index, or 0 for none
    is_centred_across: bool = False  # over the empty cells to its right, which looks like a merge


def is_on(element: Element | None, attribute: str = "val", default: str = "1") -> bool:
    return element is not None and element.get(attribute, default) in ("1", "true")


def value_of(parent: Element, name: str, attribute: str = "val") -> str:
    child = parent.find(f"{{*}}{name}")
    return "" if child is None else child.get(attribute, "")


def cell_styles(root: Element, is_1904: bool) -> dict[str, CellStyle]:
    """By the index that a cell gives."""
    fonts = {str(index): font for index, font in enumerate(root.iterfind("{*}fonts/{*}font"))}
    fills = {str(at): at for at, fill in enumerate(root.iterfind("{*}fills/{*}fill")) if _is_coloured(fill)}
    codes = {each.get("numFmtId"): each.get("formatCode") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    locale = _locale(fonts["0"]) if fonts else ENGLISH
    styles = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        number = style.get("numFmtId", "0")
        font = fonts.get(style.get("fontId", "0"), style)
        styles[str(index)] = CellStyle(
            format=number_format(
                codes.get(number) or builtin_code(whole_number(number), locale), is_1904, locale
            ),
            is_bold=is_on(font.find("{*}b")),
            is_struck=is_on(font.find("{*}strike")),
            fill=fills.get(style.get("fillId", ""), 0),
            is_centred_across=value_of(style, "alignment", "horizontal") == "centerContinuous",
        )
    return styles


def _is_coloured(fill: Element) -> bool:
    colour = fill.find(".//{*}fgColor")
    is_white = colour is not None and dict(colour.items()) in _WHITE
    return value_of(fill, "patternFill", "patternType") == "solid" and not is_white


def _locale(font: Element) -> str:
    name = value_of(font, "name")
    named = (locale for locale, parts in _FONT_NAMES.items() if any(part in name for part in parts))
    return _CHARSETS.get(value_of(font, "charset")) or next(named, ENGLISH)
