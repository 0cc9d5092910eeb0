"""Styled spans as Markdown, or as HTML for the cells of an HTML table."""

import html
import re
import string

from ..schema import Span, Style
from ..spans import merged

_TAGS = {
    Style.CODE: "code",
    Style.SUPERSCRIPT: "sup",
    Style.SUBSCRIPT: "sub",
    Style.ITALIC: "em",
    Style.BOLD: "strong",
}
_ASTERISKS = {Style.ITALIC: 1, Style.BOLD: 2}

# Only what could be taken for markup is escaped, so that the source stays readable.
_SPECIAL = re.compile(r"[\\`*$~|]|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)|\](?=[(:])|\[(?=\^)")
_BLOCK_START = re.compile(r"[#>]|[-+](?=[-\s]|$)|\d{1,9}(?=[.)](\s|$))")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def markdown_text(spans: list[Span]) -> str:
    """One line of Markdown that renders as the spans' own text."""
    spans = _trimmed(spans)
    return "".join(
        _markdown_span(
            span, spans[index - 1] if index else None, spans[index + 1] if index + 1 < len(spans) else None
        )
        for index, span in enumerate(spans)
    )


def markdown_paragraph(spans: list[Span]) -> str:
    """The same, for the start of a line, where `#`, `>` and `1.` would open a block."""
    text = markdown_text(spans)
    if not (start := _BLOCK_START.match(text)):
        return text
    at = start.end() if start[0].isdigit() else 0
    return f"{text[:at]}\\{text[at:]}"


def html_text(spans: list[Span]) -> str:
    return "".join(
        _tagged(html.escape(f"${s.text}$" if Style.MATH in s.styles else s.text, quote=False), s.styles)
        for s in _trimmed(spans)
    )


def safe_latex(latex: str) -> str:
    """A renderer without mathematics reads LaTeX as Markdown, where it must open no tag and no link."""
    return re.sub(r"<(?! )|\](?=[(:])", r"\g<0> ", " ".join(latex.split()))


def _trimmed(spans: list[Span]) -> list[Span]:
    """Without control characters, and with the space around styled text moved out of the style."""
    pieces = []
    for span in merged(spans):
        text = _CONTROL.sub(" ", span.text)
        lead, body = text[: len(text) - len(text.lstrip())], text.strip()
        pieces += [
            Span(text=lead),
            Span(text=body, styles=span.styles),
            Span(text=text[len(lead) + len(body) :]),
        ]
    pieces = [piece for piece in pieces if piece.text]
    written = [index for index, piece in enumerate(pieces) if piece.text.strip()]
    return merged(pieces[written[0] : written[-1] + 1]) if written else []


def _markdown_span(span: Span, before: Span | None, after: Span | None) -> str:
    if Style.MATH in span.styles:
        return f"${safe_latex(span.text).replace('|', chr(92) + 'vert ').strip()}$"
    if span.styles == (Style.CODE,) and not re.search(r"[`|]", span.text):
        return f"`{span.text}`"
    text = _tagged(_SPECIAL.sub(r"\\\g<0>", span.text), tuple(s for s in span.styles if s not in _ASTERISKS))
    emphasis = tuple(style for style in span.styles if style in _ASTERISKS)
    if emphasis and _bears_asterisks(text[0], before, -1) and _bears_asterisks(text[-1], after, 0):
        marks = "*" * sum(_ASTERISKS[style] for style in emphasis)
        return marks + text + marks
    return _tagged(text, emphasis)


def _bears_asterisks(edge: str, neighbour: Span | None, facing: int) -> bool:
    """CommonMark ignores asterisks between punctuation and a letter, and pairs adjacent runs its own way."""
    if neighbour is None or neighbour.styles:  # a styled neighbour faces this span with its markup
        return neighbour is None or not any(style in _ASTERISKS for style in neighbour.styles)
    return edge.isalnum() or neighbour.text[facing] in " " + string.punctuation


def _tagged(text: str, styles: tuple[Style, ...]) -> str:
    for style, tag in _TAGS.items():
        if style in styles:
            text = f"<{tag}>{text}</{tag}>"
    return text
