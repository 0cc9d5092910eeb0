"""What the slides share: their order, their size, and the layouts and masters that they follow."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from math import inf

from .....layout.geometry import Box
from ....document.errors import ReadError
from ..drawing_text import integer
from ..markup import Element, qn
from ..package import Part
from .geometry import points

_FOOTER = qn("*/p:nvPr/p:ph[@type='ftr']")


def typed_text(shape: Element) -> str:
    """Its text without its fields, which change from slide to slide."""
    return "".join(text.text or "" for text in shape.iterfind(qn(".//a:r/a:t"))).strip()


class Presentation:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.slide_ids = [slide.get(qn("r:id")) for slide in part.xml.iterfind(qn("p:sldIdLst/p:sldId"))]
        self.first_number = integer(part.xml, "firstSlideNum", 1)
        self.text_style = part.xml.find(qn("p:defaultTextStyle"))
        size = part.xml.find(qn("p:sldSz"))
        self.bounds = Box(0, 0, points(size, "cx") or inf, points(size, "cy") or inf)
        self._templates: dict[str, Part] = {}  # so that each is parsed once

    def templates_of(self, slide: Part) -> list[Part]:
        """Its layout, and then that layout's master."""
        found = [slide]
        for kind in ("slideLayout", "slideMaster"):
            if part := found[-1].first(kind):
                found.append(self._templates.setdefault(part.name, part))
        return found[1:]

    @cached_property
    def uses(self) -> Counter[str]:
        """How many slides follow each layout and master, by its name."""
        counts: Counter[str] = Counter()
        for slide in filter(None, map(self.part.related, self.slide_ids)):
            with suppress(ReadError):  # that slide reports its own damage
                counts.update(template.name for template in self.templates_of(slide))
        return counts

    @cached_property
    def footers(self) -> Counter[str]:
        """How many slides have each footer, by its typed text."""
        counts: Counter[str] = Counter()
        for slide in filter(None, map(self.part.related, self.slide_ids)):
            with suppress(ReadError):
                shapes = slide.xml.iter(qn("p:sp"))
                counts.update(typed_text(shape) for shape in shapes if shape.find(_FOOTER) is not None)
        return counts

    @cached_property
    def authors(self) -> dict[str | None, str]:
        """Of comments, by their ids."""
        parts = [*self.part.every("commentAuthors"), *self.part.every("authors")]
        return {author.get("id"): author.get("name", "") for part in parts for author in part.xml}
