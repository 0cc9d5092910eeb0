"""The shapes of a slide, of its notes or of a layout, each with its place and its blocks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .....layout.geometry import Box
from .....layout.regions import Kind
from ....document.findings import FindingCode
from ....document.schema import Block
from ...detection import Input
from ...flowing.content import PageContent
from ...flowing.embedded import read_embedded, without_headings
from ...flowing.tables import as_lines
from ..charts import read_chart
from ..drawing_text import is_set
from ..markup import Element, local_name, qn
from ..package import Part
from ..pictures import read_picture, related_file
from ..smartart import read_smartart
from .geometry import placed, transform_of
from .inheritance import FURNITURE, TITLES, Inherited, inherited_by
from .order import Shape
from .presentation import Presentation, typed_text
from .tables import read_table
from .text import DEFAULT_FONT_SIZE, read_text

MAX_NUMBER_LABEL = 20  # characters beside a slide's number, as in "Page 3 of 12"
LETTER_WIDTH = 0.5  # of the font's size, for each byte of UTF-8 up to two
LINE_HEIGHT = 1.3

_SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "contentPart")
_SLIDE_NUMBER = qn(".//a:fld[@type='slidenum']/a:t")
_SHARE_ABOVE_TEXT = {"ctr": 0.5, "b": 1.0}  # of a frame's spare height


@dataclass
class ShapeReader:
    part: Part
    templates: list[Element]  # its layout and master
    presentation: Presentation
    page: PageContent
    source: Input
    number: int  # as the slide shows it
    bounds: Box
    furniture: list[Block] = field(default_factory=list)

    def shapes(self) -> list[Shape]:
        return list(self._members(self.part.xml.iterfind(qn("p:cSld/p:spTree/*")), []))

    def fixed_text(self) -> list[Shape]:
        """Of a layout or a master: what every slide that follows it shows. Placeholders are only prompts."""
        fixed = (
            shape
            for shape in self.part.xml.iterfind(qn("p:cSld/p:spTree/*"))
            if _has_text(shape) and shape.find(qn(".//p:ph")) is None
        )
        return list(self._members(fixed, []))

    def _members(self, elements: Iterator[Element], groups: Sequence[Element]) -> Iterator[Shape]:
        for element in elements:
            if local_name(element) not in _SHAPES:
                continue
            if is_set(element.find(qn("*/p:cNvPr")), "hidden"):
                self._left_out(element, FindingCode.HIDDEN_TEXT, "a hidden shape was left out")
            elif local_name(element) == "grpSp":
                yield from self._group(element, groups)
            else:
                yield from self._shape(element, groups)

    def _group(self, group: Element, groups: Sequence[Element]) -> Iterator[Shape]:
        transform = transform_of(group)
        if members := list(self._members(iter(group), groups if transform is None else [*groups, transform])):
            frame = Box.around(member.frame for member in members)
            yield Shape(frame, frame, members=members)

    def _shape(self, element: Element, groups: Sequence[Element]) -> Iterator[Shape]:
        inherited = inherited_by(element, self.templates, self.presentation.text_style)
        transform = inherited.transform
        frame = Box(0, 0, 0, 0) if transform is None else placed(transform, groups)
        # A title is put off the slide to name it without showing.
        if frame.area and not frame.touches(self.bounds) and inherited.role not in TITLES:
            self._left_out(element, FindingCode.TEXT_OFF_PAGE, "a shape outside the slide was left out")
            return
        blocks = self._blocks(element, inherited)
        if self._is_furniture(element, inherited.role):
            kind = Kind.PAGE_HEADER if frame.y1 < self.bounds.height / 2 else Kind.PAGE_FOOTER
            self.furniture.append(self.page.text(as_lines(blocks), kind))
        else:
            is_text = blocks and _has_text(element) and local_name(element) == "sp"
            box = _filled(frame, blocks, inherited.anchor) if is_text else frame
            yield Shape(frame, box, blocks, role=inherited.role)

    def _is_furniture(self, element: Element, role: str | None) -> bool:
        """A footer that no other slide has is content, such as a source or a footnote."""
        if role == "ftr" and (text := typed_text(element)):
            return self.presentation.footers[text] != 1
        if role is None and local_name(element) == "sp" and element.find(_SLIDE_NUMBER) is not None:
            return len(typed_text(element)) <= MAX_NUMBER_LABEL
        return role in FURNITURE

    def _left_out(self, element: Element, code: FindingCode, message: str) -> None:
        if _has_text(element) or any(True for _ in element.iter(qn("p:pic"), qn("p:graphicFrame"))):
            self.page.report(code, message)

    def _blocks(self, element: Element, inherited: Inherited) -> list[Block]:
        if (data := element.find(qn("a:graphic/a:graphicData"))) is not None:
            return self._graphic(data)
        if local_name(element) == "contentPart":
            self.page.report(FindingCode.OBJECT_UNREAD, "handwriting was not read")
        for number in element.iterfind(_SLIDE_NUMBER):
            number.text = str(self.number)
        body = element.find(qn("p:txBody"))
        blocks = [] if body is None else read_text(body, inherited, self.part, self.page)
        blocks = blocks or self._picture(element)  # behind text, a picture is only a texture
        click = element.find(qn("*/p:cNvPr/a:hlinkClick"))
        if click is not None and (link := self.part.address(click.get(qn("r:id")))):
            for block in blocks:
                block.spans = [span.model_copy(update={"link": span.link or link}) for span in block.spans]
        return blocks

    def _picture(self, element: Element) -> list[Block]:
        if any(local_name(each).endswith("File") for each in element.iterfind(qn("*/p:nvPr/*"))):
            self.page.report(FindingCode.OBJECT_UNREAD, "a video or a sound was not read")
        properties = element.find(qn("*/p:cNvPr"))
        description = "" if properties is None else properties.get("descr") or properties.get("title", "")
        return read_picture(picture_id(element), description, self.part, self.page)

    def _graphic(self, data: Element) -> list[Block]:
        content = data[0] if len(data) else data
        match local_name(content):
            case "tbl":
                return read_table(content, self.part, self.page, self.source.limits)
            case "chart":
                return read_chart(content, self.part, self.page, self.source.limits)
            case "relIds":
                return read_smartart(content, self.part, self.page)
        return self._embedded_object(content)

    def _embedded_object(self, embedded: Element) -> list[Block]:
        """Its own content, or else the picture that stands for it."""
        content = related_file(embedded.get(qn("r:id")), self.part)
        if content and (blocks := read_embedded(content, "embedded", self.source, self.page)) is not None:
            return without_headings(blocks)
        kind = embedded.get("progId") or embedded.get("name") or "of no known kind"
        self.page.report(FindingCode.OBJECT_UNREAD, f"an embedded object ({kind}) was not read")
        return [self.page.figure(related_file(picture_id(embedded), self.part))]


def picture_id(element: Element) -> str | None:
    """Of the picture that fills a shape or a background."""
    blip = element.find(".//{*}blipFill/{*}blip")
    return None if blip is None else blip.get(qn("r:embed")) or blip.get(qn("r:link"))


def _has_text(element: Element) -> bool:
    return any((text.text or "").strip() for text in element.iter("{*}t"))


def _filled(frame: Box, blocks: list[Block], anchor: str) -> Box:
    """An estimate, since a frame may be far taller than its text."""
    height = 0.0
    for block in blocks:
        size = block.font_size or DEFAULT_FONT_SIZE
        for line in block.text.splitlines():
            width = min(len(line.encode()), 2 * len(line)) * LETTER_WIDTH * size
            height += max(math.ceil(width / max(frame.width, size)), 1) * LINE_HEIGHT * size
    spare = max(frame.height - height, 0)
    top = frame.y0 + spare * _SHARE_ABOVE_TEXT.get(anchor, 0)
    return frame._replace(y0=top, y1=top + frame.height - spare) if spare else frame
