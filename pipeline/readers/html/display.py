"""Whether an element is shown, and how it is set apart from the text around it."""

from enum import Enum, auto

from turbohtml import Element

from ....layout.regions import Kind
from .css import Properties
from .flow import Context, Flow
from .tree import attribute, names

MAX_SCRIPT_NOTICE = 300  # characters of a <noscript> that only asks for scripts

_BLOCKS = names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol "
    "p plaintext pre search section summary table tr ul xmp"
)
_SPACED = frozenset(["td", "th", "button", "label", "text"])  # the last is SVG's
_NEVER_TEXT = names(
    "head title script style iframe noembed audio video datalist rp xml desc defs metadata ix:header"
)
# A heading's permalink and edit button, a listing's line numbers, a print edition's page numbers.
_TRIMMINGS = names("headerlink hash-link anchorjs-link mw-editsection linenos lineno pagenum")


class Box(Enum):
    INLINE = auto()
    QUOTED = auto()
    SPACED = auto()
    LINE = auto()
    BLOCK = auto()

    def open(self, flow: Flow, context: Context) -> None:
        self._part(flow, context, "“")

    def close(self, flow: Flow, context: Context) -> None:
        self._part(flow, context, "”")

    def _part(self, flow: Flow, context: Context, quotation_mark: str) -> None:
        if self is Box.BLOCK:
            flow.end_block()
        elif self is Box.LINE:
            flow.end_line()
        elif self is Box.SPACED:
            flow.space()
        elif self is Box.QUOTED:
            flow.write(quotation_mark, context)


def box_of(element: Element, css: Properties, outer: Context, is_furniture: bool) -> Box:
    tag = element.tag
    display = css.get("display", "")
    if is_furniture:
        return Box.BLOCK
    if outer.kind is Kind.CODE:
        return Box.LINE if tag in _BLOCKS or display == "block" else Box.INLINE
    if tag in ("div", "p") and display.startswith(("inline", "table-cell")):
        return Box.INLINE if display == "inline" else Box.SPACED
    if tag in _BLOCKS or element.attr("role") == "heading":
        return Box.BLOCK
    if display in ("block", "list-item") and "float" not in css:  # a floating letter is a drop cap
        return Box.LINE
    if tag in _SPACED or outer.has_boxes or display == "table-cell":
        return Box.SPACED
    return Box.QUOTED if tag == "q" else Box.INLINE


def is_never_text(element: Element) -> bool:
    tag = element.tag
    if tag == "noscript":
        return len(element.text) < MAX_SCRIPT_NOTICE and "javascript" in element.text.lower()
    if tag == "template":
        return element.attr("shadowrootmode") is None
    return tag in _NEVER_TEXT or not _TRIMMINGS.isdisjoint(attribute(element, "class").split())


def is_hidden(element: Element, css: Properties) -> bool:
    """A tab or a folded section is a click away, and so counts as shown."""
    if "display" in css:
        is_unseen = css["display"] == "none"
    else:
        is_closed = element.tag == "dialog" and element.attr("open") is None
        is_unseen = is_closed or element.attr("hidden") not in (None, "until-found")
    return is_unseen and not element.matches("[role=tabpanel], .tab-pane, .collapse, .tabbed-block")
