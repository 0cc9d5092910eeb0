"""Reference lists: entries that a column or a page cut in two, and the dash for a repeated author."""

import re
from itertools import groupby, zip_longest

from ...layout.forms.signs import BLANK
from ...layout.text.patterns import REFERENCE_LABEL, REFERENCE_START, YEAR
from ..document.schema import Block, Span
from ..document.spans import continued, sliced
from ..text import lexicon
from .context import Context
from .joins import FLOATING
from .merging import absorb, have_same_reader
from .wording import PROSE_KINDS, letters_of, without_number

SAME_AUTHOR = "———"
MIN_HANG = 0.45  # in type sizes
MAX_HANG = 8.0
MIN_ENTRIES = 3  # of a list without a heading

_DRAWN_DASH = re.compile(rf"(\[[^\]]+\] |\d+\. )?(?P<dash>{BLANK})(?= ?[,.(]| and | \d{{4}})")


def mend_references(blocks: list[Block], _: Context) -> None:
    absorbed: set[int] = set()
    for entries in _reference_lists(blocks):
        last = entries[0]
        for block, following in zip_longest(entries[1:], entries[2:]):
            if _continues(last, block, following):
                absorb(last, block, continued(last.spans, block.spans))
                absorbed.add(id(block))
            else:
                last = block
        for entry in entries:
            _restore_dash(entry)
    blocks[:] = [block for block in blocks if id(block) not in absorbed]


def _reference_lists(blocks: list[Block]) -> list[list[Block]]:
    """The texts under a heading that names a list of references, or that are mostly labelled and dated."""
    flow = [block for block in blocks if not block.kind.is_furniture and block.kind not in FLOATING]
    lists = []
    is_announced = False
    for is_text, group in groupby(flow, key=lambda block: block.kind in PROSE_KINDS):
        run = list(group)
        if not is_text:
            is_announced = bool(lexicon.REFERENCES.fullmatch(letters_of(without_number(run[-1].text))))
        elif entries := run if is_announced and _are_dated(run) else _labelled_part(run):
            lists.append(entries)
    return lists


def _are_dated(run: list[Block]) -> bool:
    """A manual's section on references is prose."""
    return 2 * sum(bool(YEAR.search(block.text)) for block in run) >= len(run)


def _labelled_part(run: list[Block]) -> list[Block]:
    labelled = [index for index, block in enumerate(run) if _is_labelled_entry(block)]
    part = run[labelled[0] : labelled[-1] + 1] if len(labelled) >= MIN_ENTRIES else []
    return part if 2 * len(labelled) > len(part) else []


def _is_labelled_entry(block: Block) -> bool:
    return bool(REFERENCE_LABEL.match(block.text) and YEAR.search(block.text))


def _continues(entry: Block, block: Block, following: Block | None) -> bool:
    """Whether `block` hangs at the top of a column, or has no label where its neighbours have one."""
    if not have_same_reader(entry, block) or REFERENCE_LABEL.match(block.text):
        return False
    end = entry.locations[-1]
    is_after_break = block.page > end.page or block.bbox.y0 < end.bbox.y0
    if not following:
        is_open = not entry.text.endswith(".") or not YEAR.search(entry.text)
        return is_after_break and is_open and not REFERENCE_START.match(block.text)
    if REFERENCE_LABEL.match(entry.text) and REFERENCE_LABEL.match(following.text):
        return True
    hang = (block.bbox.x0 - following.bbox.x0) / (block.font_size or 1)
    is_numbered = block.text.partition(". ")[0].isdecimal() and REFERENCE_START.match(block.text)
    return (
        is_after_break and following.page == block.page and MIN_HANG <= hang <= MAX_HANG and not is_numbered
    )


def _restore_dash(entry: Block) -> None:
    """TeX draws it as a line, which passed for a form's blank."""
    if found := _DRAWN_DASH.match(entry.text):
        start, stop = found.span("dash")
        entry.spans = [*sliced(entry.spans, 0, start), Span(text=SAME_AUTHOR), *sliced(entry.spans, stop)]
