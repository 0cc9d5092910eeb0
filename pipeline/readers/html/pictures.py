"""The pictures that a page holds itself, or that its container holds. Nothing else is ever opened."""

import binascii
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from turbohtml import Element

from .tree import attribute, number_in

# From an address as the markup has it, such as "cid:logo" or "../images/map.png", to a part of the container.
Embedded = Callable[[str], bytes | None]

MAX_SPACER_PIXELS = 3

_SOURCES = ("src", "xlink:href", "href")


def nothing_embedded(address: str) -> None:
    return None


def picture_of(element: Element, embedded: Embedded) -> bytes | None:
    address = next(filter(None, map(element.attr, _SOURCES)), "").strip()
    if address[:5].lower() != "data:":
        return embedded(address) if address else None
    media_type, _, data = address.partition(",")
    content = unquote_to_bytes(data)
    try:
        return binascii.a2b_base64(content + b"==") if media_type.lower().endswith("base64") else content
    except binascii.Error:
        return None


def is_spacer(element: Element) -> bool:
    """Or a tracking pixel."""
    sides = (side for side in ("width", "height") if attribute(element, side).removesuffix("px").isdigit())
    return any(number_in(element, side, 0) <= MAX_SPACER_PIXELS for side in sides)
