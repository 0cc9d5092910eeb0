"""The headings and the reading order that a tagged PDF declares."""

import re
from collections.abc import Iterator
from typing import Any

import pymupdf

from ....layout.geometry import Box
from ....layout.regions import Kind, Region
from ....layout.text.page_text import Tags

_HEADING_TAG = re.compile(r"H([1-6])?")

Element = dict[str, Any]  # as `get_text` gives it


def read_tags(page: pymupdf.Page) -> Tags:
    pdf = page.parent
    if pdf.xref_get_key(pdf.pdf_catalog(), "StructTreeRoot")[0] == "null":
        return Tags()
    try:
        elements = page.get_text("dict", flags=pymupdf.TEXT_COLLECT_STRUCTURE)["blocks"]
    except (pymupdf.mupdf.FzErrorBase, RuntimeError):  # a broken tree must not cost the page
        return Tags()
    tagged = [element for element in elements if "blocks" in element]
    return Tags(list(_headings(tagged, sections=0)), list(_written(tagged)))


def _headings(elements: list[Element], sections: int) -> Iterator[Region]:
    """A plain "H" is as deep as the sections around it."""
    for element in elements:
        tag = element.get("std", "")
        children = element.get("blocks", [])
        heading = _HEADING_TAG.fullmatch(tag)
        if not heading and "Title" not in (tag, element.get("raw")):
            yield from _headings(children, sections + (tag == "Sect"))
        elif boxes := list(_written(children)):
            level = int(heading[1] or max(1, sections)) if heading else None
            yield Region(Kind.HEADING if heading else Kind.TITLE, Box.around(boxes), level=level)


def _written(elements: list[Element]) -> Iterator[Box]:
    for element in elements:
        yield from _written(element.get("blocks", []))
        for line in element.get("lines", []):
            yield from (Box(*span["bbox"]) for span in line["spans"] if span["text"].strip())
