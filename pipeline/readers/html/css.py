"""The few CSS properties that bear on a page's text, for each element, from its sheets and attributes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from turbohtml import Document, Element
from turbohtml.cssom import StyleDeclaration, StyleSheet

from .pictures import Embedded
from .tree import attribute, names

Properties = dict[str, str]

_PROPERTIES = names(
    "display visibility float white-space vertical-align list-style list-style-type mso-list "
    "font font-family font-size font-style font-weight text-decoration text-decoration-line"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BRACE = re.compile(r"@(?:media|layer|supports)\b[^{};@]*\{|[{}]")
_OTHER_MEDIUM = re.compile(r"\b(not|max-|prefers-|forced-|speech|amzn-)|^(?!.*screen).*print|<", re.I)
_SIMPLE_SELECTOR = re.compile(r"(\w*)\.([\w-]+)")
_CLASS = re.compile(r"\.([\w-]+)")
_SELECTOR_COMMA = re.compile(r",(?![^(),]*\))")


class Cascade:
    """Inheritance is left to the walk through the tree."""

    def __init__(self, document: Document, embedded: Embedded) -> None:
        self._document = document
        self._by_class: dict[str, list[Element]] = defaultdict(list)
        self._from_sheets: dict[Element, Properties] = defaultdict(dict)
        for element in document.select("[class]"):
            for name in attribute(element, "class").split():
                self._by_class[name].append(element)
        rules = [rule for sheet in _sheets(document, embedded) for rule in _rules(sheet)]
        for selector, properties in sorted(rules, key=lambda rule: _specificity(rule[0])):
            for element in self._matching(selector):
                self._from_sheets[element].update(properties)

    def of(self, element: Element) -> Properties:
        from_sheets = self._from_sheets.get(element, {})
        style = element.attr("style")
        return from_sheets | _inline(style) if style else from_sheets

    def _matching(self, selector: str) -> list[Element]:
        """Most rules name a class that the page lacks, or only a class. Those need no search."""
        if simple := _SIMPLE_SELECTOR.fullmatch(selector):
            return [each for each in self._by_class.get(simple[2], ()) if simple[1].lower() in ("", each.tag)]
        is_plain = not any(sign in selector for sign in "([\\")
        if is_plain and not all(name in self._by_class for name in _CLASS.findall(selector)):
            return []
        try:
            return self._document.select(selector)
        except ValueError:  # a pseudo-element, or a selector that a browser would skip too
            return []


def _sheets(document: Document, embedded: Embedded) -> Iterator[str]:
    for element in document.select("style:not(noscript *), link[rel=stylesheet i]"):
        if _OTHER_MEDIUM.search(attribute(element, "media")):
            continue
        if element.tag == "style":
            yield element.text
        elif content := embedded(attribute(element, "href")):
            yield content.decode("utf-8-sig", "replace")


def _rules(sheet: str) -> Iterator[tuple[str, Properties]]:
    for rule in StyleSheet(_on_a_wide_screen(_COMMENT.sub("", sheet))).rules:
        if properties := _relevant(rule.style):
            yield from ((each.strip(), properties) for each in _SELECTOR_COMMA.split(rule.selector_text))


def _on_a_wide_screen(sheet: str) -> str:
    """Unwraps the groups of rules that hold there. The parser skips every other group."""
    unwrapped: list[bool] = []  # for each open brace

    def kept(brace: re.Match[str]) -> str:
        if brace[0] == "}":
            return "" if unwrapped and unwrapped.pop() else "}"
        unwrapped.append(brace[0] != "{" and not _OTHER_MEDIUM.search(brace[0]))
        return "" if unwrapped[-1] else brace[0]

    return _BRACE.sub(kept, sheet)


def _specificity(selector: str) -> tuple[int, int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:")), len(selector.split())


@lru_cache(maxsize=4096)
def _inline(style: str) -> Properties:
    return _relevant(StyleDeclaration.parse(style))


def _relevant(style: StyleDeclaration) -> Properties:
    return {name: style[name].lower() for name in style.properties() if name in _PROPERTIES}
