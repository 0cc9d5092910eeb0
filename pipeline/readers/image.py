"""An image as a document: each frame of a TIFF is a page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import pymupdf
from PIL import Image, ImageOps

from ...layout.pixels.raster import Raster, largest_scale
from ...layout.rotation import Rotation
from ...vlm_engine.images import on_white
from ...vlm_engine.runtime import profiling
from ..limits import MEGA
from ..options import Layout, Mode
from ..routing.analysis import FileInfo, PageAnalysis, UnreadableError, VlmNeed, survey_pixels
from .detection import Input

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "JPEG2000")
JPEG_QUALITY = 92
POINTS_PER_INCH = 72
MIN_PLAUSIBLE_DPI = 50


class ImageReader:
    def __init__(self, source: Input) -> None:
        self._source = source

    def describe(self) -> FileInfo:
        try:
            with self._opened(1) as image:
                # The further frames of other formats are animation or previews.
                page_count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
                image.draft(None, (1, 1))  # a JPEG is proved whole at an eighth of its size
                image.load()
        except (OSError, SyntaxError):
            raise UnreadableError("the image is damaged or cut short; copy or download it again") from None
        return FileInfo(page_count)

    def survey(self, number: int, mode: Mode, _: Layout) -> PageAnalysis:
        raster, turn = self._frame(number)
        return survey_pixels(PageAnalysis.begin(number, turn), raster, raster.ink(), mode)

    def picture(self, number: int, longest_side: int) -> Image.Image:
        image = self._frame(number)[0].image
        image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
        return image

    def excerpt(self, numbers: list[int]) -> pymupdf.Document:
        pdf = pymupdf.open()
        for raster, turn in map(self._frame, numbers):
            raster.image.save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
            sheet = pdf.new_page(width=turn.width, height=turn.height)
            sheet.insert_image(sheet.rect, stream=file.getvalue(), keep_proportion=False)
        return pdf

    def survey_frugally(self, number: int, mode: Mode) -> PageAnalysis:
        """There is no cheaper way to an image's pixels, but a fresh worker has more room."""
        return self.survey(number, mode, "rules")

    def forecast(self, number: int) -> VlmNeed:
        return VlmNeed.WHOLE

    @contextmanager
    def _opened(self, number: int) -> Iterator[Image.Image]:
        Image.MAX_IMAGE_PIXELS = None  # the limit is ours, and holds for every frame
        with Image.open(self._source.path, formats=FORMATS) as frames:
            frames.seek(number - 1)
            if frames.width * frames.height > (limit := self._source.max_megapixels) * MEGA:
                raise UnreadableError(
                    f"the image has over {limit} megapixels; scale it down, or raise --max-megapixels"
                )
            yield frames

    @profiling.stage("pages: rendering")
    def _frame(self, number: int) -> tuple[Raster, Rotation]:
        with self._opened(number) as image:
            stored_size = image.size
            ImageOps.exif_transpose(image, in_place=True)
            x_dpi, y_dpi = _resolution(image)[:: 1 if image.size == stored_size else -1]
            width, height = image.width * POINTS_PER_INCH / x_dpi, image.height * POINTS_PER_INCH / y_dpi
            # A fax has pixels that are not square.
            scale = min(max(x_dpi, y_dpi) / POINTS_PER_INCH, largest_scale(width, height))
            size = max(1, round(width * scale)), max(1, round(height * scale))
            # A huge image is made small before it is made RGB, where its kind allows.
            small = image.convert("L") if image.mode == "1" else image
            if small.mode not in ("L", "RGB") or small.has_transparency_data:
                small = on_white(small)
            raster = Raster(
                small.resize(size, Image.Resampling.LANCZOS, reducing_gap=3).convert("RGB"), scale
            )
        return raster, Rotation(round(width, 2), round(height, 2))


def _resolution(image: Image.Image) -> tuple[float, float]:
    """Where the file does not say, a pixel is a point."""
    x_dpi, y_dpi = map(float, image.info.get("dpi", (0, 0)))
    is_plausible = x_dpi >= MIN_PLAUSIBLE_DPI and y_dpi >= MIN_PLAUSIBLE_DPI
    return (x_dpi, y_dpi) if is_plausible else (POINTS_PER_INCH, POINTS_PER_INCH)
