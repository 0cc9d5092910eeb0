"""Which words a reader can see. The page is drawn with and without its text, and the two are compared."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pymupdf
from numpy.typing import NDArray

from ...layout.geometry import Box
from ..schema import Style
from .words import Word

PIXELS_PER_POINT, MAX_SIDE_PIXELS = 1.0, 2000
MIN_CONTRAST = 8  # levels of 255, in some colour channel
MIN_HIDDEN_OVERLAP = 0.3  # of a word, under a later one
MIN_PATCH_SIDE = 6.0  # points
MAX_DOUBLE_SHIFT = 0.15  # in type sizes, between a word and the copy that makes it bold or gives it a shadow

Pixels = NDArray[np.uint8]


def hidden_words(words: list[Word], sheet: pymupdf.Page) -> set[Word]:
    """Those that are not drawn, have the colour of what lies behind them, or are covered."""
    drawn = [word for word in words if word.letters[0].opacity]
    if not drawn:
        return set(words)
    page = _Drawing(sheet)
    shown = [word for word in drawn if page.shows(word)]
    return set(words) - set(shown) | _patched_over(shown, sheet)


def has_text_off_the_page(sheet: pymupdf.Page) -> bool:
    page = Box(*sheet.rect)
    texts = (Box(*rect) for operation, rect in sheet.get_bboxlog() if operation.endswith("-text"))
    return any(box.area and not page.touches(box) for box in texts)


def without_doubles(words: list[Word]) -> list[Word]:
    """A word printed twice is there once: as bold if both have one colour, and else as the upper one."""
    kept: list[Word] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    for word in words:
        twin = next((index for index in places[word.text] if _coincide(kept[index], word)), None)
        if twin is None:
            places[word.text].append(len(kept))
            kept.append(word)
        elif kept[twin].letters[0].colour == word.letters[0].colour and kept[twin].box != word.box:
            bold = [replace(letter, styles=_bold(letter.styles)) for letter in kept[twin].letters]
            kept[twin] = replace(kept[twin], letters=bold)
    return kept


def _bold(styles: tuple[Style, ...]) -> tuple[Style, ...]:
    return styles if Style.BOLD in styles else (Style.BOLD, *styles)


def _coincide(a: Word, b: Word) -> bool:
    reach = min(MAX_DOUBLE_SHIFT * a.size, a.box.width / 2)
    return abs(a.box.y0 - b.box.y0) <= reach and abs(a.box.x0 - b.box.x0) <= reach


class _Drawing:
    def __init__(self, sheet: pymupdf.Page) -> None:
        self._scale = min(PIXELS_PER_POINT, MAX_SIDE_PIXELS / max(sheet.rect.width, sheet.rect.height))
        commands = sheet.get_displaylist()
        self._behind, whole = (_draw(commands, self._scale, with_text) for with_text in (False, True))
        self._inked = (np.maximum(whole, self._behind) - np.minimum(whole, self._behind)) >= MIN_CONTRAST

    def shows(self, word: Word) -> bool:
        letter = word.letters[0]
        if letter.colour is None:
            return True
        # A dot or an underscore may lie outside its box. A longer word must not borrow its neighbours' ink.
        has_body = any(map(str.isalnum, word.text))
        area = self._area(word.box if has_body else word.box.grown(word.size / 2))
        if not self._inked[area].any():
            return False
        if not letter.colour or Style.BOLD in letter.styles:  # it may have a pattern's or an outline's colour
            return True
        # Other words may have made that ink.
        colour = np.array(list(letter.colour.to_bytes(3)), np.int16)
        return bool(np.abs(self._behind[area] - colour).max() >= MIN_CONTRAST)

    def _area(self, box: Box) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(0, int(edge * self._scale)) for edge in box)
        return slice(y0, y1 + 1), slice(x0, x1 + 1)


def _draw(commands: pymupdf.DisplayList, scale: float, with_text: bool) -> Pixels:
    mupdf, area = pymupdf.mupdf, (commands.rect * pymupdf.Matrix(scale, scale)).irect
    bare = mupdf.fz_new_pixmap_with_bbox(
        mupdf.fz_device_rgb(), mupdf.FzIrect(*area), mupdf.FzSeparations(), 0
    )
    pixmap = pymupdf.Pixmap("raw", bare)  # its other constructors would simulate printing inks
    pixmap.clear_with(255)
    device = mupdf.fz_new_draw_device(mupdf.fz_scale(scale, scale), pixmap.this)
    if not with_text:  # MuPDF skips an operation that a device lacks
        device.m_internal.fill_text = device.m_internal.stroke_text = None
    everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
    mupdf.fz_run_display_list(commands.this, device, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)


def _patched_over(words: list[Word], sheet: pymupdf.Page) -> set[Word]:
    """Words under a patch that has new words on it, whose ink would pass for theirs."""
    patched: set[Word] = set()
    for patch in _patches(sheet):
        inside = [word for word in words if word.is_horizontal and patch.holds(word.box)]
        for index, word in enumerate(inside):
            later = (other for other in inside[index + 1 :] if other.line != word.line)
            if any(word.box.share_in(other.box) > MIN_HIDDEN_OVERLAP for other in later):
                patched.add(word)
    return patched


def _patches(sheet: pymupdf.Page) -> list[Box]:
    """The fills that are drawn over some text and under some other."""
    log = sheet.get_bboxlog()
    if not log:
        return []
    boxes = np.array([rect for _, rect in log])
    is_text = np.array([operation == "fill-text" for operation, _ in log])
    patches = []
    for index, (operation, rect) in enumerate(log):
        box = Box(*rect)
        if operation in ("fill-path", "fill-image") and min(box.width, box.height) > MIN_PATCH_SIDE:
            inner = box.grown(-MIN_PATCH_SIDE / 2)
            touched = is_text & (boxes[:, :2] < inner[2:]).all(1) & (boxes[:, 2:] > inner[:2]).all(1)
            if touched[:index].any() and touched[index:].any():
                patches.append(box)
    return patches
