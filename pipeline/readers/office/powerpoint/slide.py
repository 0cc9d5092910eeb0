"""One slide: its title, its shapes, its speaker's notes, its comments and its furniture."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from typing import TypeVar

from .....layout.geometry import Box
from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from ....document.errors import ReadError
from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ....document.spans import on_one_line
from ...detection import Input
from ...flowing.content import PageContent
from ...flowing.tables import as_lines
from ..drawing_text import body_spans
from ..markup import Element, qn
from ..package import Part
from ..pictures import read_picture
from .order import Shape, in_reading_order
from .presentation import Presentation
from .shapes import ShapeReader, picture_id
from .titles import take_title

MAX_DIVIDER_BLOCKS = 2  # under the title of a slide that only opens a section

Item = TypeVar("Item")

_EVERYWHERE = Box(-inf, -inf, inf, inf)
_NOTES_LABEL = Span(text="Speaker notes", styles=(Style.BOLD,))


class Slide:
    def __init__(
        self, part: Part, number: int, presentation: Presentation, page: PageContent, source: Input
    ) -> None:
        self._part = part
        self._is_first = number == 1
        self._presentation = presentation
        self._page = page
        self._templates = self._unless_damaged("layout", self._readable_templates)
        self._reader = ShapeReader(
            part=part,
            templates=[template.xml for template in self._templates],
            presentation=presentation,
            page=page,
            source=source,
            number=presentation.first_number + number - 1,
            bounds=presentation.bounds,
        )

    def blocks(self) -> list[Block]:
        if self._part.xml.find(qn("p:controls/*")) is not None:
            self._page.report(FindingCode.OBJECT_UNREAD, "an ActiveX control was not read")
        shapes = self._reader.shapes()
        heading = self._heading([leaf for shape in shapes for leaf in shape.leaves()])
        body = in_reading_order([*shapes, *self._template_text()]) or self._background()
        notes = self._unless_damaged("notes", self._notes)
        markers = self._unless_damaged("comments", self._comments)
        return [heading, *body, *notes, self._page.text(markers), *self._reader.furniture]

    def _unless_damaged(self, name: str, read: Callable[[], Iterator[Item]]) -> list[Item]:
        try:
            return list(read())
        except ReadError as error:
            self._page.report(FindingCode.TEXT_UNREAD, f"the slide's {name} could not be read: {error}")
            return []

    def _readable_templates(self) -> Iterator[Part]:
        return (template for template in self._presentation.templates_of(self._part) if len(template.xml))

    def _heading(self, shapes: list[Shape]) -> Block:
        """The title of a cover or of a section is one level above those of the other slides."""
        spans = on_one_line(as_lines(take_title(shapes, self._presentation.bounds)))
        kinds = [block.kind for shape in shapes for block in shape.blocks]
        is_centred = any(shape.role == "ctrTitle" for shape in shapes)
        if self._is_first and (is_centred or not {Kind.LIST_ITEM, Kind.TABLE} & {*kinds}):
            return self._page.text(spans, Kind.TITLE, level=1)
        is_divider = is_centred or any(layout.get("type") == "secHead" for layout in self._reader.templates)
        is_section = is_divider and len(kinds) <= MAX_DIVIDER_BLOCKS and Kind.TABLE not in kinds
        return self._page.text(spans, Kind.HEADING, level=1 if is_section else 2)

    def _template_text(self) -> Iterator[Shape]:
        """Text that a layout or a master shows is furniture, unless no other slide follows it."""
        follower = self._part
        for template in self._templates:
            if _is_off(follower.xml, "showMasterSp"):
                return
            follower = template
            reader = replace(self._reader, part=template, templates=[])
            if self._presentation.uses[template.name] == 1:
                yield from reader.fixed_text()
            else:  # on a page of its own, whose pictures and findings are dropped
                reader = replace(reader, page=PageContent("pptx", 1), furniture=[])
                spans = as_lines(in_reading_order(reader.fixed_text()) + reader.furniture)
                self._reader.furniture.append(self._page.text(spans, Kind.PAGE_MARGIN))

    def _background(self) -> list[Block]:
        """Some programs export each slide as a picture, and make it the background."""
        background = self._part.xml.find(qn("p:cSld/p:bg"))
        return [] if background is None else read_picture(picture_id(background), "", self._part, self._page)

    def _notes(self) -> Iterator[Block]:
        for part in self._part.every("notesSlide"):
            reader = replace(self._reader, part=part, templates=[], bounds=_EVERYWHERE, furniture=[])
            if blocks := in_reading_order([shape for shape in reader.shapes() if shape.role != "ftr"]):
                yield self._page.text([_NOTES_LABEL])
                yield from blocks

    def _comments(self) -> Iterator[Span]:
        """The marker of each comment and reply. Since Microsoft 365, their text is DrawingML."""
        for part in self._part.every("comments"):
            for comment in part.xml.iter("{*}cm", "{*}reply"):
                body = comment.find("{*}txBody")
                plain = Span(text=comment.findtext("{*}text", ""))
                spans = [plain] if body is None else body_spans(body, part)
                author = self._presentation.authors.get(comment.get("authorId"))
                opening = Span(text=f"Comment by {author}: " if author else "Comment: ")
                yield self._page.note([opening, *spans], series="c")


def is_hidden(slide: Part) -> bool:
    return _is_off(slide.xml, "show")


def _is_off(element: Element, attribute: str) -> bool:
    return element.get(attribute) in ("0", "false")
