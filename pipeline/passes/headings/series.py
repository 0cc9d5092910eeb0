"""The clauses of one series are all headings or all text, whatever the layout or the tags said of each."""

from collections import defaultdict

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.schema import Block
from ...document.spans import sliced
from ...document.text_style import TextStyle
from ...text.numbering import Number
from ..wording import PROSE_KINDS, block_style, numbers_of, reads_as_title
from .run_ins import detach_heading, lead_length

MIN_SERIES = 3  # clauses; a shorter series gives no majority

_Clause = tuple[Block, Number]


def align_series(blocks: list[Block]) -> None:
    """Let the majority of each series decide."""
    run_ins: dict[int, Block] = {}  # by the id of the paragraph that each was split from
    for series in _series(blocks):
        headings = [block for block, _ in series if block.kind is Kind.HEADING]
        texts = [(block, number) for block, number in series if block.kind is not Kind.HEADING]
        if len(series) < MIN_SERIES:
            continue
        if len(headings) > len(texts):
            for block, number in texts:
                if reads_as_title(block.text):
                    block.kind = Kind.HEADING
                elif length := lead_length(block, number):
                    run_ins[id(block)] = detach_heading(block, length)
        elif 2 * sum(not reads_as_title(block.text) for block, _ in texts) >= len(series):
            for block in headings:
                block.kind = Kind.LIST_ITEM
                block.level = None
    blocks[:] = [part for block in blocks for part in (run_ins.get(id(block)), block) if part]


def _series(blocks: list[Block]) -> list[list[_Clause]]:
    """Runs of blocks whose numbers follow one another and whose first words are set alike."""
    texts = [block for block in blocks if block.kind in (*PROSE_KINDS, Kind.HEADING) and block.font_size]
    found: list[list[_Clause]] = []
    awaiting: defaultdict[tuple[object, ...], list[list[_Clause]]] = defaultdict(list)
    for block, number in zip(texts, numbers_of([block.text for block in texts]), strict=True):
        if not number:
            continue
        *parents, count = number.values
        kin = (number.scheme, *parents, _lead_style(block, number))
        earlier = awaiting[*kin, count]
        # A list inside a section may have reached the number of that section.
        alike = [series for series in earlier if series[-1][0].kind.is_heading == block.kind.is_heading]
        if earlier:
            series = (alike or earlier)[-1]
            earlier[:] = [other for other in earlier if other is not series]
        else:
            series = []
            found.append(series)
        series.append((block, number))
        awaiting[*kin, count + 1].append(series)
    return found


def _lead_style(block: Block, number: Number) -> TextStyle:
    worded = (span for span in sliced(block.spans, len(number.label)) if any(map(str.isalpha, span.text)))
    styles = next((span.styles for span in worded), ())
    return TextStyle(block_style(block).size, Style.BOLD in styles, Style.ITALIC in styles)
