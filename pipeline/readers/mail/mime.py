"""A message's parts and header fields as text. The standard library finds them, and we decode them."""

import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32

from ...document.errors import ErrorCode, ReadError
from ..flowing.content import PageContent
from ..flowing.encodings import decoded

MAX_NESTING = 64  # of parts in one another

_FOLD = re.compile(r"\r?\n(?=[ \t])")
_WHOLE_PARAMETER = re.compile(r";\s*(\w+)\*=[^;]*")
_ENCODED_WORD = r"=\?[^?\s]+\?[bq]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*", re.IGNORECASE | re.ASCII)
_SAY_NOTHING = ("", "us-ascii", "ascii", "unknown-8bit")  # of bytes outside ASCII
# Mail programs write these, and browsers do not read them.
_MAIL_CODECS = {
    "utf-7": "utf-7",
    "unicode-1-1-utf-7": "utf-7",
    "iso-2022-kr": "iso2022_kr",
    "hz-gb-2312": "hz",
    "ibm437": "cp437",
    "ibm850": "cp850",
    "cp850": "cp850",
}


class _RawFields(Compat32):
    """The other policies replace the bytes of a field that is not UTF-8, and say nothing."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = _FOLD.sub("", value).strip()
        # The library fails on a parameter that is given both whole and in numbered pieces.
        return _WHOLE_PARAMETER.sub(lambda whole: "" if f"{whole[1]}*0" in value else whole[0], value)


class _Part(Message):
    """An enclosed message stays the bytes that it is, which the library would parse and not give back."""

    def get_content_type(self) -> str:
        return super().get_content_type().replace("message/delivery-status", "text/delivery-status")

    def get_content_maintype(self) -> str:
        return super().get_content_maintype().replace("message", "application")


def parse_message(content: bytes, *, only_fields: bool = False) -> Message:
    start = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        return BytesParser(_Part, policy=_RawFields()).parsebytes(start, only_fields)
    except RecursionError:
        raise too_deep() from None


def too_deep() -> ReadError:
    cause = f"the message's parts are nested over {MAX_NESTING} deep; print it to a PDF, and convert that"
    return ReadError(ErrorCode.NESTED_TOO_DEEP, cause)


def children_of(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def content_of(part: Message) -> bytes:
    """Without its transfer encoding."""
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def text_of(content: bytes, charset: str | None, page: PageContent) -> str:
    label = (charset or "").lower().partition("*")[0]  # a language may follow
    if codec := _MAIL_CODECS.get(label):
        content = content.decode(codec, "replace").encode()
        label = "utf-8"
    return decoded(content, [] if label in _SAY_NOTHING else [label], page) if content else ""


def field_text(value: str, charset: str | None, page: PageContent) -> str:
    """`charset` is the body's, which is the best guess for bytes that stand raw in a field."""
    if not value.isascii() or "\x1b" in value:
        value = text_of(value.encode("utf-8", "surrogateescape"), charset, page)
    return " ".join(_ENCODED_WORDS.sub(lambda words: _decoded_words(words[0], page), value).split())


def raw_file_name(part: Message) -> str | tuple[str | None, str | None, str]:
    return part.get_param("filename", header="content-disposition") or part.get_param("name") or ""


def file_name_of(part: Message, charset: str | None, page: PageContent) -> str:
    name = raw_file_name(part)
    if isinstance(name, tuple):  # RFC 2231, with a character for each byte
        label, _, text = name
        return text_of(text.encode("latin-1", "surrogateescape"), label, page)
    return field_text(name, charset, page)


def _decoded_words(words: str, page: PageContent) -> str:
    """Neighbours are joined as bytes, since a character may be split between them."""
    try:
        pieces = decode_header(words)
    except HeaderParseError:
        return words
    return "".join(
        text_of(piece, label, page) if isinstance(piece, bytes) else piece for piece, label in pieces
    )
