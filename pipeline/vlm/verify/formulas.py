"""Holding the model's formulas against the text layer, whose characters are the exact ones."""

import re
from collections import Counter
from collections.abc import Iterable

from ....layout.text.glyphs import Style
from ...document.schema import Block, Span
from ...text.latex import tidy_latex
from ...text.latex_syntax import is_well_formed
from ...text.mixed_latex import without_frame
from ...text.symbols import COMMANDS, is_meaningless, letters_and_digits, printed
from .coverage import written

MIN_SHARED_SYMBOLS = 0.6  # the OCR misses scripts and takes Greek for Latin, so it only tells an invention

_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\?.")
_NUMBER = re.compile(r"[0-9]{2,}")
_WORD = re.compile(r"[A-Za-z][a-z]{3,}|[\u4e00-\u9fff]")
_LETTERS = re.compile(r"[A-Za-z]+|[\u4e00-\u9fff]")
_SHORT_WORD = re.compile(r"(?<![^\s(])(?=[a-z]{0,2}[aeiouy])[A-Za-z][a-z]{1,2}(?=[.,;:]?(?: [A-Za-z]|$))")
# Those that change a formula's meaning, and that neither side builds from others.
_SIGNS = {*"+-=<>", *(COMMANDS[sign] for sign in "±∓×≤≥≠≈≡∈⊂⊆∩∪∞∂∇∫")}
_SIGN_NAMES = {
    r"\le": r"\leq",
    r"\leqslant": r"\leq",
    r"\ge": r"\geq",
    r"\geqslant": r"\geq",
    r"\ne": r"\neq",
}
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


def held_against_attempt(latex: str, attempt: str) -> str | None:
    """The reading of an inline formula, if it has just the symbols of our attempt, which has every glyph's.

    Each unknown glyph may stand for one more.
    """
    latex = tidy_latex(without_frame(latex))
    wanted = _symbols(attempt)
    shown = _symbols(latex)
    is_faithful = not wanted - shown and (shown - wanted).total() <= sum(map(is_meaningless, attempt))
    return latex if is_faithful and is_well_formed(latex) and not any(map(is_meaningless, latex)) else None


def is_borne_out_by_ocr(read: list[Span], seen: str) -> bool:
    """Whether a formula, with the words around it, is what the OCR saw there, and has all its numbers."""
    ours = letters_and_digits(shown_text(read))
    theirs = letters_and_digits(seen)
    has_numbers = not Counter(filter(str.isdigit, theirs)) - Counter(ours)
    has_numbers = has_numbers and all(number in ours for number in _NUMBER.findall(seen))
    has_words = all(word in ours for word in _WORD.findall(seen) + _SHORT_WORD.findall(seen))
    prose = (span.text for span in read if Style.MATH not in span.styles)
    adds_words = any(set(_LETTERS.findall(text)) - set(_LETTERS.findall(seen)) for text in prose)
    return has_numbers and has_words and not adds_words and _are_alike(ours, theirs)


def shown_text(spans: list[Span]) -> str:
    """With a formula's letters and digits, apart, in place of its LaTeX."""
    return "".join(" ".join(printed(span.text)) if Style.MATH in span.styles else span.text for span in spans)


def has_malformed_latex(spans: Iterable[Span]) -> bool:
    return any(Style.MATH in span.styles and not is_well_formed(span.text) for span in spans)


def is_borne_out(read: list[Block], witness: list[Block]) -> bool:
    """Whether the two have most of their letters and digits in common, in any order."""
    return _are_alike("".join(map(written, read)), "".join(map(written, witness)))


def _are_alike(first: str, second: str) -> bool:
    ours = _counts(first.lower())
    theirs = _counts(second.lower())
    return 2 * (ours & theirs).total() >= MIN_SHARED_SYMBOLS * (ours.total() + theirs.total())


def _symbols(latex: str) -> Counter[str]:
    signs = (_SIGN_NAMES.get(token, token) for token in _TOKEN.findall(latex))
    return _counts(printed(latex)) + Counter(sign for sign in signs if sign in _SIGNS)


def _counts(symbols: str) -> Counter[str]:
    return Counter(symbols.translate(_FOLDED).replace(" ", ""))


def _written(symbol: str) -> str:
    return f"{COMMANDS[symbol]} " if symbol in COMMANDS else symbol
