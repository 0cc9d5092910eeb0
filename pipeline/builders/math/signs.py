"""Telling mathematics from prose and prices in plain text, where no font gives it away."""

import re

from ...text.symbols import FUNCTIONS

MIN_FORMULA_SIGNS = 2  # so that a legend's "A = 5" is none

_VARIABLE = r"(?:(?<![A-Za-z/@.])[A-Za-z]{1,2}(?![A-Za-z])|[Α-ω])"
_RELATION = r"[=<>≤≥≠≈≡∈⊂⊆]"
_MATHEMATICS = re.compile(
    rf"[∑∏∫∂∇∀∃]|{_VARIABLE}[\d²³)\]|']*\s?{_RELATION}|{_RELATION}\s?[-−(\[|]?\d*{_VARIABLE}"
)
# Addresses, a study's "(n = 45)", and code in quotes.
_LOOKALIKE = re.compile(r'\S*(?:://|www\.|@)\S*|\(\s?[nNpP]\s?[=<>]\s?[\d.,]+\)|(?<!\w)"\w[^"]*(?:"|$)')
# What line OCR reads as well as any model: "T = 300", "P < 0.05", and a legend's "M = male".
_PLAIN_STATEMENT = re.compile(
    rf"(?<![\w)+−×·])(?<![+−×·] ){_VARIABLE}\s?{_RELATION}\s?"
    r"(?:$|[-−$€£]?\.?\d[\d.,]*+|[A-Za-z][a-z]{2,}+)(?!\w|\s?[-+−/(^²³])"
)
_SIGN = re.compile(rf"{_RELATION}|[∑∏∫∂∇√+−×·/^²³|(Α-ω]")
_WORD = re.compile(r"[A-Za-z][a-z]{3,}|[\u4e00-\u9fff]{2}")


def is_mathematical(text: str) -> bool:
    """Whether it relates a variable to something, or has a sign that only mathematics uses."""
    return bool(_MATHEMATICS.search(_LOOKALIKE.sub(" ", text)))


def holds_formula(text: str) -> bool:
    """Whether it has mathematics that plain text may not do justice to."""
    return is_mathematical(_PLAIN_STATEMENT.sub(" ", text))


def count_words(text: str) -> int:
    return sum(word not in FUNCTIONS for word in _WORD.findall(text))


def is_formula(text: str) -> bool:
    """Whether it is mathematics and nothing else."""
    return is_mathematical(text) and not count_words(text) and len(_SIGN.findall(text)) >= MIN_FORMULA_SIGNS
