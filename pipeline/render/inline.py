"""Styled spans as Markdown, or as HTML for the cells of an HTML table."""

import html
import re
import string
from collections.abc import Callable
from itertools import groupby
from urllib.parse import quote

from ...layout.text.glyphs import Style
from ..document.links import is_safe_link
from ..document.schema import Span, plain_text
from ..document.spans import merged, split_lines

Typeset = Callable[[str], str]

HARD_BREAK = "  \n"

_TAGS = {
    Style.CODE: "code",
    Style.SUPERSCRIPT: "sup",
    Style.SUBSCRIPT: "sub",
    Style.STRIKE: "del",
    Style.ITALIC: "em",
    Style.BOLD: "strong",
}
_DELIMITERS = {
    frozenset({Style.ITALIC}): "*",
    frozenset({Style.BOLD}): "**",
    frozenset({Style.BOLD, Style.ITALIC}): "***",
    frozenset({Style.STRIKE}): "~~",
}
_DELIMITED = {Style.BOLD, Style.ITALIC, Style.STRIKE}

# Only what could be taken for markup is escaped, so that the source stays readable.
_SPECIAL = re.compile(r"[\\`*$~|]|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)|\](?=[(:])|\[(?=\^)")
_BARE_BRACKET = re.compile(r"(?<!\\)((?:\\\\)*)([\[\]])")
_BLOCK_START = re.compile(r"[#>]|[-+](?=[-:\s]|$)|=(?==*$)|:(?=-)|\d{1,9}(?=[.)](\s|$))")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def markdown_text(spans: list[Span]) -> str:
    """One line of Markdown that renders as the spans' own text."""
    if text := _plain_line(spans):
        return _SPECIAL.sub(_escaped, text)
    return "<br>".join(map(_markdown_line, _lines(spans)))


def markdown_paragraph(spans: list[Span]) -> str:
    """The same, for the start of a line. A deliberate line end is a hard break."""
    return HARD_BREAK.join(_without_block_start(_markdown_line(line)) for line in _lines(spans))


def _plain_line(spans: list[Span]) -> str | None:
    """The text of a lone span with no markup. It is the short way for the million cells of a sheet."""
    if len(spans) != 1:
        return None
    span = spans[0]
    is_plain = not (span.styles or span.link or span.note) and span.text.isprintable()
    return span.text.strip() if is_plain else None


def _escaped(special: re.Match[str]) -> str:
    return "\\" + special[0]


def _lines(spans: list[Span]) -> list[list[Span]]:
    return [line for line in map(_trimmed, split_lines(spans)) if line]


def _markdown_line(spans: list[Span]) -> str:
    text = ""
    for link, group in groupby(spans, key=lambda span: span.link):
        run = list(group)
        previous = [None, *run]
        following = [*run[1:], None]
        part = "".join(map(_markdown_span, run, previous, following))
        if link:
            part = f"{bracketed(part)}({_address(link)})"
        text = _joined(text, part)
    return text


def _without_block_start(text: str) -> str:
    """At the start of a line `#`, `>` and `1.` would open a block, and `===` would end a heading."""
    if not (start := _BLOCK_START.match(text)):
        return text
    at = start.end() if start[0].isdigit() else 0
    return f"{text[:at]}\\{text[at:]}"


def html_text(spans: list[Span], typeset: Typeset | None = None, links_notes: bool = False) -> str:
    """Mathematics stays between dollars, unless `typeset` makes HTML of it."""
    if (text := _plain_line(spans)) and text.count("$") < 2:
        return html.escape(text, quote=False)
    has_math = any(Style.MATH in span.styles for span in spans)
    may_pair = has_math or plain_text(spans).count("$") > 1
    dollar = "<span>$</span>" if may_pair else "$"  # two bare dollars would enclose mathematics

    def written(span: Span) -> str:
        if links_notes and span.note:
            return f'<sup><a href="#note-{span.note}">{html.escape(span.text)}</a></sup>'
        return _html_span(span, dollar, typeset)

    return "<br>".join("".join(map(written, line)) for line in _lines(spans))


