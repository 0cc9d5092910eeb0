"""Pictures, text boxes, groups of shapes, charts and embedded objects, in DrawingML or in the older VML."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .....layout.geometry import Box
from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ...flowing.embedded import without_headings
from ..charts import read_chart
from ..drawing_text import body_spans
from ..markup import Element, local_name, qn
from ..pictures import read_picture, related_file
from ..smartart import read_smartart
from .context import Context
from .properties import integer

EMU_PER_POINT = 12700

_POINTS_PER_UNIT = {"in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75}
_VML_LENGTH = re.compile(r"(?:^|;)\s*(?:margin-)?(left|top|width|height)\s*:\s*(-?\d*\.?\d+)([a-z]*)")
_GROUPS = ("wgp", "grpSp", "wpc", "group", "lockedCanvas")
_LEAVES = ("chart", "relIds", "textpath", "txSp", "control", "contentPart")


class Drawing(NamedTuple):
    blocks: list[Block]
    place: Box | None = None  # of one that floats


def read_drawing(drawing: Element, context: Context) -> Drawing:
    """Of a `w:drawing`, a `w:pict` or a `w:object`."""
    if (embedded := drawing.find(qn("o:OLEObject"))) is not None:
        return Drawing(_embedded_object(embedded, drawing, context))
    properties = drawing.find(qn("*/wp:docPr"))
    description = "" if properties is None else properties.get("descr", "")
    return Drawing(list(_blocks(drawing, context, description)), _floating_place(drawing))


def in_reading_order(drawings: list[Drawing]) -> list[Block]:
    """Those in the line first. Then those that float, in rows from the top: they are stored in any order."""
    blocks = [block for drawing in drawings if not drawing.place for block in drawing.blocks]
    floating = [(drawing.place, drawing.blocks) for drawing in drawings if drawing.place and drawing.blocks]
    rows: list[list[tuple[Box, list[Block]]]] = []
    for place, own in sorted(floating, key=lambda each: each[0].y0):
        if not rows or place.y0 >= min(other.centre[1] for other, _ in (rows[-1][0], rows[-1][-1])):
            rows.append([])
        rows[-1].append((place, own))
    for row in rows:
        blocks += (block for _, own in sorted(row, key=lambda each: each[0].x0) for block in own)
    return blocks


def _blocks(element: Element, context: Context, description: str) -> Iterator[Block]:
    match local_name(element):
        case "txbxContent":
            yield from _text_box(element, context)
        case "blip":
            id = element.get(qn("r:embed")) or element.get(qn("r:link"))
            yield from read_picture(id, description, context.part, context.page)
        case "imagedata":
            id = element.get(qn("r:id")) or element.get(qn("o:relid"))
            yield from read_picture(id, description, context.part, context.page)
        case name if name in _LEAVES:
            yield from _leaf(element, context)
        case name if name in _GROUPS:
            shapes = [Drawing(list(_blocks(shape, context, "")), _place(shape)) for shape in element]
            yield from in_reading_order(shapes)
        case _:
            for child in element:
                yield from _blocks(child, context, element.get("alt") or description)


def _leaf(element: Element, context: Context) -> list[Block]:
    page = context.page
    match local_name(element):
        case "chart":
            return read_chart(element, context.part, page, context.limits)
        case "relIds":
            return read_smartart(element, context.part, page)
        case "textpath":  # WordArt
            return [page.text([Span(text=element.get("string", ""))])]
        case "txSp":  # the text of a shape that was pasted from a slide
            return [page.text(body_spans(element, context.part))]
        case _:
            page.report(FindingCode.OBJECT_UNREAD, "an ActiveX control or handwriting was not read")
            return []


def _text_box(story: Element, context: Context) -> list[Block]:
    blocks = context.read_story(story, context)
    for block in blocks:
        block.font_size = None  # so that a label in large type heads no section
    return blocks


def _embedded_object(embedded: Element, drawing: Element, context: Context) -> list[Block]:
    """Its own content, or else the picture that stands for it."""
    part = context.part.related(embedded.get(qn("r:id")))
    if part and (blocks := context.read_embedded(part)) is not None:
        return without_headings(blocks)
    message = f"an embedded object ({embedded.get('ProgID') or 'of no known kind'}) was not read"
    context.page.report(FindingCode.OBJECT_UNREAD, message)
    ids = (picture.get(qn("r:id")) for picture in drawing.iter(qn("v:imagedata")))
    return [context.page.figure(related_file(id, context.part)) for id in ids]


def _floating_place(drawing: Element) -> Box | None:
    if (anchor := drawing.find(qn("wp:anchor"))) is not None:
        left, top = (_points(anchor.findtext(qn(f"wp:position{axis}/wp:posOffset"))) for axis in "HV")
        return _box(left, top, anchor.find(qn("wp:extent")))
    return next((_place(shape) for shape in drawing if "absolute" in shape.get("style", "")), None)


def _place(shape: Element) -> Box | None:
    """Within its group."""
    if (offset := shape.find(qn("*/a:xfrm/a:off"))) is not None:
        return _box(_points(offset.get("x")), _points(offset.get("y")), offset.getnext())
    stated = _VML_LENGTH.findall(shape.get("style", ""))
    lengths = {name: float(amount) * _POINTS_PER_UNIT.get(unit, 1) for name, amount, unit in stated}
    left, top, width, height = (lengths.get(name, 0) for name in ("left", "top", "width", "height"))
    return Box(left, top, left + width, top + height) if lengths else None


def _box(left: float, top: float, extent: Element | None) -> Box:
    width, height = (0 if extent is None else _points(extent.get(side)) for side in ("cx", "cy"))
    return Box(left, top, left + width, top + height)


def _points(emu: str | None) -> float:
    return (integer(emu) or 0) / EMU_PER_POINT
