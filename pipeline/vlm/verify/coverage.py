"""How much of a page's writing its blocks hold."""

from collections import Counter

from ....layout.text.glyphs import Style
from ...document.schema import Block
from ...text.symbols import letters_and_digits, printed


def layer_coverage(blocks: list[Block], layer: str, replaced: str, unread_characters: int) -> float:
    """The share of the visible letters and digits that came out, counted afresh from the blocks."""
    wanted = Counter(letters_and_digits(layer)) - Counter(letters_and_digits(replaced))
    held = Counter("".join(map(written, blocks)))
    total = wanted.total() + unread_characters
    return round((wanted & held).total() / total, 3) if total else 1.0


def written(block: Block) -> str:
    """The letters and digits that the block shows."""
    spans = (span for part in block.parts for span in part.spans)
    texts = (printed(span.text) if Style.MATH in span.styles else span.text for span in spans)
    return letters_and_digits("".join(texts) + (block.label or ""))
