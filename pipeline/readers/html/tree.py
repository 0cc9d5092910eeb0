"""Markup to the tree that a browser would build, within the limit on nesting."""

import html
import re
from collections.abc import Iterator

import turbohtml
from turbohtml import Document, Element, Node

from ...document.errors import ErrorCode, ReadError
from ...document.findings import FindingCode
from ..flowing.content import PageContent
from ..flowing.encodings import decoded

MAX_NESTING = 64  # of tables and lists in one another, and of a formula's parts
MAX_TREE_DEPTH = 512  # the parser, as browsers do, sets deeper elements side by side
DECLARATION_BYTES = 2**16  # a charset is sought in so many

_NESTING = ("table", "ul", "ol")
_BLOCK_WRAPPER = re.compile(r"</?(?:div|center|blockquote|section)(?:\s[^<>]*)?>", re.IGNORECASE)
_INLINE_WRAPPER = re.compile(r"</?(?:font|span|b|i|u|em|strong|small|big|o:p)(?:\s[^<>]*)?>", re.IGNORECASE)
_DECLARATION = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=[\s\"']*([\w:.-]+)", re.I | re.S
)
_XHTML = re.compile(r"<\?xml\s|<html\s[^<>]*xmlns=[\"']http://www.w3.org/1999/xhtml")
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_SELF_CLOSED = re.compile(rf"<(?!(?:{_VOID})[\s/])([\w:.-]++)((?:\s[^<>]*[\s\"'])?\s?)/>", re.IGNORECASE)
_CDATA = re.compile(r"(?<![/*])(?<![/*] )<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_NUMBER = re.compile(r"\s*([-+]?\d{1,9})", re.ASCII)


def parse_html(markup: bytes | str, page: PageContent, charset: str | None = None) -> Document:
    """`charset` is the one that a container declares. Raises `ReadError`."""
    text = markup if isinstance(markup, str) else decoded(markup, _labels(markup, charset), page)
    if _XHTML.search(text, 0, DECLARATION_BYTES):
        text = _xhtml_as_html(text)
    document = _tree(text)
    if _is_flattened(document):  # its deepest tables would lose their cells, and its scripts become text
        document = _tree(_INLINE_WRAPPER.sub("", _BLOCK_WRAPPER.sub("<hr>", text)))
        if _is_flattened(document):
            raise too_deep("tags", MAX_TREE_DEPTH)
        message = "hundreds of tags are never closed, so styles were ignored, and hidden text may show"
        page.report(FindingCode.LAYOUT_DOUBTFUL, message)
    return document


def _labels(markup: bytes, charset: str | None) -> list[str]:
    own = [label.decode() for label in _DECLARATION.findall(markup, 0, DECLARATION_BYTES) if label]
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    own = ["utf-8" if label.lower().startswith(("utf-16", "unicode")) else label for label in own]
    return [charset, *own] if charset else own


def _xhtml_as_html(text: str) -> str:
    """In HTML, `<title/>` would swallow the page. An XML parser would refuse the many that are ill-formed."""
    text = _CDATA.sub(lambda section: html.escape(section[1], quote=False), text)
    return _SELF_CLOSED.sub(r"<\1\2></\1>", text)


def _tree(text: str) -> Document:
    return turbohtml.parse(text, positions=False, allow_declarative_shadow_roots=False)


def _is_flattened(document: Document) -> bool:
    """Whether it is as deep as the parser goes. Raises `ReadError` past the limit on tables and lists."""
    depths: dict[Node | None, tuple[int, int]] = {}  # of all elements, and of tables and lists
    for element in document.iter_elements():
        depth, nesting = depths.get(element.parent, (0, 0))
        if element.tag in _NESTING:
            nesting += 1
        if nesting > MAX_NESTING:
            raise too_deep("tables or lists")
        if depth + 1 >= MAX_TREE_DEPTH:
            return True
        depths[element] = depth + 1, nesting
    return False


def too_deep(what: str, limit: int = MAX_NESTING) -> ReadError:
    cause = f"{what} are nested over {limit} deep; print the page to a PDF, and convert that"
    return ReadError(ErrorCode.NESTED_TOO_DEEP, cause)


def title_of(document: Document) -> str | None:
    title = document.select_one("title:not(svg *)")
    return (words_of(title) or None) if title else None


def enclosing(element: Element, selector: str) -> Element | None:
    parent = element.parent
    return parent.closest(selector) if isinstance(parent, Element) else None


def child_elements(element: Element) -> Iterator[Element]:
    return (child for child in element if isinstance(child, Element))


def local_name(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def attribute(element: Element, name: str) -> str:
    return element.attr(name) or ""


def number_in(element: Element, name: str, default: int) -> int:
    """As browsers read it: "2px" is 2."""
    number = _NUMBER.match(attribute(element, name))
    return int(number[1]) if number else default


def words_of(element: Element) -> str:
    return " ".join(element.text.split())


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())
