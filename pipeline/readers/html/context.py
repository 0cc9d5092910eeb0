"""What each element makes of the text inside it: a heading, an item, code, a caption, and its type."""

import re

from turbohtml import Element

from ....layout.regions import Kind
from .css import Cascade, Properties
from .flow import Context
from .lists import Counter, Item, word_item
from .tree import attribute, number_in
from .typography import font_of, size_of, styles_of

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PREFORMATTED = ("pre", "xmp", "listing", "plaintext")
_LISTS = ("ul", "ol", "menu", "dir")
_LANGUAGE = re.compile(r"(?:\b(?:language|lang|highlight(?:-source)?)-|brush: ?|sourceCode )([\w+#]+)")
_NO_LANGUAGE = ("default", "none", "text", "plaintext")


def context_in(element: Element, cascade: Cascade, outer: Context) -> Context:
    tag = element.tag
    css = cascade.of(element)
    context = outer
    styles = styles_of(tag, css, outer.styles)
    size = size_of(element, tag, css, outer.size)
    if css or tag == "font" or outer.has_boxes or (styles, size) != (outer.styles, outer.size):
        white_space = css.get("white-space")
        context = outer._replace(
            styles=styles,
            size=size,
            font=font_of(element, css) or outer.font,
            keeps_lines=white_space.startswith(("pre", "break")) if white_space else outer.keeps_lines,
            is_visible=css["visibility"] != "hidden" if "visibility" in css else outer.is_visible,
            has_boxes=css.get("display", "").endswith(("flex", "grid")),
        )
    if outer.kind.is_furniture or outer.kind is Kind.CODE:
        return context
    return _with_role(element, css, cascade, context)


def _with_role(element: Element, css: Properties, cascade: Cascade, context: Context) -> Context:
    tag = element.tag
    if level := _heading_level(element):
        return context._replace(kind=Kind.HEADING, level=level)
    if tag in _PREFORMATTED:
        return context._replace(kind=Kind.CODE, language=_language(element))
    if tag in ("caption", "figcaption"):
        return context._replace(kind=Kind.CAPTION)
    if tag == "dt":
        return context._replace(is_term=True)
    if tag in _LISTS:
        counter = Counter(element, css, context.counter.level + 1 if context.counter else 1)
        return context._replace(kind=Kind.PARAGRAPH, counter=counter, item=None)
    if tag == "li":
        return context._replace(item=context.counter.item(element, css) if context.counter else Item(1, None))
    if "mso-list" in css and (item := word_item(element, css, cascade)):
        return context._replace(item=item)
    return context


def _heading_level(element: Element) -> int | None:
    if element.attr("role") == "heading":
        return max(1, number_in(element, "aria-level", 2))
    return 1 if element.attr("class") == "MsoTitle" else _HEADINGS.get(element.tag)


def _language(pre: Element) -> str | None:
    """Highlighters name it on the code inside, on the <pre>, or on one of two wrappers."""
    parent = pre.parent
    for element in (pre.select_one("code"), pre, parent, parent.parent if parent else None):
        if isinstance(element, Element):
            named = _LANGUAGE.search(attribute(element, "class"))
            if language := element.attr("data-lang") or element.attr("data-language") or (named and named[1]):
                return None if language in _NO_LANGUAGE else language
    return None
