"""An answer about one region, as MinerU2.5 and PaddleOCR-VL write it: text, code, an equation or a table."""

import re
from itertools import pairwise

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ....vlm_engine import Answer
from ...document.schema import INDENT, PSEUDOCODE, Block, Location, Span, plain_text
from ...document.spans import LINE_END, SPACE, continued, merged, sliced, split_lines
from ...text.latex import tidy_latex
from ..blocks import unread_block, vlm_block
from ..verify.confidence import Confidence
from .html_table import html_cells
from .otsl import otsl_cells

NO_TEXT = "[Non-Text]"

_MARKUP = re.compile(r"<\|\w+\|>|<([feulx]cel|nl)>")
_MATH = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_CITATION = re.compile(r"[\d,\s–-]+")
_BLANK = re.compile(r"(?<!\\)(_{3,})")  # to be filled in
_GLUED_LETTER = re.compile(
    r"\\(?!(?:top|int|inf)(?![a-zA-Z]))(cong|to|times|subset|in)([a-zA-Z])(?![a-zA-Z])"
)
_BROKEN_WORD = re.compile(r"[a-z]{2}-\n[a-z]{2}")
_COMMAND = re.compile(r"\\[a-z]{2}")
_TAG = re.compile(r"\\tag\s*\{([^{}]*)\}")
_FENCE = re.compile(r"^```(\S*)\n|\n?```$")
_STEP_START = re.compile(r"( *\d+[:.] )?(\s*)")  # its number and its indentation


def region_block(
    kind: Kind, answer: Answer | None, location: Location, is_algorithm: bool = False
) -> Block | None:
    """None if the region holds nothing. A figure needs no answer."""
    if kind is Kind.FIGURE:
        return vlm_block(kind, location, 1)
    if not answer or (text := answer.text.strip()) == NO_TEXT:
        return None
    if answer.finish_reason != "stop":  # it has its place, and is read again
        return unread_block(kind, location)
    block = vlm_block(kind, location, Confidence(answer).of(0, len(text)))
    read_cells = html_cells if text.startswith("<table") else otsl_cells
    if kind is Kind.TABLE and (cells := read_cells(text, _one_line)):
        block.cells = cells
    elif kind is Kind.FORMULA:
        block.spans, block.label = _equation(_MARKUP.sub("", text))
    elif kind is Kind.CODE:
        block.spans, block.language = _code(_MARKUP.sub("", text), is_algorithm)
    elif kind.is_heading:
        block.spans = _heading(text)
    else:
        block.kind = Kind.PARAGRAPH if kind is Kind.TABLE else kind
        block.spans = _prose(text)
    return block if block.text.strip() else None


def _equation(text: str) -> tuple[list[Span], str | None]:
    """One `\\tag` becomes the label. Several stay in their rows, as plain numbers."""
    latex = re.sub(r"(?<!\\)\\[\[\]]", "", text)
    tags = _TAG.findall(text)
    latex = _TAG.sub("" if len(tags) == 1 else r"\\quad(\1)", latex)
    label = f"({tags[0].strip(' ()')})" if len(tags) == 1 else None
    return [Span(text=tidy_latex(latex), styles=(Style.MATH,))], label


def _prose(text: str) -> list[Span]:
    """The model joins wrapped lines itself, so a line break is meant, unless it is inside a word."""
    lines = _lines(text)
    spans = lines[0] if lines else []
    for upper, lower in pairwise(lines):
        if _BROKEN_WORD.fullmatch(f"{upper[-1].text[-3:]}\n{lower[0].text[:2]}"):
            spans = continued(spans, lower)
        else:
            spans += [LINE_END, *lower]
    return merged(spans)


def _heading(text: str) -> list[Span]:
    spans: list[Span] = []
    for line in _lines(text):
        spans = continued(spans, line)
    return spans


def _lines(text: str) -> list[list[Span]]:
    """None is empty, or has space at its ends."""
    lines = (" ".join(line.split()) for line in _MARKUP.sub("", text).splitlines())
    return [merged(line) for line in split_lines(_spans("\n".join(lines))) if plain_text(line)]


def _one_line(text: str) -> list[Span]:
    return _spans(" ".join(_MARKUP.sub("", text).split()))


def _code(text: str, is_algorithm: bool) -> tuple[list[Span], str | None]:
    """Its spans and its language. In a program, `\\(` may be part of a regular expression."""
    fence = _FENCE.match(text)
    language = (fence and fence[1]) or None
    text = _FENCE.sub("", text)
    formulas = [match[0] for match in _MATH.finditer(text)]
    has_latex = not language and any(map(_COMMAND.search, formulas))
    if has_latex or language == PSEUDOCODE or (is_algorithm and formulas):
        return _steps(text), PSEUDOCODE
    return [Span(text=text)], language


def _steps(text: str) -> list[Span]:
    """Each width of indentation is one level."""
    lines = [line for line in split_lines(_spans(text.expandtabs(4))) if plain_text(line).strip()]
    starts = [start for line in lines if (start := _STEP_START.match(plain_text(line)))]
    widths = sorted({len(start[2]) for start in starts})
    spans: list[Span] = []
    for line, start in zip(lines, starts, strict=True):
        lead = (start[1] or "").lstrip() + INDENT * widths.index(len(start[2]))
        spans += [LINE_END, Span(text=lead), *sliced(line, start.end())]
    return merged(spans[1:])


def _spans(text: str) -> list[Span]:
    spans = []
    done = 0
    for match in _MATH.finditer(text):
        spans.append(Span(text=text[done : match.start()]))
        is_citation = match[2] and _CITATION.fullmatch(match[2])
        spans += [Span(text=f"[{match[2]}]")] if is_citation else _inline_formula(match[1] or match[2])
        done = match.end()
    spans = [span for span in (*spans, Span(text=text[done:])) if span.text]
    return merged(_with_formulas_apart(spans))


def _inline_formula(latex: str) -> list[Span]:
    """A blank is text: as LaTeX it would be a run of subscripts."""
    parts = _BLANK.split(_GLUED_LETTER.sub(r"\\\1 \2", latex))
    return [
        Span(text=part) if _BLANK.fullmatch(part) else Span(text=tidy_latex(part), styles=(Style.MATH,))
        for part in parts
    ]


def _with_formulas_apart(spans: list[Span]) -> list[Span]:
    """Neighbours become one formula, in which `\\alpha` and `x` must not run together."""
    parted = spans[:1]
    for before, span in pairwise(spans):
        parted += [SPACE, span] if Style.MATH in before.styles and Style.MATH in span.styles else [span]
    return parted
