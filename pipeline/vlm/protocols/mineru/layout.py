"""MinerU2.5's answer to step one: a record for each region, in reading order."""

import re
from typing import NamedTuple

from .....layout.geometry import Box
from .....layout.regions import Kind

GRID = 1000
INSIDE_SHARE = 0.9
IN_LIST_SHARE = 0.8
MAX_DISTINCT_IOU = 0.9  # over it, two records of one type and rotation are one region
ROTATIONS = {"up": 0, "right": 90, "down": 180, "left": 270}
CONTINUATION_HINT = "txt_contd_tgt"  # after a text's record

_TYPES = {
    Kind.TITLE: "doc_title",
    Kind.HEADING: "title paragraph_title",
    Kind.PARAGRAPH: "text ref_text phonetic index formula_number",
    Kind.LIST_ITEM: "list_item",
    Kind.TABLE: "table",
    Kind.FORMULA: "equation",
    Kind.CODE: "code algorithm",
    Kind.FIGURE: "image chart unknown",
    Kind.CAPTION: "caption table_caption image_caption code_caption",
    Kind.FOOTNOTE: "footnote page_footnote table_footnote image_footnote",
    Kind.PAGE_HEADER: "header aside_text",
    Kind.PAGE_FOOTER: "footer page_number",
}
# Containers (list, equation_block, image_block) have no kind: their members have records of their own.
KINDS = {name: kind for kind, names in _TYPES.items() for name in names.split()}
_PICTURES = {"image", "unknown"}
# A region of the first types, inside one of the second, is read as part of it.
_ABSORBED = [
    ({"text", "list_item", "equation", *_PICTURES}, {"table"}),
    ({"image_caption"}, {"chart", *_PICTURES}),
]

_RECORD = re.compile(
    r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})\s*<\|box_end\|>"
    r"<\|ref_start\|>(\w+)<\|ref_end\|>(?:<\|rotate_(up|right|down|left)\|>)?"
)


class LayoutRegion(NamedTuple):
    kind: Kind
    box: Box  # in fractions of the page, as are the boxes below
    rotation: int  # degrees counter-clockwise that make it upright
    is_continuation: bool = False  # of the paragraph before it, or of an equation block
    is_algorithm: bool = False
    pictures: tuple[Box, ...] = ()  # in a table


class _Record(NamedTuple):
    type: str
    box: Box
    rotation: int
    has_hint: bool


def layout_regions(text: str) -> list[LayoutRegion]:
    """In reading order. A record of an unknown type, or with an impossible box, is skipped."""
    records = _without_duplicates(_records(text))
    return [
        _region(record, records)
        for record in records
        if record.type in KINDS and not _is_absorbed(record, records)
    ]


def _records(text: str) -> list[_Record]:
    records = []
    for part in text.split("<|box_start|>")[1:]:
        if match := _RECORD.match(part):
            box = Box.between(*(int(edge) / GRID for edge in match.groups()[:4]))
            if max(box) <= 1 and box.area:
                rotation = ROTATIONS[match[6] or "up"]
                records.append(_Record(match[5].lower(), box, rotation, CONTINUATION_HINT in part))
    return records


def _without_duplicates(records: list[_Record]) -> list[_Record]:
    kept: list[_Record] = []
    for record in records:
        alike = (other for other in kept if other.type == record.type and other.rotation == record.rotation)
        if all(_iou(record.box, other.box) <= MAX_DISTINCT_IOU for other in alike):
            kept.append(record)
    return kept


def _iou(first: Box, second: Box) -> float:
    shared = first.clipped(second).area
    return shared / (first.area + second.area - shared)


def _is_absorbed(record: _Record, records: list[_Record]) -> bool:
    return any(record.type in inner and _container(record, outer, records) for inner, outer in _ABSORBED)


def _container(
    record: _Record, types: set[str], records: list[_Record], share: float = INSIDE_SHARE
) -> Box | None:
    """The smallest box of these types that holds the record."""
    boxes = (other.box for other in records if other.type in types)
    holding = (box for box in boxes if record.box.overlap_ratio(box) >= share)
    return min(holding, key=lambda box: box.area, default=None)


def _is_later_row(record: _Record, records: list[_Record]) -> bool:
    """Whether the equation before this one is in the same equation block."""
    earlier = [other for other in records[: records.index(record)] if other.type == "equation"]
    own = _container(record, {"equation_block"}, records)
    return bool(own and earlier) and _container(earlier[-1], {"equation_block"}, records) == own


def _region(record: _Record, records: list[_Record]) -> LayoutRegion:
    kind = KINDS[record.type]
    region = LayoutRegion(
        kind,
        record.box,
        record.rotation,
        is_continuation=record.type == "text" and record.has_hint,
        is_algorithm=record.type == "algorithm",
    )
    if kind is Kind.PARAGRAPH and _container(record, {"list"}, records, IN_LIST_SHARE):
        return region._replace(kind=Kind.LIST_ITEM)
    if kind is Kind.FORMULA:
        return region._replace(is_continuation=_is_later_row(record, records))
    if kind is Kind.TABLE:
        pictures = (other for other in records if other.type in _PICTURES)
        own = (picture.box for picture in pictures if _container(picture, {"table"}, records) == record.box)
        return region._replace(pictures=tuple(own))
    return region
