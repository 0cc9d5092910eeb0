"""What every pass does when it merges two blocks."""

from ..document.schema import Block, BlockState, Span

_BEST_TO_WORST = (BlockState.READ, BlockState.NEEDS_STRUCTURE, BlockState.GARBLED, BlockState.UNREAD)


def have_same_reader(first: Block, second: Block) -> bool:
    """Only such blocks are merged, so that `source` and `reader` hold for all of a block."""
    return first.source == second.source and first.reader == second.reader


def keep_worse_reading(kept: Block, removed: Block) -> None:
    """Give `kept` the lower confidence and the worse state of the two, and the doubts of both."""
    doubtful = [block for block in (kept, removed) if block.is_doubtful]
    kept.doubts = [doubt for block in doubtful for doubt in block.doubts or ()] or None
    kept.confidence = min(kept.confidence, removed.confidence)
    kept.state = max(kept.state, removed.state, key=_BEST_TO_WORST.index)


def absorb(first: Block, second: Block, spans: list[Span]) -> None:
    """Extend `first` over `second`, with `spans` as the text of both."""
    first.spans = spans
    first.locations += second.locations
    keep_worse_reading(first, second)
