"""WordprocessingML keeps each property in the `w:val` of a child."""

import re

from ..markup import Element, qn

_OFF = ("0", "off", "false", "none")
_INTEGER = re.compile(r"-?\d{1,9}")


def value(parent: Element | None, path: str, attribute: str = "w:val") -> str | None:
    found = None if parent is None else parent.find(qn(path))
    return None if found is None else found.get(qn(attribute))


def number(parent: Element | None, path: str, attribute: str = "w:val") -> int | None:
    return integer(value(parent, path, attribute))


def integer(text: str | None) -> int | None:
    match = _INTEGER.match(text or "")
    return int(match[0]) if match else None


def switch(parent: Element | None, path: str) -> bool | None:
    """A switch without a value is on. None if it is not set either way."""
    found = None if parent is None else parent.find(qn(path))
    return None if found is None else is_on(found.get(qn("w:val"), "1"))


def is_on(text: str | None) -> bool:
    return text is not None and text.lower() not in _OFF


def left_indent(paragraph_properties: Element | None) -> int | None:
    """In twentieths of a point."""
    left = number(paragraph_properties, "w:ind", "w:left")
    return number(paragraph_properties, "w:ind", "w:start") if left is None else left
