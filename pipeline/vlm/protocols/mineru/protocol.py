"""The protocol of MinerU2.5. Step one is layout alone, and step two reads each region from a crop."""

import math

from PIL import Image

from .....layout.geometry import Box
from .....layout.pixels.ink import Ink
from .....layout.regions import Kind
from .....vlm_engine import Answer, Message, Picture, Request, Sampling
from ....document.schema import Block, Location
from ....text.scripts import is_written_in
from ..interface import Ask, Crop, View
from ..region_answers import region_block
from .layout import LayoutRegion, layout_regions
from .table_pictures import masked, with_pictures

SYSTEM = Message("system", ("You are a helpful assistant.",))
LAYOUT_TASK = "\nLayout Detection:"
TEXT_TASK = "\nText Recognition:"
TASKS = {Kind.TABLE: "\nTable Recognition:", Kind.FORMULA: "\nFormula Recognition:"}
PRESENCE_PENALTY = 1.0
FREQUENCY_PENALTY = 0.05
TABLE_FREQUENCY_PENALTY = 0.005
NO_REPEAT_NGRAM_SIZE = 100

LAYOUT_SIZE = 1036, 1036  # whatever the page's shape
MIN_LAYOUT_TYPE_PIXELS = 4.0  # a line's height there; a broadsheet's comes to about 6
MAX_CROP_ASPECT = 50
MIN_CROP_SIDE = 28
BICUBIC = Image.Resampling.BICUBIC

SCRIPTS = frozenset({"LATIN", "GREEK", "CJK", "HIRAGANA", "KATAKANA"})


class MineruProtocol:
    stronger_model: str | None = None
    finds_layout = True

    def reads(self, text: str) -> bool:
        return is_written_in(text, SCRIPTS)

    def resolves(self, box: Box, ink: Ink, is_whole_page: bool) -> bool:
        """Its crops come from the full render, so only the layout's view of the page must be sharp enough."""
        long = max(box.width, box.height)
        return not ink.type_size or ink.type_size / long * LAYOUT_SIZE[0] >= MIN_LAYOUT_TYPE_PIXELS

    def read_pages(self, views: list[View], ask: Ask) -> list[list[Block]]:
        layouts = ask([_request(view.image.resize(LAYOUT_SIZE, BICUBIC), LAYOUT_TASK) for view in views])
        return [
            _read_regions(view, layout_regions(layout.text), ask) if layout else []
            for view, layout in zip(views, layouts, strict=True)
        ]

    def read_crops(self, crops: list[Crop], ask: Ask) -> list[Block | None]:
        answers = ask([_crop_request(view.image, kind) for view, kind in crops])
        return [
            _crop_block(crop, answer) if answer else None for crop, answer in zip(crops, answers, strict=True)
        ]


def _crop_block(crop: Crop, answer: Answer) -> Block | None:
    if answer.finish_reason != "stop":
        return None
    is_algorithm = any(block.is_algorithm for block in crop.view.draft)
    block = region_block(crop.kind, answer, crop.view.location, is_algorithm)
    return block if block and block.kind is crop.kind else None


def _read_regions(view: View, regions: list[LayoutRegion], ask: Ask) -> list[Block]:
    places = [_place(view, region.box) for region in regions]
    crops = {index: _crop(view.image, region) for index, region in enumerate(regions)}
    requests = {
        index: _crop_request(crop, regions[index].kind, _draft(view, places[index]))
        for index, crop in crops.items()
        if regions[index].kind is not Kind.FIGURE and min(crop.size)
    }
    answers = dict(zip(requests, ask(list(requests.values())), strict=True))
    return [
        block for index, region in enumerate(regions) for block in _blocks(view, region, answers.get(index))
    ]


def _blocks(view: View, region: LayoutRegion, answer: Answer | None) -> list[Block]:
    block = region_block(region.kind, answer, _place(view, region.box), region.is_algorithm)
    if region.pictures:
        return with_pictures(block, [_place(view, box) for box in region.pictures])
    if block and region.is_continuation:
        block.is_continuation = True
    return [block] if block else []


def _place(view: View, fractions: Box) -> Location:
    return Location(page=view.location.page, bbox=view.location.bbox.part(fractions))


def _request(
    image: Image.Image, task: str, draft: str = "", penalties: tuple[float, float] = (0, 0)
) -> Request:
    presence, frequency = penalties
    sampling = Sampling(
        top_p=0.01,
        top_k=1,
        presence_penalty=presence,
        frequency_penalty=frequency,
        no_repeat_ngram_size=NO_REPEAT_NGRAM_SIZE,
    )
    return Request((SYSTEM, Message("user", (Picture(image), task))), draft=draft, sampling=sampling)


def _crop_request(crop: Image.Image, kind: Kind, draft: str = "") -> Request:
    frequency = TABLE_FREQUENCY_PENALTY if kind is Kind.TABLE else FREQUENCY_PENALTY
    task = TASKS.get(kind, TEXT_TASK)
    return _request(_fitted(crop), task, draft if task == TEXT_TASK else "", (PRESENCE_PENALTY, frequency))


def _draft(view: View, place: Location) -> str:
    return " ".join(block.text for block in view.draft if place.bbox.contains_centre(block.bbox))


def _crop(page: Image.Image, region: LayoutRegion) -> Image.Image:
    if region.pictures:
        page = masked(page, region)
    x0, y0, x1, y1 = region.box
    crop = page.crop((x0 * page.width, y0 * page.height, x1 * page.width, y1 * page.height))
    return crop.rotate(region.rotation, expand=True)


def _fitted(crop: Image.Image) -> Image.Image:
    """A sliver is padded, and a speck enlarged, to what the model takes."""
    least = math.ceil(max(crop.size) / MAX_CROP_ASPECT)
    if min(crop.size) < least:
        sheet = Image.new("RGB", (max(crop.width, least), max(crop.height, least)), "white")
        sheet.paste(crop, ((sheet.width - crop.width) // 2, (sheet.height - crop.height) // 2))
        crop = sheet
    if (scale := MIN_CROP_SIDE / min(crop.size)) > 1:
        crop = crop.resize((math.ceil(crop.width * scale), math.ceil(crop.height * scale)), BICUBIC)
    return crop
