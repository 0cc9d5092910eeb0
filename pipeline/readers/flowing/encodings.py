"""Bytes to text, with the labels, decoders and detector of a browser. What is not certain is reported."""

import codecs
import re

import turbohtml
from turbohtml.detect import EncodingMatch, detect

from ...document.findings import FindingCode
from .content import PageContent

MAX_UNDECODED_SHARE = 0.1  # of the characters outside ASCII; with more, the declaration is wrong
MIN_EVIDENCE = 16  # bytes outside ASCII, before the detector may contradict a declaration

_WESTERN = "windows-1252"  # what many programs declare, whatever they write
_ASCII = bytes(range(128))
_SELF_EVIDENT = ("UTF-8", "ISO-2022-JP")  # other text is not valid in these by chance
# Python's names of the encodings that browsers have dropped.
_LEGACY = re.compile(r"cp\d+|mac-\w+|iso2022_\w+|johab|hz|utf-7|utf-32.*")
# In these the first "<", or the byte order mark, tells what the detector does not.
_WIDE_STARTS = {
    (codecs.BOM_UTF32_LE, b"<\0\0\0"): "utf-32-le",
    (codecs.BOM_UTF32_BE, b"\0\0\0<"): "utf-32-be",
    (b"<\0",): "UTF-16LE",
    (b"\0<",): "UTF-16BE",
}
_DECLARATION = re.compile(rb"charset", re.IGNORECASE)


def decoded(content: bytes, labels: list[str], page: PageContent) -> str:
    """`labels` are the charsets that are declared for the content, the most trusted first."""
    found = detect(_DECLARATION.sub(b"", content))  # so that it is a witness of its own
    declared = next(filter(None, map(_encoding_named, labels)), None)
    encoding = found.encoding or _WESTERN
    is_certain = found.bom or encoding in _SELF_EVIDENT
    if wide := next((name for starts, name in _WIDE_STARTS.items() if content.startswith(starts)), None):
        encoding = wide
    elif declared and not is_certain:
        encoding = _checked(declared, found, content, page)
    elif not is_certain and not content.isascii():
        encoding = "UTF-8" if _is_mostly_valid(_text(content, "UTF-8")) else encoding
        _report(page, f"the text's encoding is not declared, and was guessed to be {encoding}")
    text = _text(content, encoding)
    if count := text.count("\ufffd"):
        _report(page, f"{count} of the characters are lost: they stand as \ufffd when read as {encoding}")
    return text.removeprefix("\ufeff")


def _checked(declared: str, found: EncodingMatch, content: bytes, page: PageContent) -> str:
    text = _text(content, declared)
    if not found.encoding or content.isascii() or text == _text(content, found.encoding):
        return declared
    is_other_script = found.language and len(content.translate(None, _ASCII)) >= MIN_EVIDENCE
    if not _is_mostly_valid(text) or (is_other_script and declared == _WESTERN):
        _report(
            page, f"the text is declared as {declared}, which does not fit; it was read as {found.encoding}"
        )
        return found.encoding
    if is_other_script and declared != "UTF-8":
        _report(
            page, f"the text was read as {declared}, as it is declared, but it looks like {found.encoding}"
        )
    return declared


def _is_mostly_valid(text: str) -> bool:
    outside_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") <= MAX_UNDECODED_SHARE * outside_ascii


def _encoding_named(label: str) -> str | None:
    try:
        name = turbohtml.parse(b"", encoding=label).encoding
    except LookupError:
        name = None
    return _legacy_encoding(label) if name in (None, "replacement") else name


def _legacy_encoding(label: str) -> str | None:
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    return name if _LEGACY.fullmatch(name) else None


def _text(content: bytes, encoding: str) -> str:
    return content.decode(encoding if _LEGACY.fullmatch(encoding) else f"whatwg-{encoding}", "replace")


def _report(page: PageContent, message: str) -> None:
    page.report(FindingCode.ENCODING_DOUBTFUL, message)
