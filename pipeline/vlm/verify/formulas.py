"""Holding the model's formulas against the text layer, whose characters are the exact ones."""

import re
from collections import Counter

from ....layout.text.glyphs import Style
from ...document.schema import Block, Span
from ...text.symbols import COMMANDS, letters_and_digits, printed
from .coverage import written

MIN_SHARED_SYMBOLS = 0.6  # the OCR misses scripts and takes Greek for Latin, so it only tells an invention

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


def is_borne_out(read: list[Block], witness: list[Block]) -> bool:
    """Whether the two have most of their letters and digits in common, in any order."""
    ours = _counts("".join(map(written, read)).lower())
    theirs = _counts("".join(map(written, witness)).lower())
    return 2 * (ours & theirs).total() >= MIN_SHARED_SYMBOLS * (ours.total() + theirs.total())


def _counts(symbols: str) -> Counter[str]:
    return Counter(symbols.translate(_FOLDED).replace(" ", ""))


def _written(symbol: str) -> str:
    return f"{COMMANDS[symbol]} " if symbol in COMMANDS else symbol
