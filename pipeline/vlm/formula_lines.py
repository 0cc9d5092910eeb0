"""The lines of a scan that hold mathematics. The VLM gives their formulas, and the OCR's prose stays."""

import re

from ...layout.text.glyphs import Style
from ..builders.math.signs import holds_formula
from ..document.schema import Block, Span, plain_text
from ..document.spans import SPACE, merged, sliced
from ..routing.scan import FormulaLine
from ..text.latex import tidy_latex
from ..text.lexicon import SHORT_WORDS
from ..text.mixed_latex import MIN_INNER_WORD, split_prose
from ..text.symbols import FUNCTIONS
from .session import FormulaDraft, VlmSession
from .verify.alignment import MATH, Token, gaps, tokens_of
from .verify.formulas import has_malformed_latex, is_borne_out_by_ocr, shown_text

_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z][a-z]+(?![A-Za-z(])")
_LAST_STOP = re.compile(r"(?<!\\)(?<!\\right)[.,;:]$")
_NOTATION = re.compile(r"[\\^_=<>+]")
_ATTACHED_TO_BEFORE = re.compile(r"[.,;:!?)\]'’-]")
_ATTACHED_TO_AFTER = re.compile(r"[(\[-]$")


def with_formula_lines(blocks: list[Block], session: VlmSession) -> tuple[list[Block], list[FormulaLine]]:
    """The blocks, and the lines whose formulas stay as the OCR read them."""
    lines = session.analysis.formula_lines
    readings = session.read_formulas(
        [FormulaDraft(line.box, rf"\text{{{line.bare_text}}}") for line in lines]
    )
    blocks = list(blocks)
    unread = []
    for line, read in zip(lines, readings, strict=True):
        owners = (index for index, block in enumerate(blocks) if line.is_in(block))
        if not read or (index := next(owners, None)) is None:
            unread.append(line)
            continue
        blocks[index], is_whole = _with_formulas(
            blocks[index], line.text, _spans_of(read.text, line.bare_text)
        )
        if not is_whole:
            unread.append(line)
    return blocks, unread


def _with_formulas(block: Block, line: str, read: list[Span]) -> tuple[Block, bool]:
    """Between two words that both readings share, the VLM's formula takes the place of the OCR's signs.

    Also whether the OCR bore out every formula.
    """
    offset = plain_text(block.spans).index(line)
    own = sliced(block.spans, offset, offset + len(line))
    ours = tokens_of(own)
    theirs = tokens_of(read)
    keys = ["" if token.key == MATH else _key(token) for token in ours]  # the OCR's own formulas give way too
    spans = block.spans
    agreements = []
    for gap in reversed(list(gaps(keys, list(map(_key, theirs))))):
        start, stop = _stretch(ours, gap.first, len(line))
        signs = shown_text(sliced(own, start, stop))
        if not any(theirs[index].key == MATH for index in gap.second):
            if holds_formula(signs):  # the VLM passed over it
                agreements.append(False)
            continue
        seen = sliced(read, *_stretch(theirs, gap.second, len(plain_text(read))))
        agreements.append(is_borne_out_by_ocr(seen, signs) and not has_malformed_latex(seen))
        if agreements[-1]:
            spans = [*sliced(spans, 0, offset + start), *seen, *sliced(spans, offset + stop)]
    if any(agreements):
        block = block.model_copy(update={"spans": merged(spans), "reader": "vlm"})
    return block, bool(agreements) and all(agreements)


def _key(token: Token) -> str:
    return token.key.lower() if token.is_word else token.key


def _stretch(tokens: list[Token], indices: range, length: int) -> tuple[int, int]:
    """All that lies between the tokens on either side of these."""
    start = tokens[indices.start - 1].stop if indices.start else 0
    return start, tokens[indices.stop].start if indices.stop < len(tokens) else length


def _spans_of(latex: str, line: str) -> list[Span]:
    words = {word for word in _WORD.findall(line) if len(word) >= MIN_INNER_WORD or word in SHORT_WORDS}
    spans: list[Span] = []
    for text, is_prose in split_prose(latex, words - FUNCTIONS):
        is_attached = is_prose and _ATTACHED_TO_BEFORE.match(text)
        if spans and not is_attached and not _ATTACHED_TO_AFTER.search(spans[-1].text):
            spans.append(SPACE)
        spans += [Span(text=text)] if is_prose else _formula_spans(text)
    return merged(spans)


def _formula_spans(latex: str) -> list[Span]:
    """The sentence's own stops stay outside, and what plain text can say stays text."""
    stop = _LAST_STOP.search(latex)
    formula = latex[: stop.start()] if stop else latex
    if not _NOTATION.search(formula):
        return [Span(text=re.sub("[{}]", "", latex))]
    return [Span(text=tidy_latex(formula), styles=(Style.MATH,)), Span(text=latex[len(formula) :])]
