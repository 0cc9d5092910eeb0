"""Which blocks are headings, and how deep each stands.

Headings are decided in this order. On each page, before the passes:

- `layout/detectors/` proposes heading regions.
- `readers/pdf/structure_tags.py` reads the headings that a tagged PDF declares, with their levels.
- `builders/heading_regions.py` corrects the detector's headings.
- `builders/region_cuts.py` cuts a region that holds several headings, or a heading and its text.

Then over the whole document:

- `passes/furniture.py` turns running headers into furniture, and false headers back into headings.
- `multiline.py` joins a heading that came in two blocks.
- `bookmarks.py` makes headings of the text that bookmarks name.
- `demotion.py` turns false headings into paragraphs and captions.
- `promotion.py` finds missed headings, by their numbers or their style.
- `run_ins.py` splits a heading off the start of its paragraph.
- `series.py` makes the clauses of one series all headings or all text.
- `title.py` chooses the one title, and demotes the authors' names around it.
- `levels.py` sets each heading's level, by its number, its style and its `alignment.py`.

These share the tests of a text in `passes/wording.py`, and the numbers in `text/numbering.py`.
"""

from ...document.schema import Block
from ..context import Context
from ..wording import body_style
from .bookmarks import match_bookmarks
from .demotion import demote_false_headings
from .levels import set_levels
from .multiline import join_multiline_headings
from .promotion import promote_missed_headings
from .run_ins import split_run_ins
from .series import align_series
from .title import choose_title


def find_headings(blocks: list[Block], context: Context) -> None:
    """Until the last step, a heading has a `level` only if the file declares it, by a tag or a bookmark."""
    body = body_style(blocks)
    join_multiline_headings(blocks)
    match_bookmarks(blocks, context.bookmarks)
    demote_false_headings(blocks, body)
    promote_missed_headings(blocks, body)
    split_run_ins(blocks)
    join_multiline_headings(blocks)  # again, for the headings found since
    align_series(blocks)
    choose_title(blocks, body, context.first_page)
    set_levels(blocks)
