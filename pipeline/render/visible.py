"""The blocks that an output shows, by the options for page furniture and images."""

import base64
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from ...layout.regions import Kind
from ..document.schema import Block, Cell, Page
from ..options import RenderOptions

Relink = Callable[[str], str | None]  # from an image's path to its address, or to None to drop it


def visible_blocks(blocks: list[Block], images: Mapping[str, bytes], options: RenderOptions) -> list[Block]:
    """Each block keeps its index. Furniture that is kept becomes text, since renderers skip furniture."""
    if options.keep_furniture:
        blocks = [_as_text(block) if block.kind.is_furniture else block for block in blocks]
    if options.images == "omit":
        return without_images(blocks)
    if options.images == "embed":
        return [_relinked(block, lambda path: data_url(path, images)) for block in blocks]
    return blocks


def parts_by_page(
    blocks: list[Block], marked: Sequence[Page], parts_of: Callable[[list[Block]], Iterable[str]]
) -> Iterator[str]:
    """Without furniture. Each page of `marked` gets a comment before the first block on it or after it."""
    body = [block for block in blocks if not block.kind.is_furniture]
    done = 0
    for page in marked:
        stop = next((at for at in range(done, len(body)) if body[at].page >= page.number), len(body))
        yield from filter(None, parts_of(body[done:stop]))
        yield f"<!-- page {page.number} -->"
        done = stop
    yield from filter(None, parts_of(body[done:]))


def list_depths(items: Iterable[Block]) -> Iterator[int]:
    """From 0, with no gaps: a chunk or a page may begin inside a list, without the items above it."""
    open_levels: list[int] = []
    for item in items:
        level = item.level or 1
        open_levels = [*(outer for outer in open_levels if outer < level), level]
        yield len(open_levels) - 1


def other_words(figure: Block) -> str:
    """Those that its lettering lacks, such as an axis's ticks, or the description that its file gives."""
    shown = {word.rstrip(":,") for line in figure.lettering for word in line.split()}
    return " ".join(word for word in figure.text.split() if word.rstrip(":,") not in shown)


def without_images(blocks: list[Block]) -> list[Block]:
    return [_relinked(block, lambda _: None) for block in blocks]


def data_url(path: str, images: Mapping[str, bytes]) -> str | None:
    """None for an image that is missing."""
    if path not in images:
        return None
    kind = "png" if path.endswith(".png") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(images[path]).decode()}"


def _as_text(block: Block) -> Block:
    return block.model_copy(update={"kind": Kind.PARAGRAPH})


def _relinked(block: Block, relink: Relink) -> Block:
    if not block.image_paths:
        return block
    cells = [_relinked_cell(cell, relink) for cell in block.cells]
    return block.model_copy(update={"image": block.image and relink(block.image), "cells": cells})


def _relinked_cell(cell: Cell, relink: Relink) -> Cell:
    if not cell.pictures:
        return cell
    pictures = [
        each.model_copy(update={"image": each.image and relink(each.image)}) for each in cell.pictures
    ]
    return cell.model_copy(update={"pictures": pictures})
