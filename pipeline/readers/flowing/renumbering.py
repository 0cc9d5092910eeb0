"""An attachment's flowing page, under the number that it has in its container."""

from dataclasses import replace
from pathlib import PurePosixPath

from ...document.image_paths import image_path
from ..interface import FlowingPage


def renumbered(page: FlowingPage, number: int) -> FlowingPage:
    """Its blocks are changed in place."""
    paths = {
        path: image_path(number, index, PurePosixPath(path).suffix)
        for index, path in enumerate(page.images, 1)
    }
    pictures = {id(each): each for block in page.blocks for each in block.cell_pictures}
    for picture in pictures.values():
        picture.image = paths.get(picture.image or "")
    for block in page.blocks:
        block.locations = [at.model_copy(update={"page": number}) for at in block.locations]
        block.image = paths.get(block.image or "")
    return replace(page, images={paths[path]: content for path, content in page.images.items()})
