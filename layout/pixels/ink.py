"""The detector that needs only pixels: connected ink, the lines that it forms, and their blocks."""

from dataclasses import dataclass
from math import ceil
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..geometry import Box
from ..order import in_reading_order

# Grey levels between ink and its paper. Show-through and stains stay under this.
MIN_CONTRAST = 36
# On a page without such ink, fainter marks count if they form lines and stand well above the paper's grain.
MIN_FAINT_CONTRAST = 10
MIN_GRAIN_RATIO = 12  # to the median contrast, which is the grain's
PAPER_SAMPLES = 240  # of the paper's shade, along the page's long side
PAPER_WINDOW = 11  # samples; the shade is the median of a window this wide
MAX_BLANK_SHARE = 1e-4  # of the page, under marks: specks, and less than the shortest word
EDGE_SHARE = 0.07  # of the page's short side: where a scanner leaves its shadow, and a punch its holes
MIN_GLYPH_PIXELS = 4
MAX_GLYPH_ASPECT = 12  # wider marks are rulings; letters that have run together stay under it
MAX_GLYPH_SHARE = 0.15  # of the page's long side
# Across and down, in glyph heights: how far a glyph reaches for its line, and a line for its block.
# Without its top and bottom third, a glyph does not touch those of the next line.
GLYPH_REACH = (0.7, -0.33)
LINE_REACH = (0.7, 0.9)
# What tells a line of text from specks in a photograph.
MIN_LINE_CHARACTERS = 4
MIN_LINE_ASPECT = 2.5
MAX_LINE_HEIGHT = 3.0  # in glyph heights
MIN_LONG_LINE_CHARACTERS = 10
# And from a texture: within so much of its height, each side has a row with far less ink than its own.
LEADING_REACH = 0.5
MAX_LEADING_INK = 0.4
MAX_DOT_PIXELS = 8  # the height of a halftone's row
DOT_TOLERANCE = 2  # pixels, between the sizes of its dots
# A figure with less than this share of its area under lines of text is a chart with labels.
MIN_TEXT_SHARE = 0.12


class InkText(NamedTuple):
    """A line or a block of what looks like text."""

    box: Box
    characters: int
    glyph_height: float


@dataclass(frozen=True)
class Ink:
    """The ink of a page, in points."""

    extent: Box | None  # None if the page is blank
    glyphs: list[InkText]
    lines: list[InkText]

    @property
    def long_lines(self) -> list[InkText]:
        """Lines that are surely text. A photograph's specks do form short ones."""
        return [line for line in self.lines if line.characters >= MIN_LONG_LINE_CHARACTERS]

    def part(self, box: Box) -> "Ink":
        return self.only([box])

    def only(self, boxes: list[Box]) -> "Ink":
        def is_inside(text: InkText) -> bool:
            return any(box.contains_centre(text.box) for box in boxes)

        glyphs = list(filter(is_inside, self.glyphs))
        lines = list(filter(is_inside, self.lines))
        return Ink(Box.around(glyph.box for glyph in glyphs) if glyphs else None, glyphs, lines)

    @property
    def glyph_height(self) -> float:
        return median(glyph.glyph_height for glyph in self.glyphs) if self.glyphs else 0

    @property
    def characters(self) -> int:
        """About right for Latin script. A Chinese character counts as its two or three parts."""
        return sum(glyph.characters for glyph in self.glyphs)

    @property
    def type_size(self) -> float | None:
        """The usual height of a line. Unlike that of a glyph, it means the same in every script."""
        lines = self.long_lines or self.lines
        return median(line.box.height for line in lines for _ in range(line.characters)) if lines else None


def find_ink(image: Image.Image, pixels_per_point: float) -> Ink:
    ink = _ink_in(_ink_mask(image), pixels_per_point)
    if ink.extent is None and (mask := _faint_ink_mask(image)).any():
        faint = _ink_in(mask, pixels_per_point)
        return faint if faint.long_lines else ink
    return ink


def _ink_in(mask: NDArray[np.bool_], pixels_per_point: float) -> Ink:
    height, width = mask.shape
    page = Box(0, 0, width, height)
    marks = [box for box in _components(mask) if max(box.width, box.height) >= MIN_GLYPH_PIXELS]
    glyphs = [_as_text(box) for box in marks if _is_glyph(box, max(mask.shape))]
    lines = [merged(line) for line in lines_among(glyphs) if not _is_texture(line, mask)]

    def in_points(texts: list[InkText]) -> list[InkText]:
        scale = 1 / pixels_per_point
        return [InkText(text.box.scaled(scale), text.characters, text.glyph_height * scale) for text in texts]

    inner = page.grown(-EDGE_SHARE * min(mask.shape))
    stray = sum(mark.area for mark in marks if inner.contains_centre(mark) and not _is_frame(mark, mask))
    is_blank = not lines and stray <= MAX_BLANK_SHARE * page.area
    return Ink(
        extent=None if is_blank else Box.around(marks).scaled(1 / pixels_per_point),
        glyphs=in_points(glyphs),
        lines=in_points(lines),
    )


def runs_among(glyphs: list[InkText]) -> list[list[InkText]]:
    """Glyphs that stand side by side, however few."""
    return _gather(glyphs, GLYPH_REACH)


def lines_among(glyphs: list[InkText]) -> list[list[InkText]]:
    return [line for line in runs_among(glyphs) if _is_line(merged(line))]


def gather_blocks(lines: list[InkText]) -> list[InkText]:
    """Lines as the blocks that they form, in reading order."""
    return in_reading_order([merged(block) for block in _gather(lines, LINE_REACH)], lambda block: block.box)


def _ink_mask(image: Image.Image) -> NDArray[np.bool_]:
    return _above(_contrast(image.convert("L")), MIN_CONTRAST)


