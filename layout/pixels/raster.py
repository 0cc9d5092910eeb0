"""A page's pixels, addressed in points."""

import math
from dataclasses import dataclass

from PIL import Image, ImageStat

from ..geometry import Box
from .ink import Ink, find_ink

MAX_PIXELS = 20_000_000  # a broadsheet at 200 dpi
MAX_SIDE_PIXELS = 30_000  # a very long receipt
PAPER_SAMPLE_STRIDE = 8


def largest_scale(width: float, height: float) -> float:
    """In pixels a point, for a page of this size."""
    return min(math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE_PIXELS / max(width, height))


def paper_colour(image: Image.Image) -> tuple[int, ...]:
    size = [-(-side // PAPER_SAMPLE_STRIDE) for side in image.size]
    return tuple(ImageStat.Stat(image.resize(size, Image.Resampling.NEAREST)).median)


@dataclass(frozen=True)
class Raster:
    image: Image.Image
    pixels_per_point: float

    def crop(self, box: Box) -> Image.Image:
        return self.image.crop(self._in_pixels(box))

    def only(self, boxes: list[Box]) -> "Raster":
        """The page with bare paper everywhere else."""
        image = Image.new("RGB", self.image.size, paper_colour(self.image))
        for box in boxes:
            image.paste(self.crop(box), self._in_pixels(box))
        return Raster(image, self.pixels_per_point)

    def without(self, boxes: list[Box]) -> "Raster":
        """The page with bare paper in these boxes."""
        image = self.image.copy()
        paper = paper_colour(image)
        for box in boxes:
            image.paste(paper, self._in_pixels(box))
        return Raster(image, self.pixels_per_point)

    def turned(self, clockwise: float) -> "Raster":
        paper = paper_colour(self.image)
        image = self.image.rotate(-clockwise, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)
        return Raster(image, self.pixels_per_point)

    def ink(self) -> Ink:
        return find_ink(self.image, self.pixels_per_point)

    def _in_pixels(self, box: Box) -> tuple[int, int, int, int]:
        """At least one pixel of the page, whatever the box."""
        x0, y0, x1, y1 = (round(edge) for edge in box.scaled(self.pixels_per_point))
        width, height = self.image.size
        x0 = min(max(x0, 0), width - 1)
        y0 = min(max(y0, 0), height - 1)
        x1 = min(max(x1, x0 + 1), width)
        y1 = min(max(y1, y0 + 1), height)
        return x0, y0, x1, y1
