"""HTML to blocks, for a web page, a book's chapter, an email's body or a part of a Word file."""

from turbohtml import Document

from ...document.findings import FindingCode
from ...document.schema import Block
from ...limits import Limits
from ..flowing.content import PageContent
from .furniture import furniture_of
from .headings import promote_styled_headings
from .pictures import Embedded, nothing_embedded
from .tree import parse_html
from .walk import Walk

MAX_PLACEHOLDER_LENGTH = 30  # of "Loading…" and the like
MAX_SHELL_LENGTH = 500  # of the menus and notices around the place that a script fills
MAX_HIDDEN_LENGTH = 2000  # in such a shell, more is the content itself, which a script reveals

_WRITTEN = ":is(h1, h2, h3, p, td, li, img):not(noscript *)"
_EMPTY_MOUNT = ":is(#root, #app, #__next, app-root, main):empty"
_FRAMES = "frame[src], iframe[src], iframe[srcdoc]"
_SCRIPTS = "script:not([type*=json], [type^=math])"


def html_blocks(
    markup: bytes | str,
    page: PageContent,
    limits: Limits,
    *,
    charset: str | None = None,
    embedded: Embedded = nothing_embedded,
) -> list[Block]:
    """Of markup inside another format, which declares `charset`, and holds the `embedded` pictures.

    Findings, pictures and footnotes go to `page`. Raises `ReadError` past a limit.
    """
    document = parse_html(markup, page, charset)
    return Walk(document, page, limits, embedded, {}).read()


def web_page_blocks(
    document: Document, page: PageContent, limits: Limits, embedded: Embedded = nothing_embedded
) -> list[Block]:
    """Of a whole page, whose site's navigation becomes furniture."""
    walk = Walk(document, page, limits, embedded, furniture_of(document))
    blocks = walk.read()
    if not _content_length(blocks):  # it is all navigation, or hidden until a script shows it
        walk = Walk(document, page, limits, embedded, {}, shows_hidden=True)
        blocks = walk.read()
    promote_styled_headings(blocks)
    _report_absent_content(document, _content_length(blocks), walk.hidden_length, page)
    return blocks


def _content_length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks if not block.kind.is_furniture)


def _report_absent_content(document: Document, length: int, hidden_length: int, page: PageContent) -> None:
    is_empty = length <= MAX_PLACEHOLDER_LENGTH
    is_bare = is_empty and not document.select_one(_WRITTEN)
    awaits_content = hidden_length > MAX_HIDDEN_LENGTH or document.select_one(_EMPTY_MOUNT)
    is_shell = is_bare or (length <= MAX_SHELL_LENGTH and awaits_content)
    if document.select_one("frameset") or (is_empty and document.select_one(_FRAMES)):
        message = "the page's content is in frames, which are other files; convert those"
    elif is_shell and document.select_one(_SCRIPTS):
        message = (
            "the page has no text until its scripts run; print it to a PDF in a browser, and convert that"
        )
    else:
        return
    page.report(FindingCode.CONTENT_ELSEWHERE, message)
