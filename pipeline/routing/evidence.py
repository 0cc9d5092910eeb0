"""What a page's route is chosen from. Its pixels are rendered, and read, only if something asks for them."""

from dataclasses import replace
from functools import cached_property
from itertools import chain

from ...layout.pixels.ink import Ink
from ...layout.pixels.raster import Raster
from ...layout.text.doubles import without_doubles
from ...layout.text.page_text import PageText
from ...vlm_engine.runtime import profiling
from ..options import ReadOptions
from ..readers.font_maps import suspect_fonts
from ..readers.interface import SourcePage
from ..readers.layer_quality import LayerQuality, judge_layer
from ..readers.ocr.interface import Ocr, OcrLoader
from .scan import Scan, scan_of


class Evidence:
    def __init__(self, source: SourcePage, number: int, options: ReadOptions, load_ocr: OcrLoader) -> None:
        self.source = source
        self.number = number
        self.layout = options.layout
        self.wants_lines = options.word_boxes
        self._load_ocr = load_ocr
        self.quality = judge_layer(source.text)
        self.text = source.text or PageText(source.rotation.upright, [])
        if self.quality is LayerQuality.OCR:  # its hidden words are the page's text
            words = without_doubles(self.text.hidden + self.text.words)
            self.text = replace(self.text, words=words, hidden=[])

    @cached_property
    def raster(self) -> Raster:
        return self.source.render()

    @cached_property
    def is_uniform(self) -> bool:
        """Whether every pixel has one colour, which is much quicker to tell than its ink."""
        return self.raster.image.getcolors(1) is not None

    @cached_property
    def ink(self) -> Ink:
        return find_ink(self.raster)

    @cached_property
    def suspect_fonts(self) -> set[str]:
        return suspect_fonts([*self.text.words, *chain(*self.text.tiers)])

    @property
    def has_sound_layer(self) -> bool:
        return self.quality is LayerQuality.SOUND and not self.suspect_fonts

    @cached_property
    def ocr(self) -> Ocr | None:
        return self._load_ocr()

    @cached_property
    def scan(self) -> Scan | None:
        """The whole page as line OCR reads it. None if there is no OCR."""
        if not self.ocr:
            return None
        return scan_of(self.ocr.read_page(self.raster, self.source.rotation), self.number, self.layout)

    @cached_property
    def scan_ink(self) -> Ink:
        """On the page as the OCR turned and straightened it."""
        assert self.scan
        return find_ink(self.scan.page.raster)


@profiling.stage("pages: finding ink")
def find_ink(raster: Raster) -> Ink:
    return raster.ink()
