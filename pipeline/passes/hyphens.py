"""Hyphens at the ends of lines: the document's own vocabulary tells a broken word from a compound."""

import re

from ..document.schema import Block
from ..document.spans import OPEN_HYPHEN, SOFT_HYPHEN
from .context import Context

MIN_PART_LETTERS = 4  # shorter words, such as "in" and "for", are also syllables

_BREAK = re.compile(rf"(\w*){OPEN_HYPHEN}(?=(\w*))")


def resolve_hyphens(blocks: list[Block], _: Context) -> list[Block]:
    text = " ".join(block.text for block in blocks).lower()
    whole = re.sub(rf"\w*{OPEN_HYPHEN}\w*", " ", text)
    known = {*re.findall(r"\w+", whole), *re.findall(r"\b(?=(\w+-\w+))", whole)}

    def resolved(line_end: re.Match[str]) -> str:
        return line_end[1] + "-" * _is_compound(line_end[1], line_end[2], known)

    for part in (part for block in blocks if SOFT_HYPHEN in block.text for part in block.parts):
        part.spans = [
            span.with_text(_BREAK.sub(resolved, span.text).replace(SOFT_HYPHEN, "")) for span in part.spans
        ]
    return blocks


def _is_compound(start: str, rest: str, known: set[str]) -> bool:
    if f"{start}{rest}".lower() in known:
        return False
    are_words = all(len(part) >= MIN_PART_LETTERS and part.lower() in known for part in (start, rest))
    return f"{start}-{rest}".lower() in known or are_words or start.isupper()
