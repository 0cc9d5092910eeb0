"""Pictures of text in a flowing format: a pasted scan, a screenshot. In `auto`, line OCR reads them."""

import io

from PIL import Image, ImageOps

from ...layout.pixels.ink import is_mostly_text
from ...layout.pixels.raster import Raster
from ...layout.regions import Kind
from ...layout.rotation import Rotation
from ..document.findings import FindingCode
from ..document.schema import Block, BlockState
from ..document.spans import LINE_END
from ..options import ReadOptions
from ..readers.flowing.tables import as_lines
from ..readers.image import as_rgb
from ..readers.ocr.interface import OcrLoader
from .analysis import PageAnalysis
from .evidence import find_ink
from .pictured_text import MIN_CHARACTERS
from .scan import scan_of

# In pixels.
MIN_WIDTH = 120
MIN_HEIGHT = 16
MAX_SIDE = 3000  # a larger picture is scaled down
MAX_PIXELS = 100_000_000

PAGE_SIDE = 800  # points; a large picture is taken to show no more than a page
MAX_PICTURES = 300  # of one page, so that a catalogue of photographs ends within its time
MIN_PROSE_CHARACTERS = 200  # so much writing is worth reading, however much else the picture shows


def read_pictures(analysis: PageAnalysis, options: ReadOptions, load_ocr: OcrLoader) -> list[Block]:
    """The page's blocks, with each picture's text after the picture's first showing."""
    paths = list(analysis.images)
    if unexamined := paths[MAX_PICTURES:]:
        message = f"the last {len(unexamined)} pictures were not searched for text"
        analysis.report(FindingCode.LOW_CONFIDENCE, message)
    texts = {path: _text_of(path, analysis, options, load_ocr) for path in paths[:MAX_PICTURES]}
    blocks = []
    for block in analysis.blocks:
        blocks += [block, *texts.pop(block.image or "", ())]
        for cell in block.cells if any(texts.values()) else ():
            for picture in cell.pictures or ():
                if lines := as_lines(texts.pop(picture.image or "", ())):
                    cell.spans = [*cell.spans, LINE_END, *lines] if cell.spans else lines
    return blocks


def _text_of(path: str, analysis: PageAnalysis, options: ReadOptions, load_ocr: OcrLoader) -> list[Block]:
    raster = _raster(analysis.images[path])
    if not raster or not _shows_text(raster):
        return []
    if options.mode == "text":
        analysis.report(FindingCode.PICTURED_TEXT, f"the text in {path} is only a picture")
        return []
    if not (ocr := load_ocr()):
        analysis.report(FindingCode.TEXT_UNREAD, f"the text in {path} was not read, as there is no OCR")
        return []
    width, height = (side / raster.pixels_per_point for side in raster.image.size)
    page = ocr.read_page(raster, Rotation.none(width, height))
    if page.unread:
        analysis.report(FindingCode.TEXT_UNREAD, f"some of the text in {path} could not be read")
    if not page.is_legible:
        return []
    found = [block for block in scan_of(page, analysis.page.number, options.layout).blocks if block.text]
    if any(block.is_doubtful or block.needs_structure for block in found):
        analysis.report(FindingCode.LOW_CONFIDENCE, f"the text read from {path} is doubtful; compare the two")
    return [_flowing(block, analysis) for block in found]


def _raster(content: bytes) -> Raster | None:
    """None for an icon, and for what cannot be decoded."""
    try:
        image: Image.Image = Image.open(io.BytesIO(content))
        if image.width < MIN_WIDTH or image.height < MIN_HEIGHT or image.width * image.height > MAX_PIXELS:
            return None
        image.thumbnail((MAX_SIDE, MAX_SIDE))
        image = ImageOps.exif_transpose(image)
        return Raster(as_rgb(image, image.size), max(1, max(image.size) / PAGE_SIDE))
    except (OSError, SyntaxError, ValueError):
        return None


def _shows_text(raster: Raster) -> bool:
    """A logo's name and a chart's labels are not enough."""
    ink = find_ink(raster)
    characters = sum(line.characters for line in ink.long_lines)
    if not ink.extent or characters < MIN_CHARACTERS:
        return False
    return characters >= MIN_PROSE_CHARACTERS or is_mostly_text(ink.extent, ink.lines)


def _flowing(block: Block, analysis: PageAnalysis) -> Block:
    """All but a table is a paragraph: a picture's headings are no part of the document's outline."""
    place = block.locations[0].model_copy(update={"bbox": analysis.box})
    kind = Kind.TABLE if block.cells else Kind.PARAGRAPH
    for cell in block.cells:
        cell.pictures = None
        cell.locations = None
    return block.model_copy(
        update={"kind": kind, "state": BlockState.READ, "locations": [place], "level": None, "lettering": []}
    )
