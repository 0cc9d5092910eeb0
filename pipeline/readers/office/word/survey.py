"""Habits of a whole document, which change what its formatting means."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from ....text import lexicon
from ....text.symbol_fonts import MONOSPACED
from ..markup import Element, qn
from .properties import value
from .styles import Styles

SAMPLED_PARAGRAPHS = 200
MIN_TYPEWRITTEN_SHARE = 0.9  # of the text, in a monospaced font
MIN_CLAUSE_LENGTH = 80
MIN_CLAUSES = 2
MIN_CLAUSE_SHARE = 0.5  # of the paragraphs at one outline level


class Survey(NamedTuple):
    is_typewritten: bool  # so a monospaced font does not mean code
    clause_levels: set[int]  # contracts number their running text with heading styles


def survey(document: Element, styles: Styles) -> Survey:
    return Survey(_is_typewritten(document, styles), _clause_levels(document, styles))


def _is_typewritten(document: Element, styles: Styles) -> bool:
    monospaced = 0
    total = 0
    for paragraph in islice(document.iter(qn("w:p")), SAMPLED_PARAGRAPHS):
        format = styles.of_paragraph(paragraph.find(qn("w:pPr")))
        for run in paragraph.iterfind(qn("w:r")):
            length = len(run.findtext(qn("w:t")) or "")
            total += length
            if MONOSPACED.search(styles.of_run(run.find(qn("w:rPr")), format).font or ""):
                monospaced += length
    return monospaced > MIN_TYPEWRITTEN_SHARE * total


def _clause_levels(document: Element, styles: Styles) -> set[int]:
    totals: Counter[int] = Counter()
    clauses: Counter[int] = Counter()
    for paragraph in document.iterfind(qn("w:body/w:p")):
        level = styles.named(value(paragraph, "w:pPr/w:pStyle")).outline_level
        if level is not None and (text := "".join(each.text or "" for each in paragraph.iter(qn("w:t")))):
            totals[level] += 1
            clauses[level] += is_sentence(text, MIN_CLAUSE_LENGTH)
    return {level for level in totals if clauses[level] >= max(MIN_CLAUSES, MIN_CLAUSE_SHARE * totals[level])}


def is_sentence(text: str, min_length: int) -> bool:
    return len(text) >= min_length and bool(lexicon.SENTENCE_OR_ITEM_END.search(text.rstrip()[-10:]))
