"""A picture that a part of an Office file shows."""

from ...document.errors import ReadError
from ...document.findings import FindingCode
from ...document.schema import Block
from ..flowing.content import PageContent
from .package import Part


def read_picture(id: str | None, description: str, owner: Part, page: PageContent) -> list[Block]:
    """`id` is that of its relationship."""
    if not id:
        return []
    content = related_file(id, owner)
    figure = page.figure(content, description)
    if not content:
        page.report(FindingCode.OBJECT_UNREAD, "a picture is only linked, or is missing or damaged")
    elif not figure.image:
        message = "a picture is of a kind that cannot be drawn, such as EMF or WMF"
        page.report(FindingCode.OBJECT_UNREAD, message)
    return [figure]


def related_file(id: str | None, owner: Part) -> bytes | None:
    part = owner.related(id)
    try:
        return part.content if part else None
    except ReadError:
        return None
