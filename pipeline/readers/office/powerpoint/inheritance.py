"""What a shape leaves unsaid, it takes from its placeholder in the layout, and then in the master."""

from typing import NamedTuple

from ..drawing_text import integer
from ..markup import Element, qn
from .geometry import transform_of

TITLES = ("title", "ctrTitle")
FURNITURE = ("hdr", "ftr", "dt", "sldNum")
MAX_LEVEL = 8  # from 0


class Inherited(NamedTuple):
    """Each list runs from the nearest source to the farthest."""

    role: str | None  # its placeholder's type
    shapes: list[Element]
    list_styles: list[Element]

    @property
    def transform(self) -> Element | None:
        return next((found for found in map(transform_of, self.shapes) if found is not None), None)

    @property
    def anchor(self) -> str:
        """Whether its text stands at the top ("t"), in the middle ("ctr") or at the bottom ("b")."""
        stated = (body for shape in self.shapes for body in shape.iterfind(qn("p:txBody/a:bodyPr[@anchor]")))
        return next((body.get("anchor", "t") for body in stated), "t")

    def properties_of(self, paragraph: Element) -> list[Element]:
        path = qn(f"a:lvl{level_of(paragraph) + 1}pPr")
        inherited = [found for style in self.list_styles for found in style.iterfind(path)]
        return paragraph.findall(qn("a:pPr")) + inherited


def level_of(paragraph: Element) -> int:
    return min(max(integer(paragraph.find(qn("a:pPr")), "lvl"), 0), MAX_LEVEL)


def inherited_by(shape: Element, templates: list[Element], default_style: Element | None) -> Inherited:
    """`templates` are the slide's layout and its master."""
    shapes = [shape]
    role = None
    if (placeholder := _placeholder(shape)) is not None:
        role = placeholder.get("type")
        for template in templates:
            if (parent := _parent(template, role, placeholder.get("idx", "0"))) is not None:
                shapes.append(parent)
                role = role or _role(parent)
        role = role or "obj"
    styles = [style for each in shapes for style in each.iterfind(qn("p:txBody/a:lstStyle"))]
    if role and role not in FURNITURE:
        path = qn("p:txStyles/p:titleStyle" if role in TITLES else "p:txStyles/p:bodyStyle")
        styles += (style for template in templates for style in template.iterfind(path))
    return Inherited(role, shapes, styles if default_style is None else [*styles, default_style])


def _parent(template: Element, role: str | None, index: str) -> Element | None:
    """A layout's placeholders are told apart by their indexes. A master has one of each family."""
    by_index = {}
    kin = []
    for shape in template.iterfind(qn("p:cSld/p:spTree/*")):
        if (placeholder := _placeholder(shape)) is not None:
            by_index[placeholder.get("idx", "0")] = shape
            if _family(_role(shape)) == _family(role):
                kin.append(shape)
    if template.tag == qn("p:sldMaster"):
        return next(iter(kin), None)
    if index in by_index and (role is None or by_index[index] in kin):
        return by_index[index]
    return None if _family(role) == "body" else next(iter(kin), None)


def _placeholder(shape: Element) -> Element | None:
    return shape.find(qn("*/p:nvPr/p:ph"))


def _role(shape: Element) -> str | None:
    placeholder = _placeholder(shape)
    return None if placeholder is None else placeholder.get("type")


def _family(role: str | None) -> str | None:
    if role in TITLES:
        return "title"
    return role if role in FURNITURE else "body"
