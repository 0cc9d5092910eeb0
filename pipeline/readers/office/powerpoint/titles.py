"""A slide's title: its placeholder, or else the text that looks like one."""

from statistics import median

from .....layout.geometry import Box
from .....layout.regions import Kind
from ....document.schema import Block
from .inheritance import TITLES
from .order import Shape, is_bold, is_numeric

MAX_TITLE_LENGTH = 160  # characters
TITLE_ZONE = 0.22  # of the slide's height, from its top
MIN_SIZE_RATIO = 1.15  # to the other text, unless it is bold
MIN_DISPLAY_SIZE = 28  # points, for a title that is elsewhere on the slide or alone on it


def take_title(shapes: list[Shape], bounds: Box) -> list[Block]:
    """The title's paragraphs, which are taken out of their shape."""
    shapes = [shape for shape in shapes if shape.blocks]
    owner = next((shape for shape in shapes if shape.role in TITLES and shape.blocks[0].font_size), None)
    count = len(owner.blocks) if owner else 1
    owner = owner or _likely_title(shapes, bounds)
    if not owner:
        return []
    title = owner.blocks[:count]
    del owner.blocks[:count]
    return title


def _likely_title(shapes: list[Shape], bounds: Box) -> Shape | None:
    candidates = [shape for shape in shapes if _may_be_title(shape)]
    at_the_top = [shape for shape in candidates if shape.box.y0 < TITLE_ZONE * bounds.height]
    displayed = [shape for shape in candidates if _size(shape) >= MIN_DISPLAY_SIZE]
    for rivals in filter(None, (at_the_top, displayed)):
        best = max(rivals, key=_size)
        is_unique = sum(_size(shape) == _size(best) for shape in rivals) == 1
        if is_unique and _stands_out(best, shapes):
            return best
    return None


def _may_be_title(shape: Shape) -> bool:
    first, *others = shape.blocks
    is_words = any(map(str.isalpha, first.text)) and not is_numeric(first.text)
    leads = not others or others[0].font_size != first.font_size or is_bold(first) > is_bold(others[0])
    return first.kind is Kind.PARAGRAPH and len(first.text) <= MAX_TITLE_LENGTH and is_words and leads


def _stands_out(shape: Shape, shapes: list[Shape]) -> bool:
    title = shape.blocks[0]
    others = [block for each in shapes for block in each.blocks if block is not title]
    sizes = [block.font_size for block in others if block.font_size for _ in block.text]
    if _size(shape) >= MIN_DISPLAY_SIZE and _size(shape) > max(sizes, default=0):
        return True
    if not sizes:  # it heads a picture, a table or a chart, if there is one
        return bool(others) and all(shape.box.y0 <= each.box.y0 for each in shapes)
    return _size(shape) >= median(sizes) * (1 if is_bold(title) else MIN_SIZE_RATIO)


def _size(shape: Shape) -> float:
    return shape.blocks[0].font_size or 0
