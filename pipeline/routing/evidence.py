"""What a page's route is chosen from. The pixels are rendered only if something asks for them."""

from dataclasses import replace
from functools import cached_property

from ...layout.pixels.ink import Ink
from ...layout.pixels.raster import Raster
from ...layout.text.doubles import without_doubles
from ...layout.text.page_text import PageText
from ...vlm_engine.runtime import profiling
from ..readers.font_maps import suspect_fonts
from ..readers.interface import SourcePage
from ..readers.layer_quality import LayerQuality, judge_layer


class Evidence:
    def __init__(self, source: SourcePage) -> None:
        self.source = source
        self.quality = judge_layer(source.text)
        self.text = source.text or PageText(source.rotation.upright, [])
        if self.quality is LayerQuality.OCR:  # its hidden words are the page's text
            self.text = replace(
                self.text, words=without_doubles(self.text.hidden + self.text.words), hidden=[]
            )

    @cached_property
    def raster(self) -> Raster:
        return self.source.render()

    @cached_property
    def ink(self) -> Ink:
        return find_ink(self.raster)

    @cached_property
    def suspect_fonts(self) -> set[str]:
        return suspect_fonts(self.text.words)


@profiling.stage("pages: finding ink")
def find_ink(raster: Raster) -> Ink:
    return raster.ink()
