"""A message's body as blocks."""

import html
import re
from email.message import Message

from ...document.findings import FindingCode
from ...document.schema import Block
from ...limits import Limits
from ..flowing.content import PageContent
from ..html.blocks import html_blocks, web_page_blocks
from ..html.tree import parse_html
from .mime import content_of, text_of
from .parts import Parts, is_small_picture
from .plain_text import text_blocks

_LINK = re.compile(rb"""<link\b[^<>]*?\bhref=["']([^"'<>]+)["'][^<>]*>""", re.IGNORECASE)
_MEDIA = re.compile(rb"""\smedia=("[^"]*"|'[^']*')""", re.IGNORECASE)
_ARMOURED = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.MULTILINE)


def body_blocks(parts: Parts, page: PageContent, limits: Limits) -> list[Block]:
    blocks: list[Block] = []
    for part in parts.body:
        if part.get_content_type() == "text/html":
            blocks += _markup_blocks(part, parts, page, limits)
        elif is_small_picture(part):
            blocks.append(page.figure(content_of(part)))
        else:
            blocks += _plain_blocks(part, page)
    for part in parts.sealed:
        is_signed = str(part.get_param("smime-type")).lower() == "signed-data"
        _report_sealed(page, "wrapped in its S/MIME signature" if is_signed else "encrypted")
    return blocks


def _markup_blocks(part: Message, parts: Parts, page: PageContent, limits: Limits) -> list[Block]:
    def embedded(address: str) -> bytes | None:
        resource = parts.resource(address)
        return None if resource is None else content_of(resource)

    markup = content_of(part)
    charset = part.get_content_charset()
    if parts.is_web_archive:
        document = parse_html(_LINK.sub(lambda link: _inlined(link, parts), markup), page, charset)
        return web_page_blocks(document, page, limits, embedded)
    if charset and charset != "us-ascii":  # the markup's own declaration is often that of an earlier copy
        return html_blocks(text_of(markup, charset, page), page, limits, embedded=embedded)
    return html_blocks(markup, page, limits, embedded=embedded)


def _inlined(link: re.Match[bytes], parts: Parts) -> bytes:
    """An archive keeps each style sheet as a part, and they tell what is hidden."""
    sheet = parts.resource(html.unescape(link[1].decode("latin-1")))
    if sheet is None or sheet.get_content_type() != "text/css":
        return link[0]
    media = _MEDIA.search(link[0])
    rules = content_of(sheet).decode("ascii", "ignore").replace("</", "< /").encode()
    return b"<style%s>%s</style>" % (media[0] if media else b"", rules)


def _plain_blocks(part: Message, page: PageContent) -> list[Block]:
    text = text_of(content_of(part), part.get_content_charset(), page)
    if _ARMOURED.search(text):
        _report_sealed(page, "encrypted")
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    return text_blocks(text, page, is_flowed=is_flowed, deletes_space=deletes_space)


def _report_sealed(page: PageContent, state: str) -> None:
    message = f"the message is {state}, and was not read; open it in a mail program, and print it to a PDF"
    page.report(FindingCode.MESSAGE_ENCRYPTED, message)