def _faint_ink_mask(image: Image.Image) -> NDArray[np.bool_]:
    """In any colour channel, since yellow on white, or red on green, is nearly one grey."""
    contrast = np.maximum.reduce([_contrast(channel) for channel in image.split()])
    return _above(contrast, max(MIN_FAINT_CONTRAST, MIN_GRAIN_RATIO * float(np.median(contrast))))


def _contrast(channel: Image.Image) -> NDArray[np.uint8]:
    """How far each pixel stands out from the paper around it, darker or lighter."""
    import cv2  # slow to import, and only page workers need it

    grey = np.asarray(channel)
    stride = max(1, max(grey.shape) // PAPER_SAMPLES)
    rim = PAPER_WINDOW // 2
    mirrored = np.pad(grey[::stride, ::stride], rim, "symmetric")
    samples = cv2.medianBlur(mirrored, PAPER_WINDOW)[rim:-rim, rim:-rim]
    if samples.min() == samples.max():  # as on most pages that were not scanned
        paper = np.full_like(grey, samples[0, 0])
    else:
        paper = np.asarray(Image.fromarray(samples).resize(channel.size, Image.Resampling.BILINEAR))
    return np.asarray(cv2.absdiff(grey, paper), np.uint8)


def _above(contrast: NDArray[np.uint8], least: float) -> NDArray[np.bool_]:
    marked = contrast[contrast > int(least)]  # whole numbers are far quicker to compare
    # Half of the usual contrast keeps blurred letters apart.
    threshold = max(least, np.median(marked) / 2) if marked.size else least
    return np.asarray(contrast > int(threshold))


def _label(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    import cv2

    return np.asarray(cv2.connectedComponents(mask.view(np.uint8))[1], np.int32)


def _components(mask: NDArray[np.bool_]) -> list[Box]:
    """In the order of their first pixels, row by row."""
    from .masks import box_of_contour, outer_contours

    contours = sorted(outer_contours(mask.view(np.uint8)), key=lambda contour: contour[0, 0, ::-1].tolist())
    return list(map(box_of_contour, contours))


def _is_frame(mark: Box, mask: NDArray[np.bool_]) -> bool:
    """The dark border of a scan, with nothing inside it."""
    height, width = mask.shape
    edge = int(EDGE_SHARE * min(mask.shape))
    is_around = mark.width > width - 2 * edge and mark.height > height - 2 * edge
    return is_around and bool(mask[edge : height - edge, edge : width - edge].mean() <= MAX_BLANK_SHARE)


def _is_texture(line: list[InkText], mask: NDArray[np.bool_]) -> bool:
    """A row of a halftone or of hatching: dots that are all alike, or with no bare row above or below it."""
    x0, y0, x1, y1 = map(int, Box.around(glyph.box for glyph in line))
    sides = np.array([(glyph.box.width, glyph.box.height) for glyph in line])
    if y1 - y0 <= MAX_DOT_PIXELS and np.ptp(sides, axis=0).max() <= DOT_TOLERANCE:
        return True
    reach = ceil(LEADING_REACH * (y1 - y0))
    beside = [mask[max(0, y0 - reach) : y0, x0:x1], mask[y1 : y1 + reach, x0:x1]]
    barest = [rows.mean(axis=1).min(initial=1) if len(rows) else 0 for rows in beside]
    return bool(max(barest) > MAX_LEADING_INK * mask[y0:y1, x0:x1].mean())


def _is_glyph(box: Box, long_side: int) -> bool:
    fits = MIN_GLYPH_PIXELS <= box.height <= MAX_GLYPH_SHARE * long_side
    return fits and box.width <= MAX_GLYPH_ASPECT * box.height


def _as_text(glyph: Box) -> InkText:
    return InkText(glyph, max(1, round(glyph.width / glyph.height)), glyph.height)


def _is_line(line: InkText) -> bool:
    return (
        line.characters >= MIN_LINE_CHARACTERS
        and line.box.width >= MIN_LINE_ASPECT * line.box.height
        and line.box.height <= MAX_LINE_HEIGHT * line.glyph_height
    )


def _gather(texts: list[InkText], reach: tuple[float, float]) -> list[list[InkText]]:
    """Group the texts that touch once each is smeared by so many of its glyph heights."""
    if not texts:
        return []
    corners = np.array([text.box for text in texts], float).reshape(-1, 2, 2)
    smears = np.outer([text.glyph_height for text in texts], reach)
    points = [corners[:, 0] - smears, np.ceil(corners[:, 1] + smears), corners.mean(axis=1)]
    # Only the order of the pixels matters, so each is replaced by its rank, and the mask is small.
    xs, ys = (_ranks(np.stack(points)[..., axis].astype(int).clip(0)) for axis in (0, 1))
    smeared = np.zeros((ys.max() + 1, xs.max() + 1), dtype=bool)
    for x0, x1, y0, y1 in zip(*xs[:2].tolist(), *ys[:2].tolist(), strict=True):
        smeared[y0:y1, x0:x1] = True
    groups: dict[int, list[InkText]] = {}
    for text, label in zip(texts, _label(smeared)[ys[2], xs[2]].tolist(), strict=True):
        groups.setdefault(label, []).append(text)
    return list(groups.values())


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.unique(values, return_inverse=True)[1]).reshape(values.shape)


def merged(texts: list[InkText]) -> InkText:
    return InkText(
        Box.around(text.box for text in texts),
        sum(text.characters for text in texts),
        median(text.glyph_height for text in texts),
    )


def is_mostly_text(figure: Box, lines: list[InkText]) -> bool:
    return bool(lines) and sum(line.box.area for line in lines) >= MIN_TEXT_SHARE * figure.area
