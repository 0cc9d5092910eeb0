"""Headings that only their type makes, in a page that tags none."""

from collections import Counter
from itertools import pairwise

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.schema import Block
from ..flowing.content import MAX_HEADING_LEVEL

MAX_LENGTH = 120
MAX_LINES = 2
MIN_SIZE_RATIO = 1.2  # to the body's type, of a heading that is not bold
MAX_SHARE = 0.5  # of the page's text; if more stands out, nothing does

_SENTENCE_ENDS = tuple(".,;:。，；：")


def promote_styled_headings(blocks: list[Block]) -> None:
    body = [block for block in blocks if not block.kind.is_furniture]
    lengths = Counter[float]()
    for block in body:
        if block.font_size:
            lengths[block.font_size] += len(block.text)
    if not lengths or any(block.kind.is_heading for block in body):
        return
    body_size = lengths.most_common(1)[0][0]
    headings = [block for block, _ in pairwise(body) if _stands_out(block, body_size)]
    if sum(len(block.text) for block in headings) > MAX_SHARE * sum(len(block.text) for block in body):
        return
    sizes = sorted({block.font_size or 0 for block in headings}, reverse=True)
    for block in headings:
        block.kind = Kind.HEADING
        block.level = min(sizes.index(block.font_size or 0) + 1, MAX_HEADING_LEVEL)


def _stands_out(block: Block, body_size: float) -> bool:
    text = block.text
    if block.kind is not Kind.PARAGRAPH or not block.font_size or not any(map(str.isalpha, text)):
        return False
    if len(text) > MAX_LENGTH or text.count("\n") >= MAX_LINES or all(span.link for span in block.spans):
        return False
    is_bold = all(Style.BOLD in span.styles for span in block.spans if span.text.strip())
    is_large = block.font_size >= MIN_SIZE_RATIO * body_size
    if text.endswith(_SENTENCE_ENDS):
        return is_bold and is_large
    return is_large or (is_bold and block.font_size >= body_size)
