"""An image as a document: each frame of a TIFF is a page."""

import io
from pathlib import Path

import pymupdf
from PIL import Image, ImageOps

from ...layout.turn import Turn
from ...vlm_engine import tally
from ...vlm_engine.images import on_white
from .raster import Raster, largest_scale
from .survey import Description, Layout, Mode, Survey, UnreadableError, survey_pixels

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "JPEG2000")
JPEG_QUALITY = 92
POINTS_PER_INCH = 72
MIN_PLAUSIBLE_DPI = 50


class ImageFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with Image.open(path, formats=FORMATS) as image:
                # The further frames of other formats are animation or previews.
                self._page_count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
                image.load()
        except Image.DecompressionBombError:
            raise UnreadableError("the image has too many pixels; scale it down") from None
        except (OSError, SyntaxError):
            raise UnreadableError("the image is damaged or cut short; copy or download it again") from None

    def describe(self) -> Description:
        return Description(self._page_count)

    def survey(self, number: int, mode: Mode, _: Layout) -> Survey:
        raster, turn = self._frame(number)
        return survey_pixels(Survey.begin(number, turn), raster, raster.ink(), mode)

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

    @tally.stage("pages: rendering")
    def _frame(self, number: int) -> tuple[Raster, Turn]:
        with Image.open(self._path, formats=FORMATS) as frames:
            frames.seek(number - 1)
            image = ImageOps.exif_transpose(frames)
            is_turned = image.size != frames.size
        x_dpi, y_dpi = _resolution(image)[:: -1 if is_turned else 1]
        width, height = image.width * POINTS_PER_INCH / x_dpi, image.height * POINTS_PER_INCH / y_dpi
        # A fax has pixels that are not square.
        scale = min(max(x_dpi, y_dpi) / POINTS_PER_INCH, largest_scale(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        raster = Raster(on_white(image).resize(size, Image.Resampling.LANCZOS), scale)
        return raster, Turn(round(width, 2), round(height, 2))


def _resolution(image: Image.Image) -> tuple[float, float]:
    """Where the file does not say, a pixel is a point."""
    x_dpi, y_dpi = map(float, image.info.get("dpi", (0, 0)))
    is_plausible = x_dpi >= MIN_PLAUSIBLE_DPI and y_dpi >= MIN_PLAUSIBLE_DPI
    return (x_dpi, y_dpi) if is_plausible else (POINTS_PER_INCH, POINTS_PER_INCH)
