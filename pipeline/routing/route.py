"""The one place where a page's route is chosen."""

from enum import Enum, auto

from ..options import Mode
from ..readers.layer_quality import LayerQuality
from .evidence import Evidence
from .pictured_text import is_scan


class Route(Enum):
    NATIVE = auto()  # a flowing reader gave the blocks
    TEXT_LAYER = auto()  # the layer gives the blocks, and in `auto` the VLM reads the regions that it cannot
    EMBEDDED_OCR = auto()  # `text` mode takes a scan's own OCR layer, unchecked
    PARTIAL_LAYER = auto()  # `text` mode takes what text there is, and the page counts as unread
    BARE_LAYER = auto()  # the page's graphics could not be read, so its words stand in
    VLM = auto()  # the VLM reads the whole page
    BLANK = auto()
    UNREAD = auto()


def choose_route(page: Evidence, mode: Mode) -> Route:
    if page.source.is_bare:
        if page.quality is LayerQuality.SOUND or mode == "text":
            return Route.BARE_LAYER
    elif mode != "vlm" and (route := _layer_route(page, mode)):
        return route
    if page.ink.extent is None:
        return Route.BLANK
    return Route.UNREAD if mode == "text" else Route.VLM


def _layer_route(page: Evidence, mode: Mode) -> Route | None:
    if page.quality is LayerQuality.SOUND:
        return Route.TEXT_LAYER
    if page.quality is LayerQuality.OCR and mode == "text" and page.ink.extent:
        return Route.EMBEDDED_OCR
    if page.quality is LayerQuality.THIN:
        if not is_scan(page.text.visible, page.ink):
            return Route.TEXT_LAYER
        if mode == "text" and page.text.visible:
            return Route.PARTIAL_LAYER
    return None
