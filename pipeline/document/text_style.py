"""The style of a piece of text, and which of two styles is more prominent."""

from typing import NamedTuple

from ...layout.text.glyphs import Style
from .schema import Span, plain_text

MIN_STYLE_SHARE = 0.8  # of the letters: a heading may hold a symbol or a word in another face
MIN_CAPITALS = 6  # fewer are an acronym
SIZE_TOLERANCE = 0.04  # sizes that differ by a smaller share are one size


class TextStyle(NamedTuple):
    size: float = 0.0  # 0 for text that was read from pixels
    is_bold: bool = False
    is_italic: bool = False
    is_capitals: bool = False

    def is_larger_than(self, other: "TextStyle") -> bool:
        return self.size > other.size * (1 + SIZE_TOLERANCE) > 0

    def has_size_of(self, other: "TextStyle") -> bool:
        return not self.is_larger_than(other) and not other.is_larger_than(self)

    def is_above(self, other: "TextStyle") -> bool:
        """Whether it is more prominent: by size, then by capitals, weight and uprightness."""
        return self._emphasis > other._emphasis if self.has_size_of(other) else self.is_larger_than(other)

    def stands_out_from(self, body: "TextStyle") -> bool:
        is_marked = any(own and not usual for own, usual in zip(self[1:], body[1:], strict=True))
        return self.is_larger_than(body) or is_marked

    @property
    def _emphasis(self) -> tuple[bool, bool, bool]:
        return self.is_capitals, self.is_bold, not self.is_italic


def style_of(spans: list[Span], size: float | None) -> TextStyle:
    counts = [sum(map(str.isalpha, span.text)) for span in spans]

    def is_mostly(style: Style) -> bool:
        styled = sum(count for span, count in zip(spans, counts, strict=True) if style in span.styles)
        return styled > MIN_STYLE_SHARE * sum(counts)

    capitals = sum(map(str.isupper, plain_text(spans)))
    is_capitals = capitals >= max(MIN_CAPITALS, MIN_STYLE_SHARE * sum(counts))
    to_half_point = round(2 * (size or 0)) / 2
    return TextStyle(to_half_point, is_mostly(Style.BOLD), is_mostly(Style.ITALIC), is_capitals)
