"""Captions that the layout took for paragraphs or headings."""

import re

from ...layout.regions import Kind
from ..document.schema import Block
from .context import Context

# "Table 2 shows ..." opens a sentence, so a word in lower case may not follow the number.
_CAPTION = re.compile(
    r"([■□▪●▲] ?)?(Figure|Fig\.|FIGURE|Table|TABLE|Exhibit|Chart|图|表) ?"
    r"([A-Z]{1,2}[.\-]?(?=\d))?[\dIVX]+([.\-]\d+)*+([.:：]|\s+[^a-z\s]|$)"
)


def reads_as_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def find_captions(blocks: list[Block], _: Context) -> list[Block]:
    for index, block in enumerate(blocks):
        neighbours = blocks[max(0, index - 1) : index + 2]
        is_beside_one = any(other.kind in (Kind.FIGURE, Kind.TABLE) for other in neighbours)
        if block.kind in (Kind.PARAGRAPH, Kind.HEADING) and is_beside_one and reads_as_caption(block.text):
            block.kind, block.level = Kind.CAPTION, None
    return blocks
