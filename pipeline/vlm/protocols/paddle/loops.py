"""Finding a loop in an answer of PaddleOCR-VL, by the rules of its own pipeline."""

from collections import Counter

MIN_TAIL_PERIOD = 8  # characters
MIN_TAIL_REPEATS = 5
MIN_TAIL_SHARE = 0.5  # of the answer
MIN_LINE_REPEATS = 10
MIN_LINE_SHARE = 0.8  # of its lines


def loop_start(text: str) -> int | None:
    """Where the text begins to repeat itself, or None."""
    starts = [start for start in (_repeated_tail(text.rstrip()), _repeated_line(text)) if start]
    return min(starts, default=None)


def _repeated_tail(text: str) -> int | None:
    for period in range(MIN_TAIL_PERIOD, len(text) // MIN_TAIL_REPEATS + 1):
        length = max(MIN_TAIL_REPEATS * period, int(MIN_TAIL_SHARE * len(text)))
        if text[-length:-period] == text[period - length :]:
            start = len(text) - length
            while start and text[start - 1] == text[start - 1 + period]:
                start -= 1
            return start + period
    return None


def _repeated_line(text: str) -> int | None:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        return None
    ((line, count),) = Counter(lines).most_common(1)
    if count < max(MIN_LINE_REPEATS, MIN_LINE_SHARE * len(lines)):
        return None
    whole_lines = text.splitlines(keepends=True)
    first = [each.strip() for each in whole_lines].index(line)
    return len("".join(whole_lines[: first + 1]))
