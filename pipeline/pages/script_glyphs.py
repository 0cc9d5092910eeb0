"""A font's own superior and inferior letters, which the layer gives at full size and on the baseline."""

from collections.abc import Iterator

import pymupdf

from .fonts import Alphabet
from .letters import TEXT_FLAGS, Letter

# In type sizes, of a glyph's ink. Heights count up from the baseline.
MIN_SUPERIOR_FOOT = 0.2
MIN_SUPERIOR_SIGN_FOOT = 0.4  # an ordinary minus floats too
MAX_INFERIOR_TOP = 0.33  # an old-style figure hangs as low, but reaches higher
MIN_INFERIOR_DEPTH = 0.05
MIN_HEIGHT, MAX_HEIGHT = 0.15, 0.55
# How such a letter is then set, as if it had been scaled and moved.
SIZE, RISE, DROP = 0.65, 0.35, 0.15

_SIGNS = "-−+"


def place_script_glyphs(letters: list[Letter], sheet: pymupdf.Page) -> None:
    shifts = dict(_shifts(sheet))
    for letter in letters if shifts else ():
        shift = shifts.get((letter.text, round(letter.box.x0), round(letter.baseline)))
        if shift and letter.alphabet is Alphabet.TEXT:
            letter.baseline -= shift * letter.size
            letter.size *= SIZE


def _shifts(sheet: pymupdf.Page) -> Iterator[tuple[tuple[str, int, int], float]]:
    blocks = sheet.get_text("rawdict", flags=TEXT_FLAGS | pymupdf.TEXT_ACCURATE_BBOXES)["blocks"]
    spans = (span for block in blocks for line in block.get("lines", []) for span in line["spans"])
    for span in spans:
        for char in span["chars"] if span["size"] else ():
            (x, y), (_, top, _, foot) = char["origin"], char["bbox"]
            if shift := _shift(char["c"], (y - foot) / span["size"], (y - top) / span["size"]):
                yield (char["c"], round(x), round(y)), shift


def _shift(text: str, foot: float, top: float) -> float:
    if text in _SIGNS:
        return RISE if foot > MIN_SUPERIOR_SIGN_FOOT else 0
    if not (MIN_HEIGHT < top - foot < MAX_HEIGHT and text.isascii() and text.isalnum()):
        return 0
    if foot > MIN_SUPERIOR_FOOT:
        return RISE
    return -DROP if top < MAX_INFERIOR_TOP and foot < -MIN_INFERIOR_DEPTH else 0
