"""An algorithm's steps as spans: a line for each, with its number, its indentation and its mathematics."""

from typing import NamedTuple

from ...layout.text import patterns
from ...layout.text.glyphs import Style
from ...layout.text.line_ends import TextLine, has_tab
from ...layout.text.lines import lines_of
from ...layout.text.words import Word, box_of
from ..document.schema import INDENT, Span
from ..document.spans import LINE_END, merged
from .math.failed_runs import FailedRun
from .running_text import running_text

MIN_NUMBERED_LINES = 2
MAX_DEPTH = 12
# In type sizes.
MIN_INDENT = 0.6
MIN_WRAPPED_LINE = 12.0


class _Step(NamedTuple):
    number: str
    words: list[Word]


def algorithm_spans(words: list[Word], failed: list[FailedRun] | None = None) -> list[Span]:
    steps = _steps(lines_of(words), box_of(words).x1)
    is_numbered = any(step.number for step in steps)
    # Input and output stand left of the numbered steps.
    starts = [step.words[0].box.x0 for step in steps if step.words and (step.number or not is_numbered)]
    levels = _levels(starts, max(word.size for word in words))
    spans: list[Span] = []
    for number, own in steps:
        depth = sum(level <= own[0].box.x0 for level in levels[1:]) if own else 0
        lead = f"{number} " if number else ""
        indent = INDENT * min(depth, MAX_DEPTH)
        spans += [LINE_END, Span(text=lead + indent), *(running_text(own, failed=failed) if own else [])]
    return merged(spans[1:])


def _steps(lines: list[TextLine], right: float) -> list[_Step]:
    numbers = _numbers(lines)
    steps: list[_Step] = []
    for upper, line in zip([None, *lines], lines, strict=False):
        if line[0] in numbers:
            steps.append(_Step(line[0].text, line[1:]))
        elif upper and _wraps(upper, line, right):
            steps[-1].words.extend(line)
        else:
            steps.append(_Step("", list(line)))
    return steps


def _numbers(lines: list[TextLine]) -> set[Word]:
    """The numbers that open lines at the margin. A step may begin with a number of its own."""
    firsts = [line[0] for line in lines if patterns.STEP_NUMBER.fullmatch(line[0].text)]
    margin = min((word.box.x1 for word in firsts), default=0)
    numbers = {word for word in firsts if word.box.x0 < margin}
    return numbers if len(numbers) >= MIN_NUMBERED_LINES else set()


def _wraps(upper: TextLine, line: TextLine, right: float) -> bool:
    """Whether a line's first word found no room on the line above. A comment at the margin fills no line."""
    first = line[0]
    is_keyword = Style.BOLD in first.glyphs[0].styles and patterns.KEYWORD.fullmatch(first.text)
    is_ended = has_tab(upper[1:] or upper) or upper[-1].text.endswith(";") or upper[-1].text in ("do", "then")
    is_full = box_of(upper).x1 + first.size / 2 + first.box.width > right
    is_long = box_of(upper).width >= MIN_WRAPPED_LINE * first.size
    return is_full and is_long and not is_keyword and not is_ended


def _levels(starts: list[float], size: float) -> list[float]:
    """Where each depth of indentation begins."""
    levels: list[float] = []
    for start in sorted(starts):
        if not levels or start - levels[-1] >= MIN_INDENT * size:
            levels.append(start)
    return levels
