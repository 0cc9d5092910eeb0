"""Words that belong to no sentence: watermarks, line and paragraph numbers, and stamps up the margin."""

from collections.abc import Iterator
from statistics import median

from ..geometry import Box
from ..margins import SIDE_MARGIN
from ..regions import Kind
from .lines import reader_lines
from .margin_numbers import margin_numbers
from .words import Word, box_of

MIN_WATERMARK_SIZE = 2.0  # in sizes of the page's usual type
MIN_TILED_REPEATS = 3
MAX_WATERMARK_DARKNESS = 0.5
MAX_AXIS_TITLE_CHARACTERS = 25

Marginalia = tuple[Kind, list[Word]]


def set_aside(words: list[Word], page: Box) -> tuple[list[Word], list[Marginalia]]:
    """Split a page's words into its body and its marginalia."""
    upright = [word for word in words if word.is_horizontal]
    if not upright:
        return words, []
    lines = reader_lines(words)
    marginalia: list[Marginalia] = [(Kind.WATERMARK, line) for line in _watermarks(lines, upright)]
    taken = {word for _, group in marginalia for word in group}
    body = [word for word in upright if word not in taken]
    rotated = [line for line in lines if line[0].angle and line[0] not in taken]
    marginalia += [(Kind.PAGE_MARGIN, line) for line in _stamps(rotated, body, page)]
    marginalia += [(Kind.PAGE_MARGIN, numbers) for numbers in margin_numbers(body, page)]
    taken = {word for _, group in marginalia for word in group}
    return [word for word in words if word not in taken], marginalia


def _watermarks(lines: list[list[Word]], upright: list[Word]) -> Iterator[list[Word]]:
    """Slanted text that is large or tiled, and large faint text that lies across other words."""
    usual = median(word.size for word in upright)
    slanted = [_text(line) for line in lines if line[0].angle % 90]
    for line in lines:
        is_large = line[0].size >= MIN_WATERMARK_SIZE * usual
        is_faint = _darkness(line[0]) <= MAX_WATERMARK_DARKNESS
        if line[0].angle % 90:
            if is_large or (is_faint and slanted.count(_text(line)) >= MIN_TILED_REPEATS):
                yield line
        elif is_large and is_faint:
            box = box_of(line)
            covered = sum(box.contains_centre(word.box) and word.line != line[0].line for word in upright)
            if covered > len(line):
                yield line


def _text(line: list[Word]) -> str:
    return "".join(word.text for word in line)


def _darkness(word: Word) -> float:
    glyph = word.glyphs[0]
    return glyph.opacity * (1 - min((glyph.colour or 0).to_bytes(3)) / 255)


def _stamps(rotated: list[list[Word]], body: list[Word], page: Box) -> Iterator[list[Word]]:
    if not rotated or not body:
        return
    text = box_of(body)
    margin = SIDE_MARGIN * page.width
    for line in rotated:
        box = box_of(line)
        is_outside = box.x1 <= min(margin, text.x0) or box.x0 >= max(page.x1 - margin, text.x1)
        if is_outside and not _is_axis_title(line, body):
            yield line


def _is_axis_title(line: list[Word], body: list[Word]) -> bool:
    """It is short, and stands beside the axis's ticks."""
    reach = box_of(line).grown(line[0].size)
    return len(_text(line)) <= MAX_AXIS_TITLE_CHARACTERS and any(reach.touches(word.box) for word in body)
