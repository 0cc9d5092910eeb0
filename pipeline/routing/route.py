"""The one place where a page's route is chosen."""

from enum import Enum, auto

from ..options import Mode, ReadOptions
from ..readers.layer_quality import LayerQuality
from .evidence import Evidence
from .pictured_text import is_scan

MIN_SURE_CHARACTERS = (
    20  # fewer may be specks or show-through, so the ink must tell whether the page is blank
)


class Route(Enum):
    NATIVE = auto()  # a flowing reader gave the blocks
    TEXT_LAYER = auto()  # the layer gives the blocks, and in `auto` the OCR and the VLM read what it cannot
    EMBEDDED_OCR = auto()  # a scan's own OCR layer, unchecked
    PARTIAL_LAYER = auto()  # `text` mode takes what text there is, and the page counts as unread
    BARE_LAYER = auto()  # the page's graphics could not be read, so its words stand in
    OCR = auto()  # line OCR gives the blocks, and the VLM reads the regions that it cannot
    VLM = auto()  # the VLM reads the whole page, with the layer or the OCR as its witness
    BLANK = auto()
    UNREAD = auto()


def choose_route(page: Evidence, options: ReadOptions) -> Route:
    mode = options.mode
    if page.source.is_bare:
        if page.quality is LayerQuality.SOUND or mode == "text":
            return Route.BARE_LAYER
    elif mode != "vlm" and (route := _layer_route(page, mode)):
        return route
    if mode == "text":
        return Route.UNREAD if page.ink.extent else Route.BLANK
    if page.is_uniform:
        return Route.BLANK
    scan = None if page.has_sound_layer else page.scan
    has_text = scan and sum(len(block.text) for block in scan.blocks) >= MIN_SURE_CHARACTERS
    if not has_text and page.ink.extent is None:
        return Route.BLANK
    if not scan or mode == "vlm" or options.prefers_vlm:
        return Route.VLM
    if not scan.page.is_legible and page.quality is LayerQuality.OCR:
        return Route.EMBEDDED_OCR
    return Route.VLM if scan.is_mathematical else Route.OCR


def _layer_route(page: Evidence, mode: Mode) -> Route | None:
    if page.quality is LayerQuality.SOUND:
        return Route.TEXT_LAYER
    if page.quality is LayerQuality.OCR and mode == "text" and page.ink.extent:
        return Route.EMBEDDED_OCR
    if page.quality is LayerQuality.THIN:
        if mode == "auto" and not page.text.visible and not page.is_uniform and page.scan:
            return None
        if not is_scan(page.text.visible, page.ink):
            return Route.TEXT_LAYER
        if mode == "text" and page.text.visible:
            return Route.PARTIAL_LAYER
    return None
