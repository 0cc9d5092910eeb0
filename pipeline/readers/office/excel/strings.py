"""The text of a cell or a comment, plain or in styled runs. Phonetic readings are left out."""

import re

from .....layout.text.glyphs import Style
from ....document.schema import Span
from ...flowing.content import stripped
from ..markup import Element
from .styles import is_on, value_of

Text = str | list[Span]

_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_SWITCHES = {"b": Style.BOLD, "i": Style.ITALIC, "strike": Style.STRIKE}
_POSITIONS = {"superscript": Style.SUPERSCRIPT, "subscript": Style.SUBSCRIPT}


def text_of(item: Element) -> Text:
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return unescaped(item[0].text or "").strip()
    runs = [Span(text=unescaped(item.findtext("{*}t") or "")), *map(_run, item.iterfind("{*}r"))]
    spans = stripped(runs)
    return spans if any(span.styles for span in spans) else "".join(span.text for span in spans)


def as_spans(text: Text) -> list[Span]:
    return [Span(text=text)] if isinstance(text, str) else text


def unescaped(text: str) -> str:
    """`_x000D_` is a UTF-16 unit that XML cannot hold. Every kind of line end becomes a line feed."""
    if "_x" in text:
        text = _ESCAPE.sub(_characters, text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", errors="replace")


def _run(run: Element) -> Span:
    styles = []
    if (font := run.find("{*}rPr")) is not None:
        styles = [style for name, style in _SWITCHES.items() if is_on(font.find(f"{{*}}{name}"))]
        if position := _POSITIONS.get(value_of(font, "vertAlign")):
            styles.append(position)
    return Span(text=unescaped(run.findtext("{*}t") or ""), styles=tuple(styles))
