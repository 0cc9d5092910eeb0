"""The email reader. A message is a page, and a mailbox has one for each message."""

import re
from collections.abc import Iterator
from email.message import Message
from functools import partial

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.errors import ReadError
from ...document.file_info import FileInfo
from ...document.findings import FindingCode
from ...document.schema import Block, Span
from ...document.spans import LINE_END
from ..attachments import Attachment, printable_name
from ..detection import Input
from ..flowing.content import PageContent
from ..formats import Format
from ..interface import FlowingPage
from ..signatures import is_mail
from .body import body_blocks
from .mime import content_of, field_text, file_name_of, parse_message
from .parts import Parts

MAX_HEAD_BYTES = 2**16

_FIELDS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date")
_POSTMARK = re.compile(rb"^From [^\n]*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


class MailReader:
    def __init__(self, source: Input) -> None:
        self._limits = source.limits
        self._messages = _messages(source.path.read_bytes())

    def describe(self) -> FileInfo:
        """The title is on the first page. Whether there are attachments shows when they are unpacked."""
        return FileInfo(len(self._messages), is_container=True)

    def read_page(self, number: int) -> FlowingPage:
        page = PageContent(Format.EML.value, number)
        message = parse_message(self._messages[number - 1])
        parts = Parts(message)
        subject = [Span(text=field_text(message.get("subject", ""), parts.charset, page))]
        title = page.text(subject, Kind.TITLE if number == 1 else Kind.HEADING)
        names = [attachment.name for attachment in _attachments(parts, page, number)]
        body = body_blocks(parts, page, self._limits)
        _report_oddities(parts, page)
        if not parts.is_web_archive:
            return page.finish([title, _envelope(message, parts, names, page), *body])
        has_title = any(block.kind.is_heading and block.level == 1 for block in body)
        return page.finish(body if has_title else [title, *body])

    def attachments(self) -> Iterator[Attachment]:
        for number, content in enumerate(self._messages, 1):
            try:
                parts = Parts(parse_message(content))
            except ReadError:  # its page will say so
                continue
            yield from _attachments(parts, PageContent(Format.EML.value, number), number)


def _messages(content: bytes) -> list[bytes]:
    """In an mbox, a postmark line stands before each. A line of text may begin with "From " too."""
    marks = [
        mark
        for mark in _POSTMARK.finditer(content)
        if is_mail(content[mark.end() : mark.end() + MAX_HEAD_BYTES])
    ]
    if not marks or content[: marks[0].start()].removeprefix(b"\xef\xbb\xbf").strip():
        return [content]
    stops = [*(mark.start() for mark in marks[1:]), len(content)]
    return [
        _ESCAPED_FROM.sub(rb"\1", content[mark.end() : stop]) for mark, stop in zip(marks, stops, strict=True)
    ]


def _envelope(message: Message, parts: Parts, attached: list[str], page: PageContent) -> Block:
    fields = {
        name: ", ".join(field_text(value, parts.charset, page) for value in message.get_all(name, []))
        for name in _FIELDS
    }
    fields["Attachments"] = ", ".join(map(printable_name, attached))
    spans: list[Span] = []
    for name, value in fields.items():
        if value:
            spans += [Span(text=f"{name}:", styles=(Style.BOLD,)), Span(text=f" {value}"), LINE_END]
    return page.text(spans)


def _attachments(parts: Parts, page: PageContent, number: int) -> Iterator[Attachment]:
    invitations: set[bytes] = set()
    for part in parts.attached:
        if part.get_content_type() in ("text/calendar", "application/ics"):  # often there in both forms
            words = b"".join(content_of(part).split())
            if words in invitations:
                continue
            invitations.add(words)
        load = partial(content_of, part)
        yield Attachment(
            _name(part, parts, page), number, load, part.get_content_type(), part.get_content_charset()
        )


def _name(part: Message, parts: Parts, page: PageContent) -> str:
    """Its file's name, or else an enclosed message's subject, or else its type."""
    name = file_name_of(part, parts.charset, page)
    if not name and part.get_content_type() in ("message/rfc822", "message/global"):
        enclosed = parse_message(content_of(part), only_fields=True)
        name = field_text(enclosed.get("subject", ""), enclosed.get_content_charset(), page)
    return name or part.get_content_type()


def _report_oddities(parts: Parts, page: PageContent) -> None:
    if parts.trifles:
        names = ", ".join(repr(printable_name(_name(part, parts, page))) for part in parts.trifles)
        page.report(FindingCode.ATTACHMENTS, f"signatures, keys or visiting cards were not read: {names}")
    if parts.is_damaged:
        message = "the message is cut short or its parts are damaged, so some of it may be missing"
        page.report(FindingCode.POSSIBLE_DAMAGE, message)
