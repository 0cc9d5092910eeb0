"""Detecting a repetition loop: an answer that repeats the same tokens without end."""

# Real text repeats itself too (zeros, dot leaders, equal rows), so only a long run counts as a loop.
MIN_LOOP_TOKENS = 384
MIN_REPEATS = 4
MAX_PERIOD = 256
CHECK_EVERY = 16


def repeated_tail_length(tokens: list[int]) -> int:
    """How many tokens to cut from the end, to leave one period of a loop. 0 if there is no loop."""
    if len(tokens) % CHECK_EVERY:
        return 0
    for period in range(1, MAX_PERIOD + 1):
        span = max(MIN_LOOP_TOKENS, MIN_REPEATS * period)
        if span > len(tokens):
            break
        if tokens[-span:-period] == tokens[period - span :]:
            repeats = span - period
            while repeats + period < len(tokens) and tokens[-repeats - 1] == tokens[-repeats - period - 1]:
                repeats += 1
            return repeats
    return 0
