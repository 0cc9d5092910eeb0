"""SmartArt's text as a nested list, as its text pane shows it."""

from collections import defaultdict
from collections.abc import Iterator

from ....layout.regions import Kind
from ...document.errors import ReadError
from ...document.findings import FindingCode
from ...document.schema import Block
from ..flowing.content import PageContent
from .drawing_text import body_spans, integer
from .markup import Element, qn
from .package import Part
from .pictures import read_picture

MAX_LEVEL = 9


def read_smartart(reference: Element, owner: Part, page: PageContent) -> list[Block]:
    """`reference` is a `dgm:relIds` in `owner`."""
    try:
        if data := owner.related(reference.get(qn("r:dm"))):
            return list(_blocks(data, page))
    except ReadError:  # the rest of the page can be read without it
        pass
    page.report(FindingCode.OBJECT_UNREAD, "a SmartArt diagram is damaged, or is missing from the file")
    return []


def _blocks(data: Part, page: PageContent) -> Iterator[Block]:
    for point, level in _outline(data.xml):
        if spans := body_spans(point, data):
            yield page.text(spans, Kind.LIST_ITEM, level=level)
    for id in dict.fromkeys(blip.get(qn("r:embed")) for blip in data.xml.iter(qn("a:blip"))):
        yield from read_picture(id, "", data, page)


def _outline(model: Element) -> Iterator[tuple[Element, int]]:
    """Depth first from the root, and then any point that no connection leads to."""
    points = sorted(model.iter(qn("dgm:pt")), key=lambda point: point.get("type") != "doc")
    unread = {point.get("modelId"): point for point in points if point.get("type") != "pres"}
    children = _children(model)
    pending = [(id, 1) for id in reversed(unread)]
    while pending:
        id, level = pending.pop()
        if (point := unread.pop(id, None)) is None:
            continue
        yield point, level
        if any(text.strip() for text in point.itertext()):
            level = min(level + 1, MAX_LEVEL)
        pending += ((child, level) for child in reversed(children[id]))


def _children(model: Element) -> dict[str | None, list[str | None]]:
    """With the labels of the arrows that lead to each child and on from it."""
    children: dict[str | None, list[str | None]] = defaultdict(list)
    for link in sorted(model.iter(qn("dgm:cxn")), key=lambda link: integer(link, "srcOrd")):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")] += [link.get(end) for end in ("parTransId", "destId", "sibTransId")]
    return children
