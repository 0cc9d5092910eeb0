"""What floats over a sheet: pictures, text boxes and charts."""

from collections.abc import Iterator
from typing import NamedTuple

from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ....limits import Limits
from ...flowing.content import PageContent
from ..markup import Element, local_name, qn
from ..package import Part
from .areas import whole_number
from .styles import is_on


class Floating(NamedTuple):
    row: int  # of its top left corner
    column: int
    blocks: list[Block]


def floating_objects(sheet: Part, content: PageContent, limits: Limits) -> list[Floating]:
    return [
        Floating(
            _corner(anchor, "row"), _corner(anchor, "col"), list(_blocks(anchor, drawing, content, limits))
        )
        for drawing in sheet.every("drawing")
        for anchor in drawing.xml
    ]


def _corner(anchor: Element, axis: str) -> int:
    return whole_number(anchor.findtext(f"{{*}}from/{{*}}{axis}") or "0") + 1


def _blocks(group: Element, drawing: Part, content: PageContent, limits: Limits) -> Iterator[Block]:
    for shape in group:
        properties = shape.find("*/{*}cNvPr")
        if properties is None:
            continue
        if is_on(properties, "hidden", "0"):
            if shape.findtext(qn(".//a:t")):
                content.report(FindingCode.HIDDEN_TEXT, "a hidden shape was left out")
            continue
        match local_name(shape):
            case "grpSp":
                yield from _blocks(shape, drawing, content, limits)
            case "sp":
                for paragraph in shape.iter(qn("a:p")):
                    yield content.text(map(_span, paragraph.iter(qn("a:t"), qn("a:br"))))
            case "pic":
                blip = shape.find(qn(".//a:blip"))
                picture = None if blip is None else drawing.related(blip.get(qn("r:embed")))
                yield content.figure(picture.content if picture else None, properties.get("descr", ""))


def _span(element: Element) -> Span:
    return Span(text="\n" if local_name(element) == "br" else element.text or "")
