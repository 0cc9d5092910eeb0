"""MinerU2.5's answers: layout records, text with inline mathematics, equations and tables."""

import re
from typing import NamedTuple

from .....layout.geometry import Box
from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from .....vlm_engine import Answer
from ....document.schema import Block, Location, Span
from ....document.spans import merged
from ....text.latex import tidy_latex
from ...blocks import unread_block, vlm_block
from ...verify.confidence import Confidence
from ..otsl import otsl_cells
from .html_table import html_cells

GRID = 1000
INSIDE_SHARE = 0.9
IN_LIST_SHARE = 0.8
ROTATIONS = {"up": 0, "right": 90, "down": 180, "left": 270}
NO_TEXT = "[Non-Text]"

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
# A region of the first types, inside one of the second, is read as part of it.
_ABSORBED = [
    ({"text", "list_item", "equation"}, {"table"}),
    ({"image_caption"}, {"image", "chart"}),
]

_RECORD = re.compile(
    r"<\|box_start\|>\s*([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})\s*<\|box_end\|>"
    r"<\|ref_start\|>(\w+)<\|ref_end\|>(?:<\|rotate_(up|right|down|left)\|>)?"
)
_MARKUP = re.compile(r"<\|\w+\|>|<([feulx]cel|nl)>")
_MATH = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_CITATION = re.compile(r"[\d,\s–-]+")
_TAG = re.compile(r"\\tag\s*\{([^{}]*)\}")
_FENCE = re.compile(r"^```(\S*)\n|\n?```$")


class LayoutRegion(NamedTuple):
    kind: Kind
    box: Box  # in fractions of the page
    rotation: int  # degrees counter-clockwise that make it upright


def layout_regions(text: str) -> list[LayoutRegion]:
    """In reading order. A record of an unknown type, or with an impossible box, is skipped."""
    records = []
    for match in _RECORD.finditer(text):
        x0, y0, x1, y1 = (int(edge) / GRID for edge in match.groups()[:4])
        box = Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        if max(box) <= 1 and box.area:
            records.append((match[5].lower(), box, ROTATIONS[match[6] or "up"]))

    def is_inside(box: Box, types: set[str], share: float = INSIDE_SHARE) -> bool:
        return any(name in types and box.overlap_ratio(outer) >= share for name, outer, _ in records)

    regions = []
    for name, box, rotation in records:
        if name in KINDS and not any(name in inner and is_inside(box, outer) for inner, outer in _ABSORBED):
            is_item = KINDS[name] is Kind.PARAGRAPH and is_inside(box, {"list"}, IN_LIST_SHARE)
            regions.append(LayoutRegion(Kind.LIST_ITEM if is_item else KINDS[name], box, rotation))
    return regions


def region_block(kind: Kind, answer: Answer | None, location: Location) -> Block | None:
    """None if the region holds nothing. A figure needs no answer."""
    if kind is Kind.FIGURE:
        return vlm_block(kind, location, 1)
    if not answer or (text := answer.text.strip()) == NO_TEXT:
        return None
    if answer.finish_reason != "stop":  # it has its place, and is read again
        return unread_block(kind, location)
    block = vlm_block(kind, location, Confidence(answer).of(0, len(text)))
    read_cells = html_cells if text.startswith("<table") else otsl_cells
    if kind is Kind.TABLE and (cells := read_cells(text, _spans)):
        block.cells = cells
    elif kind is Kind.FORMULA:
        block.spans, block.label = _equation(_MARKUP.sub("", text))
    elif kind is Kind.CODE:
        fence = _FENCE.match(text)
        block.language = (fence and fence[1]) or None
        block.spans = [Span(text=_MARKUP.sub("", _FENCE.sub("", text)))]
    else:
        block.kind = Kind.PARAGRAPH if kind is Kind.TABLE else kind
        block.spans = _spans(text)
    return block if block.text.strip() else None


def _equation(text: str) -> tuple[list[Span], str | None]:
    """One `\\tag` becomes the label. Several stay in their rows, as plain numbers."""
    latex = re.sub(r"(?<!\\)\\[\[\]]", "", text)
    tags = _TAG.findall(text)
    latex = _TAG.sub("" if len(tags) == 1 else r"\\quad(\1)", latex)
    label = f"({tags[0].strip(' ()')})" if len(tags) == 1 else None
    return [Span(text=tidy_latex(latex), styles=(Style.MATH,))], label


def _spans(text: str) -> list[Span]:
    text = " ".join(_MARKUP.sub("", text).split())
    spans = []
    done = 0
    for match in _MATH.finditer(text):
        is_citation = match[2] and _CITATION.fullmatch(match[2])
        formula = Span(text=tidy_latex(match[1] or match[2]), styles=(Style.MATH,))
        spans += [
            Span(text=text[done : match.start()]),
            Span(text=f"[{match[2]}]") if is_citation else formula,
        ]
        done = match.end()
    return merged([*spans, Span(text=text[done:])])