def bracketed(markdown: str) -> str:
    """In brackets, as the text of a link or an image, with its own brackets escaped."""
    return "[" + _BARE_BRACKET.sub(r"\1\\\2", markdown) + "]"


def safe_latex(latex: str) -> str:
    """A renderer without mathematics reads LaTeX as Markdown, where it must open no tag and no link."""
    return re.sub(r"<(?! )|\](?=[(:])", r"\g<0> ", " ".join(latex.split()))


def _trimmed(spans: list[Span]) -> list[Span]:
    """Without control characters and unsafe links, and with the space around styled text moved out of it."""
    pieces = []
    for span in merged(map(_with_safe_link, spans)):
        text = _CONTROL.sub(" ", span.text)
        lead = text[: len(text) - len(text.lstrip())]
        body = text.strip()
        trail = text[len(lead) + len(body) :]
        if lead:
            pieces.append(Span(text=lead))
        if body:
            pieces.append(span.with_text(body))
        if trail:
            pieces.append(Span(text=trail))
    written = [index for index, piece in enumerate(pieces) if piece.text.strip()]
    return merged(pieces[written[0] : written[-1] + 1]) if written else []


def _with_safe_link(span: Span) -> Span:
    is_dropped = span.link and (not is_safe_link(span.link) or span.note or Style.MATH in span.styles)
    return span.model_copy(update={"link": None}) if is_dropped else span


def _address(link: str) -> str:
    return re.sub(r"&(?=#?\w+;)", "&amp;", quote(link, safe="%/:?#@&=+,;~!"))


def _joined(before: str, after: str) -> str:
    """An exclamation mark before a link would make it an image."""
    return f"{before[:-1]}\\!{after}" if before.endswith("!") and after.startswith("[") else before + after


def _markdown_span(span: Span, before: Span | None, after: Span | None) -> str:
    if span.note:
        return f"[^{span.note}]"
    if Style.MATH in span.styles:
        return f"${safe_latex(_without_bars(span.text))}$"
    if span.styles == (Style.CODE,) and not re.search(r"[`|\[\]]" if span.link else r"[`|]", span.text):
        return f"`{span.text}`"
    text = _SPECIAL.sub(_escaped, span.text)
    if before and before.note and text.startswith(("(", ":")):  # these would make a link of the marker
        text = "\\" + text
    text = _tagged(text, set(span.styles) - _DELIMITED)
    has_words = any(map(str.isalnum, span.text))  # a comma in italics is not worth its markup
    styles = (_DELIMITED if has_words else {Style.STRIKE}).intersection(span.styles)
    marks = _DELIMITERS.get(frozenset(styles))
    if marks and _allows_delimiters(text[0], before, -1) and _allows_delimiters(text[-1], after, 0):
        return marks + text + marks
    return _tagged(text, styles)


def _without_bars(latex: str) -> str:
    """A bar would end a table's cell."""
    return latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")


def _allows_delimiters(edge: str, neighbour: Span | None, facing: int) -> bool:
    """CommonMark ignores `*` between punctuation and a letter, and may mispair two runs that touch."""
    if neighbour is None:
        return True
    if neighbour.styles:  # its markup, not its text, touches this span
        return not _DELIMITED.intersection(neighbour.styles)
    return edge.isalnum() or neighbour.text[facing] in " " + string.punctuation


def _html_span(span: Span, dollar: str, typeset: Typeset | None) -> str:
    if typeset and Style.MATH in span.styles:
        return typeset(span.text)
    text = html.escape(span.text, quote=False)
    text = f"${text}$" if Style.MATH in span.styles else text.replace("$", dollar)
    text = _tagged(text, set(span.styles))
    return f'<a href="{_address(span.link)}">{text}</a>' if span.link else text


def _tagged(text: str, styles: set[Style]) -> str:
    for style, tag in _TAGS.items():
        if style in styles:
            text = f"<{tag}>{text}</{tag}>"
    return text
