"""A book's table of contents, from EPUB 3's navigation document or EPUB 2's NCX."""

from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from ...document.errors import ReadError
from ..flowing.content import PageContent
from ..formats import Format
from ..html.tree import attribute, parse_html, words_of
from .book import Book, resolved

_NCX = "application/x-dtbncx+xml"


class Entry(NamedTuple):
    level: int  # from 1
    title: str
    path: str


def contents_of(book: Book) -> list[Entry]:
    try:
        entries = list(_from_navigation(book)) or list(_from_ncx(book))
    except ReadError:  # the chapters can be read without it
        return []
    return [entry for entry in entries if entry.title]


def _from_navigation(book: Book) -> Iterator[Entry]:
    item = next((item for item in book.items.values() if "nav" in item.properties.split()), None)
    if not item:
        return
    document = parse_html(book.read(item.path) or b"", PageContent(Format.EPUB, 1))
    contents = document.select_one(r"nav[epub\:type~=toc]") or document.select_one("nav")
    for link in contents.select("a[href]") if contents else ():
        level = sum(isinstance(each, Element) and each.tag == "li" for each in link.ancestors)
        yield Entry(max(level, 1), words_of(link), resolved(item.path, attribute(link, "href")))


def _from_ncx(book: Book) -> Iterator[Entry]:
    item = next((item for item in book.items.values() if item.media_type == _NCX), None)
    if not item:
        return
    for point in book.xml(item.path).iter("{*}navPoint"):
        level = 1 + sum(1 for _ in point.iterancestors("{*}navPoint"))
        title = " ".join(point.findtext("{*}navLabel/{*}text", "").split())
        if (content := point.find("{*}content")) is not None:
            yield Entry(level, title, resolved(item.path, content.get("src", "")))
