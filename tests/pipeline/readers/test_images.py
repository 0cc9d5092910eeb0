"""An image of any mode and depth is blank only if nothing is printed on it."""

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from pagelift.pipeline.document.errors import ErrorCode
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.formats import SUFFIXES
from pagelift.pipeline.routing.route import Route
from pagelift.pipeline.runtime import worker
from tests.fixtures import picture_of, prose_pdf

GREY = picture_of(prose_pdf()[0], 110).convert("L").crop((0, 100, 900, 400))
PAPER = np.asarray(GREY) / 255  # 0 is ink


def levels(values, dtype):
    return Image.fromarray(values.astype(dtype))


def coloured(ink, paper):
    return Image.composite(Image.new("RGB", GREY.size, paper), Image.new("RGB", GREY.size, ink), GREY)


def with_alpha(image, alpha):
    image = image.copy()
    image.putalpha(alpha)
    return image


def analysed(image, path, **options):
    image.save(path, **options)
    return worker.analyse(identify(path), 1, ReadOptions("auto"))


pillow_heif.register_heif_opener()  # to write the fixture

DARK_ON_WHITE = {
    "float to 1.tif": levels(PAPER, np.float32),
    "float to 255.tif": levels(PAPER * 255, np.float32),
    "float with voids.tif": levels(np.where(np.arange(900) > 890, np.nan, PAPER), np.float32),
    "12 bits in 16.tif": levels(PAPER * 4095, np.uint16),
    "32 bits.tif": levels(PAPER * 2**30, np.int32),
    "signed.tif": levels(PAPER * 2000 - 1000, np.int32),
    "lab.tif": Image.merge("LAB", [GREY, *[Image.new("L", GREY.size, 128)] * 2]),
    "alpha unset.png": with_alpha(GREY, 0),
    "a.jfif": GREY,
    "a.pgm": GREY,
    "a.j2k": GREY,
    "a.avif": GREY,
    "a.heic": GREY,
}
WHITE_WRITING = with_alpha(Image.new("RGB", GREY.size, "white"), levels(255 - PAPER * 255, np.uint8))
OTHER_COLOURS = {
    "white on transparent.png": WHITE_WRITING,
    "white on a transparent palette.png": WHITE_WRITING.quantize(),
    "faint.png": coloured("#e6e6e6", "white"),
    "yellow.png": coloured("yellow", "white"),
    "red on green.png": coloured("#ff0000", "#008200"),
}


@pytest.mark.parametrize("name", DARK_ON_WHITE)
def test_writing_comes_out_dark_on_white(tmp_path, name):
    analysis = analysed(DARK_ON_WHITE[name], tmp_path / name)
    assert analysis.route is Route.VLM and len(analysis.vlm_work.ink.long_lines) >= 3
    assert min(analysis.raster.image.getpixel((5, 5))) > 250
    assert (tmp_path / name).suffix in SUFFIXES


@pytest.mark.parametrize("name", OTHER_COLOURS)
def test_light_or_faint_writing_is_found(tmp_path, name):
    analysis = analysed(OTHER_COLOURS[name], tmp_path / name)
    assert analysis.route is Route.VLM and len(analysis.vlm_work.ink.long_lines) >= 3


def test_a_deep_tiff_whose_zero_is_white_is_not_inverted(tmp_path):
    image = levels((1 - PAPER) * 65535, np.uint16)
    analysis = analysed(image, tmp_path / "a.tif", tiffinfo={262: 0})
    assert analysis.raster.image.getpixel((5, 5)) == (255, 255, 255) and analysis.vlm_work.ink.long_lines


@pytest.mark.parametrize(("mode", "colour"), [("F", 1.0), ("F", 0.0), ("I;16", 4095), ("RGBA", 0)])
def test_an_image_of_one_colour_is_blank(tmp_path, mode, colour):
    assert analysed(Image.new(mode, (300, 200), colour), tmp_path / "a.tif").route is Route.BLANK


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_tiff_that_lost_its_last_frames_is_refused(tmp_path, compression):
    path = tmp_path / "a.tif"
    GREY.save(path, save_all=True, append_images=[GREY] * 2, compression=compression)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert worker._reply(worker.describe, (identify(path),)).code is ErrorCode.FILE_DAMAGED
