"""A site's navigation, banner and footer, which surround a page's content. In doubt, a part is content."""

import re

from turbohtml import Document, Element

from ....layout.regions import Kind
from .tree import attribute, child_elements, enclosing

MIN_LINKED_SHARE = 0.5  # of the text of a menu
MIN_LINKS = 2
MAX_UNLINKED_LENGTH = 600  # a landmark with more prose may hold content, or lack its end tag

_MAIN = "main, [role=main]"
_SECTIONS = f"{_MAIN}, article, section, aside, blockquote, figure, table, li"
_NAVIGATION = "nav, search, [role=navigation], [role=search], [role=menu], [role=menubar]"
_BANNERS = "header, footer, [role=banner], [role=contentinfo]"
_NAMED = ":is(div, ul, table, aside, section, td, p, a):is([class], [id])"
_MENU_NAME = re.compile(
    r"(?<![a-z])((top|main|sub|side|site)?(nav|menu)(bar|igation|header|footer)?|breadcrumbs?|"
    r"(sphinx)?sidebar|footer|masthead|skip|jump)(?![a-z])"
)


def furniture_of(document: Document) -> dict[Element, Kind]:
    parts = [part for part in document.select(_NAVIGATION) if _has_little_prose(part)]
    parts += filter(_is_banner, document.select(_BANNERS))
    parts += (part for part in document.select(_NAMED) if _has_menu_name(part) and _is_menu(part))
    parts += filter(_is_menu, _beside_main(document))
    # Among several top headings, one with a link or a logo is the site's name.
    title = "h1:not(:has(a, img))" if len(document.select("h1")) > 1 else "h1"
    furniture = {}
    for part in parts:
        if not part.select_one(f"{_MAIN}, {title}"):
            furniture[part] = _kind(part)
        elif part.matches(_BANNERS):  # its title stays, and its menus go
            furniture |= dict.fromkeys(filter(_is_menu, part.select("ul")), Kind.PAGE_HEADER)
    return furniture


def _is_banner(part: Element) -> bool:
    """Without links, a header or a footer is the document's own: its title, its author, its small print."""
    is_of_page = not enclosing(part, _SECTIONS)
    return is_of_page and len(part.select("a[href]")) >= MIN_LINKS and _has_little_prose(part)


def _has_menu_name(part: Element) -> bool:
    return bool(_MENU_NAME.search(f"{attribute(part, 'class')} {attribute(part, 'id')}".lower()))


def _beside_main(document: Document) -> list[Element]:
    mains = document.select(_MAIN)
    if len(mains) != 1:
        return []
    ancestors = (each for each in mains[0].ancestors if isinstance(each, Element) and each.tag != "html")
    return [part for ancestor in ancestors for part in child_elements(ancestor) if part != mains[0]]


def _is_menu(part: Element) -> bool:
    if part.tag == "a":
        return attribute(part, "href").startswith("#") and not enclosing(part, "p, li, td, h1, h2, h3, h4")
    linked, unlinked = _lengths(part)
    return linked > MIN_LINKED_SHARE * (linked + unlinked) and unlinked <= MAX_UNLINKED_LENGTH


def _has_little_prose(part: Element) -> bool:
    return _lengths(part)[1] <= MAX_UNLINKED_LENGTH


def _lengths(part: Element) -> tuple[int, int]:
    """Of its text in links, and of the rest."""
    linked = sum(map(_length, part.select("a[href]")))
    unshown = sum(map(_length, part.select("script, style, select")))
    return linked, max(0, _length(part) - linked - unshown)


def _length(element: Element) -> int:
    return sum(map(len, element.text.split()))


def _kind(part: Element) -> Kind:
    if part.matches("footer, [role=contentinfo], #footer, .footer"):
        return Kind.PAGE_FOOTER
    return Kind.PAGE_HEADER if part.matches("header, [role=banner]") else Kind.PAGE_MARGIN
