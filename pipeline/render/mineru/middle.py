"""`middle.json`, the tree of blocks in points, and `model.json`, the flat list in fractions of a page."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain, count

from ....layout.geometry import Box
from ....layout.regions import Kind
from ...document.lines import TextLine
from ...document.places import lines_by_location
from ...document.schema import Block, Location, Page
from .content import Json, html_of, latex_of, runs, text_of
from .items import BODIES, DISCARDED, Item, picture_name, sides_of

Lines = dict[Location, list[TextLine]]


def middle(pages: list[Page], items: dict[int, list[Item]], family: str) -> Json:
    continued = _continuations(items)
    blocks = (block for own in items.values() for item in own for _, block in parts_of(item))
    lines = lines_by_location(blocks, pages)
    nodes = [
        _page(index, page, items[page.number], continued[page.number], lines)
        for index, page in enumerate(pages)
    ]
    return {"pdf_info": nodes, "_backend": family, "_version_name": version("pagelift")}


def model(pages: list[Page], items: dict[int, list[Item]]) -> list[list[Json]]:
    def entry(kind: str, block: Block, page: Page) -> Json:
        bbox = [round(edge / side, 3) for edge, side in zip(block.bbox, sides_of(page), strict=True)]
        contents = {
            Kind.TABLE: html_of(block),
            Kind.FIGURE: None,
            Kind.FORMULA: latex_of(block) and rf"\[{latex_of(block)}\]",
        }
        name = "equation" if block.kind is Kind.FORMULA else kind.removesuffix("_body")
        return {
            "type": name,
            "bbox": bbox,
            "angle": 0,
            "content": contents.get(block.kind, text_of(block)) or None,
        }

    return [[entry(*part, page) for item in items[page.number] for part in parts_of(item)] for page in pages]


def parts_of(item: Item) -> list[tuple[str, Block]]:
    """Each block of an item with its own type, from the top."""
    if item.type not in BODIES:
        return [("text" if item.type == "list" else item.type, block) for block in item.blocks]
    roles = ("body", item.blocks), ("caption", item.captions), ("footnote", item.footnotes)
    parts = [(f"{item.type}_{role}", block) for role, blocks in roles for block in blocks]
    return sorted(parts, key=lambda part: (part[1].page, part[1].bbox.y0))


def _page(index: int, page: Page, items: list[Item], continued: list[Json], lines: Lines) -> Json:
    order = count(len(continued))
    nodes = [_node(item, order, lines) for item in items]
    body = [node | {"index": position} for position, node in enumerate(continued)]
    body += [node for node in nodes if node["type"] not in DISCARDED]
    return {
        "page_idx": index,
        "page_size": [int(page.width), int(page.height)],
        "preproc_blocks": body,
        "para_blocks": body,
        "discarded_blocks": [node for node in nodes if node["type"] in DISCARDED],
    }


def _continuations(items: dict[int, list[Item]]) -> dict[int, list[Json]]:
    """By page, the empty nodes that MinerU leaves where the later parts of joined blocks stood."""
    nodes: dict[int, list[Json]] = {number: [] for number in items}
    for item in chain.from_iterable(items.values()):
        for block in item.blocks:
            for place in block.locations[1:]:
                nodes[place.page].append(_empty_node(block.kind, place.bbox))
    return nodes


def _empty_node(kind: Kind, box: Box) -> Json:
    bbox = _points(box)
    fields = {"bbox": bbox, "angle": 0, "index": 0, "lines": [], "lines_deleted": True}
    if kind is Kind.TABLE:
        return {"type": "table", "bbox": bbox, "blocks": [{"type": "table_body", **fields}]}
    return {"type": "text", **fields}


def _node(item: Item, order: Iterator[int], lines: Lines) -> Json:
    leaves = [_leaf(kind, block, next(order), lines) for kind, block in parts_of(item)]
    if item.type not in (*BODIES, "list"):
        return leaves[0] | ({"level": item.level} if item.type == "title" else {})
    node = {
        "type": item.type,
        "bbox": _points(item.place.bbox),
        "index": leaves[0]["index"],
        "blocks": leaves,
    }
    details: dict[str, Json] = {
        "list": {"sub_type": "text"},
        "code": {"sub_type": "code", "guess_lang": item.block.language or "txt"},
    }
    return node | details.get(item.type, {})


def _leaf(kind: str, block: Block, index: int, lines: Lines) -> Json:
    bbox = _points(block.bbox)
    line = {"bbox": bbox, "spans": [{"bbox": bbox} | span for span in _spans(block)]}
    return {
        "type": kind,
        "bbox": bbox,
        "angle": 0,
        "index": index,
        "lines": _printed_lines(block, lines) or [line],
    }


def _printed_lines(block: Block, lines: Lines) -> list[Json]:
    """Nothing if they are not known, or say other than the block does, as where it has a formula."""
    own = [(at.page, line) for at in block.locations for line in lines[at]]
    printed = _letters("".join(line.text for _, line in own))
    is_text = all(span["type"] == "text" for span in _spans(block))
    if not is_text or printed not in (_letters(block.text), _letters(f"{block.label}{block.text}")):
        return []
    nodes = []
    for page, line in own:
        span: Json = {"bbox": _points(line.bbox), "type": "text", "content": line.text}
        if page != block.page:
            span["cross_page"] = True
        nodes.append({"bbox": span["bbox"], "spans": [span]})
    return nodes


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _spans(block: Block) -> list[Json]:
    pictured: dict[Kind, Json] = {
        Kind.FIGURE: {"type": "image"},
        Kind.TABLE: {"type": "table", "html": html_of(block)},
        Kind.FORMULA: {"type": "interline_equation", "content": latex_of(block)},
    }
    if block.kind in pictured:
        return [pictured[block.kind] | {"image_path": picture_name(block)}]
    return [
        {"type": "inline_equation" if is_math else "text", "content": text} for is_math, text in runs(block)
    ]


def _points(box: Box) -> list[int]:
    return [int(edge) for edge in box]
