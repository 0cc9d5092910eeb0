"""Holding the model's formulas and tables against the text layer, whose characters are the exact ones."""

import re
from collections import Counter

from rapidfuzz import fuzz, process

from ....layout.text.glyphs import Style
from ...document.schema import Block, Span, plain_text
from ...text.symbols import COMMANDS, letters_and_digits, printed

MIN_PLACED_SHARE = 0.9  # of a table's characters, for the model's structure to be taken
MIN_WORD_SIMILARITY = 50

_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\?.")
# Either side may take a sum or a product for a Greek capital, so those are not compared.
_FOLDED = str.maketrans("ΣΠ", "  ")


def checked_formula(read: Block, layer: Block) -> tuple[Block, str | None]:
    """The reading, mended where one symbol was taken for another throughout, and what still differs."""
    latex = read.text
    wanted = _counts(letters_and_digits(layer.text))
    lacking = wanted - _counts(printed(latex))
    extra = _counts(printed(latex)) - wanted
    if len(lacking) == len(extra) == 1 and lacking.total() == extra.total():
        (right,) = lacking
        (wrong,) = extra
        # A font without a map files its Greek under Latin letters, and its signs under digits.
        if wrong not in wanted and wrong.isascii() and (wrong.isdigit() or not right.isdigit()):
            latex = _TOKEN.sub(lambda token: _written(right) if token[0] == wrong else token[0], latex)
            lacking = extra = Counter()
    spans = [Span(text=latex, styles=(Style.MATH,))]
    agreement = 1 - max(lacking.total(), extra.total()) / max(wanted.total(), extra.total(), 1)
    confidence = min(read.confidence, round(agreement, 3))
    checked = read.model_copy(
        update={"spans": spans, "confidence": confidence, "label": layer.label or read.label}
    )
    differences = [
        f"{verb} {' '.join(sorted(own))}" for verb, own in (("lacks", lacking), ("adds", extra)) if own
    ]
    return checked, " and ".join(differences) or None


def _counts(symbols: str) -> Counter[str]:
    return Counter(symbols.translate(_FOLDED).replace(" ", ""))


def _written(symbol: str) -> str:
    return f"{COMMANDS[symbol]} " if symbol in COMMANDS else symbol


def checked_table(read: Block, layer: Block) -> tuple[Block, list[str]] | None:
    """The model's cells with the layer's words in them, and the words that found no cell.

    None if the reading is too far from the layer for its structure to be believed.
    """
    unused = layer.text.split()
    words = [plain_text(cell.spans).split() for cell in read.cells]
    exact = [[_take_exact(word, unused) for word in cell] for cell in words]
    texts = [
        " ".join(
            filter(None, (found or _take_nearest(word, unused) for word, found in zip(*cell, strict=True)))
        )
        for cell in zip(words, exact, strict=True)
    ]
    if len("".join(unused)) > (1 - MIN_PLACED_SHARE) * len("".join(layer.text.split())):
        return None
    cells = [
        cell.model_copy(update={"spans": [Span(text=text)] if text else []})
        for cell, text in zip(read.cells, texts, strict=True)
    ]
    return read.model_copy(update={"cells": cells}), unused


def _take_exact(word: str, unused: list[str]) -> str | None:
    return unused.pop(unused.index(word)) if word in unused else None


def _take_nearest(word: str, unused: list[str]) -> str | None:
    """A lone character that was misread has nothing in common with the right one but its length."""
    nearest = process.extractOne(word, unused, scorer=fuzz.ratio, score_cutoff=MIN_WORD_SIMILARITY)
    index = (
        nearest[2]
        if nearest
        else next((i for i, other in enumerate(unused) if len(other) == len(word)), None)
    )
    return None if index is None else unused.pop(index)
