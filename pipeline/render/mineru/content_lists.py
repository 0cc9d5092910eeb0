"""`content_list.json`, which is flat, and `content_list_v2.json`, which goes by page."""

from ...document.schema import Block, Page
from .content import Json, fenced, html_of, latex_of, runs, text_of
from .items import DISCARDED, Item, picture_path, sides_of

SCALE = 1000
V2_DISCARDED = {"header": "page_header", "footer": "page_footer", "aside_text": "page_aside_text"}


def content_list(pages: list[Page], items: dict[int, list[Item]]) -> list[Json]:
    return [
        _entry(item) | {"bbox": _bbox(item, page), "page_idx": index}
        for index, page in enumerate(pages)
        for item in items[page.number]
    ]


def content_list_v2(pages: list[Page], items: dict[int, list[Item]]) -> list[list[Json]]:
    def entry(item: Item, page: Page) -> Json:
        kind, content = _v2_content(item)
        return {"type": kind, "content": content, "bbox": _bbox(item, page)}

    return [[entry(item, page) for item in items[page.number]] for page in pages]


def _bbox(item: Item, page: Page) -> list[int]:
    return [
        min(SCALE, max(0, int(edge * SCALE / side)))
        for edge, side in zip(item.place.bbox, sides_of(page), strict=True)
    ]


def _entry(item: Item) -> Json:
    block = item.block
    kind = item.type
    captions = {f"{kind}_caption": list(map(text_of, item.captions))}
    pictured = {
        "img_path": picture_path(block),
        **captions,
        f"{kind}_footnote": list(map(text_of, item.footnotes)),
    }
    match kind:
        case "title":
            return {"type": "text", "text": text_of(block), "text_level": item.level}
        case "interline_equation" if block.is_latex:
            latex = f"$$\n{latex_of(block)}\n$$"
            return {
                "type": "equation",
                "img_path": picture_path(block),
                "text": latex,
                "text_format": "latex",
            }
        case "interline_equation":
            return {"type": "equation", "img_path": picture_path(block), "text": block.text}
        case "image":
            return {"type": kind, **pictured, "content": block.text}
        case "table":
            return {"type": kind, **pictured} | ({"table_body": html_of(block)} if block.cells else {})
        case "code":
            return {"type": kind, "sub_type": "code", **captions, "code_body": fenced(block)}
        case "list":
            return {"type": kind, "sub_type": "text", "list_items": list(map(text_of, item.blocks))}
    return {"type": kind, "text": text_of(block)}


def _rich(*blocks: Block) -> list[Json]:
    found = (run for block in blocks for run in runs(block))
    return [{"type": "equation_inline" if is_math else "text", "content": text} for is_math, text in found]


def _v2_content(item: Item) -> tuple[str, Json]:
    block = item.block
    kind = item.type
    source = {"image_source": {"path": picture_path(block)}}
    captions = {f"{kind}_caption": _rich(*item.captions)}
    pictured = {**source, **captions, f"{kind}_footnote": _rich(*item.footnotes)}
    match kind:
        case "title":
            return kind, {"title_content": _rich(block), "level": item.level}
        case "interline_equation":
            return "equation_interline", {"math_content": latex_of(block), "math_type": "latex", **source}
        case "image":
            return kind, {**pictured, "content": block.text}
        case "table":
            has_spans = any(cell.row_span * cell.column_span > 1 for cell in block.cells)
            shape = {"table_type": "complex_table" if has_spans else "simple_table", "table_nest_level": 1}
            return kind, {**pictured, "html": html_of(block), **shape}
        case "code":
            return kind, {**captions, "code_content": _rich(block), "code_language": block.language or "txt"}
        case "list":
            entries = [{"item_type": "text", "item_content": _rich(each)} for each in item.blocks]
            return kind, {"list_type": "text_list", "list_items": entries}
    name = V2_DISCARDED.get(kind, kind) if kind in DISCARDED else "paragraph"
    return name, {f"{name}_content": _rich(block)}
