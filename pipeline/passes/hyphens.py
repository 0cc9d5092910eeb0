"""Hyphens at the ends of lines: the document's own vocabulary tells a broken word from a compound."""

import re

from ..document.schema import Block
from ..document.spans import OPEN_HYPHEN, SOFT_HYPHEN
from ..text import lexicon
from .context import Context

MIN_PART_LETTERS = 4  # shorter words, such as "in" and "for", are also syllables

_BREAK = re.compile(rf"(\w*){OPEN_HYPHEN}(?=(\w*))")


def resolve_hyphens(blocks: list[Block], _: Context) -> None:
    """Keep each line-end hyphen that belongs to a compound, and remove the others."""
    broken = [block for block in blocks if SOFT_HYPHEN in block.text]
    known = _vocabulary(blocks) if broken else set()

    def resolved(line_end: re.Match[str]) -> str:
        start, rest = line_end.groups()
        return f"{start}-" if _is_compound(start, rest, known) else start

    for block in broken:
        for part in block.parts:
            part.spans = [
                span.with_text(_BREAK.sub(resolved, span.text).replace(SOFT_HYPHEN, ""))
                for span in part.spans
            ]


def _vocabulary(blocks: list[Block]) -> set[str]:
    """The words and compounds that occur unbroken, in lower case."""
    text = " ".join(block.text for block in blocks).lower()
    unbroken = re.sub(rf"\w*{OPEN_HYPHEN}\w*", " ", text)
    words = re.findall(r"\w+", unbroken)
    compounds = re.findall(r"\b(?=(\w+-\w+))", unbroken)
    return {*words, *compounds}


def _is_compound(start: str, rest: str, known: set[str]) -> bool:
    if f"{start}{rest}".lower() in known:
        return False
    are_words = all(len(part) >= MIN_PART_LETTERS and part.lower() in known for part in (start, rest))
    is_usual = len(rest) >= MIN_PART_LETTERS and (
        start.lower() in lexicon.COMPOUND_STARTS
        or (len(start) >= MIN_PART_LETTERS and rest in lexicon.COMPOUND_ENDS)
    )
    return f"{start}-{rest}".lower() in known or are_words or is_usual or start.isupper()
