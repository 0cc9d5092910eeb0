"""What floats over a sheet: pictures, text boxes, tick boxes and charts."""

from collections.abc import Iterator
from typing import NamedTuple

from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ....limits import Limits
from ...flowing.content import PageContent
from ..charts import read_chart
from ..drawing_text import paragraph_spans
from ..markup import Element, local_name, qn
from ..package import Part
from ..smartart import read_smartart
from .areas import whole_number
from .rich_values import picture_of
from .styles import is_on


class Floating(NamedTuple):
    row: int  # of its top left corner
    column: int
    last_row: int
    blocks: list[Block]


class Drawings:
    def __init__(self, sheet: Part, content: PageContent, limits: Limits) -> None:
        self._sheet = sheet
        self._content = content
        self._limits = limits
        self._ticks = dict(_ticks(sheet))

    def floating(self) -> list[Floating]:
        """From the top."""
        found = []
        for drawing in self._sheet.every("drawing"):
            for anchor in drawing.xml:
                top = _edge(anchor, "from", "row")
                bottom = max(top, _edge(anchor, "to", "row"))
                blocks = list(self._blocks(anchor, drawing))
                found.append(Floating(top, _edge(anchor, "from", "col"), bottom, blocks))
        return sorted(found, key=lambda each: (each.row, each.column))

    def _blocks(self, group: Element, drawing: Part) -> Iterator[Block]:
        for shape in group:
            properties = shape.find("*/{*}cNvPr")
            if properties is None:
                continue
            if _is_hidden(properties):
                if shape.findtext(qn(".//a:t")):
                    self._content.report(FindingCode.HIDDEN_TEXT, "a hidden shape was left out")
                continue
            match local_name(shape):
                case "grpSp":
                    yield from self._blocks(shape, drawing)
                case "sp":
                    yield from self._text(shape, drawing, self._ticks.get(properties.get("id"), ""))
                case "graphicFrame":
                    yield from self._graphic(shape, drawing)
                case "pic":
                    yield self._figure(picture_of(shape, drawing), properties.get("descr", ""))

    def _figure(self, picture: Part | None, description: str) -> Block:
        figure = self._content.figure(picture.content if picture else None, description)
        if not figure.image:
            message = "a picture is only linked, or is of a kind that cannot be drawn, such as EMF"
            self._content.report(FindingCode.OBJECT_UNREAD, message)
        return figure

    def _text(self, shape: Element, drawing: Part, tick: str) -> Iterator[Block]:
        lines = [paragraph_spans(paragraph, drawing) for paragraph in shape.iter(qn("a:p"))]
        first, *others = lines or [[]]
        yield from map(self._content.text, [[Span(text=tick), *first], *others])

    def _graphic(self, frame: Element, drawing: Part) -> Iterator[Block]:
        for chart in frame.iter(qn("c:chart"), qn("cx:chart")):
            yield from read_chart(chart, drawing, self._content, self._limits)
        for diagram in frame.iter(qn("dgm:relIds")):
            yield from read_smartart(diagram, drawing, self._content)


def _edge(anchor: Element, corner: str, axis: str) -> int:
    return whole_number(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}") or "0") + 1


def _is_hidden(properties: Element) -> bool:
    """A form control's shape is marked so only because an older one is drawn in its place."""
    return is_on(properties, "hidden", "0") and properties.find(".//{*}compatExt") is None


def _ticks(sheet: Part) -> Iterator[tuple[str | None, str]]:
    """The sign of each tick box, by the id of its shape."""
    for control in sheet.xml.iterfind("{*}controls/{*}control"):
        state = sheet.related(control.get(qn("r:id")))
        if state and state.xml.get("objectType") in ("CheckBox", "Radio"):
            yield control.get("shapeId"), "☑ " if state.xml.get("checked") == "Checked" else "☐ "
