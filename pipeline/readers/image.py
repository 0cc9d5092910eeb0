"""The image reader. Each frame of a TIFF is a page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from ...layout.geometry import Box
from ...layout.pixels.raster import Raster, largest_scale
from ...layout.rotation import Rotation
from ...vlm_engine.images import is_deep, on_colour
from ...vlm_engine.runtime import profiling
from ..document.errors import ErrorCode, ReadError
from ..document.file_info import FileInfo
from ..document.overlay import Overlay
from ..limits import MEGA
from ..render.pdf import pdf_of_pictures
from ..render.searchable.writer import searchable
from .detection import Input
from .formats import Format
from .interface import SourcePage, VlmNeed

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "JPEG2000", "PPM")
HEIC_FORMATS = ("AVIF", "HEIF")
LOSSY_FORMATS = ("JPEG", "MPO", *HEIC_FORMATS)
JPEG_QUALITY = 92
POINTS_PER_INCH = 72
MIN_PLAUSIBLE_DPI = 50
MIN_IS_WHITE = 0  # a TIFF's photometric interpretation
# Light writing on nothing: under this share of the image is opaque, and over this share of that is light.
MAX_WRITING_SHARE = 0.5
MIN_LIGHT_SHARE = 0.25
MIN_LIGHT_LEVEL = 200
MIN_OPAQUE_ALPHA = 64
DARK_BACKGROUND = "#505050"  # black writing shows on it too


class ImageReader:
    def __init__(self, source: Input) -> None:
        self._source = source
        self._formats = HEIC_FORMATS if source.format is Format.HEIC else FORMATS
        if source.format is Format.HEIC:
            import pillow_heif  # few runs need it

            pillow_heif.register_heif_opener(thumbnails=False)

    def describe(self) -> FileInfo:
        try:
            with self._opened(1) as image:
                # The further frames of other formats are animation or previews.
                page_count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
                image.draft(None, (1, 1))  # decoding a JPEG at an eighth of its size proves it whole
                image.load()
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
            cause = "the image is damaged or cut short; copy or download it again"
            raise ReadError(ErrorCode.FILE_DAMAGED, cause) from None
        return FileInfo(page_count)

    def open_page(self, number: int) -> SourcePage:
        raster, rotation = self._frame(number)
        return SourcePage(rotation, lambda: raster)

    def open_bare_page(self, number: int) -> SourcePage:
        """There is no cheaper way to an image's pixels, but a fresh worker has more room."""
        return self.open_page(number)

    def forecast(self, number: int) -> VlmNeed:
        return VlmNeed.WHOLE

    def picture(self, number: int, longest_side: int) -> Image.Image:
        raster, _ = self._frame(number)
        raster.image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
        return raster.image

    def excerpt(self, numbers: list[int]) -> bytes:
        return bytes(pdf_of_pictures(map(self._encoded, numbers)).tobytes(deflate=True))

    def searchable(self, overlay: Overlay) -> bytes:
        numbers = range(1, self.describe().page_count + 1)
        return searchable(pdf_of_pictures(map(self._encoded, numbers)), overlay)

    def _encoded(self, number: int) -> tuple[bytes, Box]:
        """A frame as a file that a PDF can hold, and its page. Only a photograph is encoded with any loss."""
        raster, rotation = self._frame(number)
        with self._opened(number) as stored:
            is_upright = stored.getexif().get(ExifTags.Base.Orientation, 1) == 1
            if stored.format == "JPEG" and stored.mode in ("L", "RGB") and is_upright:
                return self._source.path.read_bytes(), rotation.upright
            is_photograph = stored.format in LOSSY_FORMATS
            mode = stored.mode if stored.mode in ("1", "L") else "RGB"
            if mode == "1" and stored.size != raster.image.size:
                mode = "L"
        file = io.BytesIO()
        raster.image.convert(mode).save(file, "JPEG" if is_photograph else "PNG", quality=JPEG_QUALITY)
        return file.getvalue(), rotation.upright

    @contextmanager
    def _opened(self, number: int) -> Iterator[Image.Image]:
        Image.MAX_IMAGE_PIXELS = None  # the limit is ours, and holds for every frame
        limit = self._source.limits.max_megapixels
        with Image.open(self._source.path, formats=self._formats) as frames:
            if number > 1:  # a HEIC file opens at its main picture, which need not be its first
                frames.seek(number - 1)
            if frames.width * frames.height > limit * MEGA:
                raise ReadError(ErrorCode.IMAGE_TOO_LARGE, f"the image has over {limit} megapixels")
            yield frames

    @profiling.stage("pages: rendering")
    def _frame(self, number: int) -> tuple[Raster, Rotation]:
        with self._opened(number) as image:
            stored_size = image.size
            ImageOps.exif_transpose(image, in_place=True)
            x_dpi, y_dpi = _resolution(image)
            if image.size != stored_size:
                x_dpi, y_dpi = y_dpi, x_dpi
            width = image.width * POINTS_PER_INCH / x_dpi
            height = image.height * POINTS_PER_INCH / y_dpi
            # A fax has pixels that are not square.
            scale = min(max(x_dpi, y_dpi) / POINTS_PER_INCH, largest_scale(width, height))
            size = max(1, round(width * scale)), max(1, round(height * scale))
            return Raster(as_rgb(image, size), scale), Rotation.none(width, height)


def as_rgb(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A huge image is made small before it is made RGB, where its mode allows."""
    if image.mode == "1":
        image = image.convert("L")
    if image.mode not in ("L", "RGB") or image.has_transparency_data:
        image = _flattened(image)
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3).convert("RGB")


def _flattened(image: Image.Image) -> Image.Image:
    if is_deep(image):
        # Pillow inverts such a TIFF only up to 8 bits.
        tags = getattr(image, "tag_v2", {})
        is_negative = tags.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == MIN_IS_WHITE
        flat = on_colour(image, "white")
        return ImageOps.invert(flat) if is_negative else flat
    if image.mode == "LAB":
        return image.getchannel("L")
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    if not image.getchannel("A").getbbox():  # its writer left the alpha channel unset
        return image.convert("RGB")
    return on_colour(image, DARK_BACKGROUND if _is_light_writing(image) else "white")


def _is_light_writing(image: Image.Image) -> bool:
    opaque = image.getchannel("A").point(lambda alpha: 255 if alpha >= MIN_OPAQUE_ALPHA else 0)
    levels = image.convert("L").histogram(mask=opaque)
    is_sparse = sum(levels) < MAX_WRITING_SHARE * image.width * image.height
    return is_sparse and sum(levels[MIN_LIGHT_LEVEL:]) > MIN_LIGHT_SHARE * sum(levels)


def _resolution(image: Image.Image) -> tuple[float, float]:
    """Where the file does not say, a pixel is a point."""
    x_dpi, y_dpi = map(float, image.info.get("dpi", (0, 0)))
    is_plausible = x_dpi >= MIN_PLAUSIBLE_DPI and y_dpi >= MIN_PLAUSIBLE_DPI
    return (x_dpi, y_dpi) if is_plausible else (POINTS_PER_INCH, POINTS_PER_INCH)
