"""From a scan's pixels to its `PageText`."""

from functools import partial

import cv2
import numpy as np
from PIL import Image

from ....layout.detectors.model import find_regions_on_scan
from ....layout.geometry import Box
from ....layout.pixels.dewarp import find_warp, warped, warped_points
from ....layout.pixels.graphics import find_graphics
from ....layout.pixels.raster import Raster
from ....layout.rotation import Rotation, bounds_of
from ....layout.text.marginalia import set_aside
from ....layout.text.page_text import PageText
from ....layout.text.words import words_of
from ....vlm_engine.runtime import profiling
from .bullets import with_bullets
from .detector import LineDetector
from .glyphs import MeasuredLine, text_lines, usual_size
from .interface import OcrPage
from .legibility import is_legible, is_sure_glyph
from .lines import OcrLine, read_line, read_lines
from .measure import measure
from .missed import missed_quads
from .network import Floats
from .orientation import find_quarter_turns, turned
from .quads import sides_of
from .recogniser import LineRecogniser
from .spelling import with_dashes
from .ticks import with_ticks

BODY_SIZE = 10.5  # points. The layout stage's thresholds suit print, whatever resolution a file claims.
MIN_UNREAD_ASPECT = 3  # a shorter line that cannot be read is a speck or an icon


def read_scan(
    raster: Raster, rotation: Rotation, detector: LineDetector, recogniser: LineRecogniser, is_straight: bool
) -> OcrPage:
    image = np.asarray(raster.image)
    with profiling.stage("pages: OCR detection"):
        quads = detector.find_lines(image)
    with profiling.stage("pages: OCR recognition"):
        turns = 0 if is_straight else find_quarter_turns(image, quads, recogniser)
        if turns:
            image, quads = turned(image, quads, turns)
            raster = Raster(Image.fromarray(image), raster.pixels_per_point)
            rotation = rotation.further(-90 * turns)
        lines = read_lines(image, quads, recogniser)
        grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
        lone = [OcrLine(quad, recogniser.read(image, quad)) for quad in missed_quads(grey, quads)]
        lines = with_bullets(lines, lone, lambda quad: read_line(image, quad, recogniser.read))
        lines += filter(is_sure_glyph, lone)
        recogniser.release_buffers()
        readings = with_dashes([line.reading for line in lines])
        lines = [OcrLine(line.quad, reading) for line, reading in zip(lines, readings, strict=True)]
    with profiling.stage("pages: OCR geometry"):
        read = []
        unread = []
        for line in lines:
            measures = measure(grey, line)
            if is_legible(line, measures, recogniser):
                read.append(MeasuredLine(line.quad, measures))
            else:
                unread.append(line.quad)
        return _laid_out(read, unread, raster, rotation, is_straight)


def _laid_out(
    read: list[MeasuredLine], unread: list[Floats], raster: Raster, rotation: Rotation, is_straight: bool
) -> OcrPage:
    """The quads are in pixels."""

    level = [line.quad for line in read if np.ptp(line.quad[:2, 0]) > np.ptp(line.quad[:2, 1])]
    warp = find_warp(raster, np.array(level)) if level and not is_straight else None
    source_scale = raster.pixels_per_point
    if warp:
        raster = warped(raster, warp)
        rotation = rotation._replace(warp=warp)

    def in_points(quad: Floats) -> Floats:
        if not warp:
            return quad / source_scale
        return np.asarray(warped_points(quad, warp, source_scale) / source_scale, np.float32)

    measured = [line._replace(quad=in_points(line.quad)) for line in read]
    zoom = BODY_SIZE / usual_size(measured) if measured else 1
    zoomed = [line._replace(quad=line.quad * zoom) for line in measured]
    zoomed_raster = Raster(raster.image, raster.pixels_per_point / zoom)
    text = _page_text(zoomed, zoomed_raster, rotation.upright.scaled(zoom))
    lines = [quad for quad in unread if _aspect(quad) >= MIN_UNREAD_ASPECT]
    read_length = sum(_aspect(line.quad) for line in read)
    return OcrPage(
        rotation=rotation,
        raster=raster,
        text=text,
        zoom=zoom,
        detector=partial(find_regions_on_scan, zoomed_raster),
        unread=[bounds_of(in_points(quad)) for quad in lines],
        specks=[bounds_of(in_points(quad)) for quad in unread if _aspect(quad) < MIN_UNREAD_ASPECT],
        read_share=read_length / (read_length + sum(map(_aspect, lines))) if lines else 1,
    )


def _page_text(lines: list[MeasuredLine], raster: Raster, page: Box) -> PageText:
    words = words_of(text_lines(lines)) if lines else []
    graphics = find_graphics(raster, [word.box for word in words], BODY_SIZE)
    body, marginalia = set_aside(with_ticks(words, graphics.tick_boxes), page)
    return PageText(page, body, marginalia, drawings=graphics.drawings, bitmaps=graphics.pictures)


def _aspect(quad: Floats) -> float:
    """About its length in characters."""
    length, height = sides_of(quad)
    return float(length / height)
