"""Which blocks are headings, and how deep each stands."""

from ...document.schema import Block
from ..context import Context
from ..wording import body_style
from .bookmarks import match_bookmarks
from .demotion import demote_false_headings
from .levels import set_levels
from .multiline import joined_headings, split_run_ins
from .promotion import promote_missed_headings
from .title import settle_title


def level_headings(blocks: list[Block], context: Context) -> list[Block]:
    """Until the last step, a heading has a `level` only if the file declares it, by a tag or a bookmark."""
    body = body_style(blocks)
    blocks = match_bookmarks(joined_headings(blocks), context.bookmarks)
    demote_false_headings(blocks, body)
    promote_missed_headings(blocks, body)
    blocks = joined_headings(split_run_ins(blocks))
    settle_title(blocks, body)
    set_levels([block for block in blocks if block.kind.is_heading])
    return blocks
