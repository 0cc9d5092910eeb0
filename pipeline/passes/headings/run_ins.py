"""Run-in headings, which open their paragraph's first line."""

from itertools import takewhile

from ....layout.regions import Kind
from ...document.schema import Block, Location, plain_text
from ...document.spans import sliced
from ...text import lexicon
from ...text.numbering import APPENDIX, Number, heading_readings, readings
from ..wording import MAX_TITLE_LENGTH, PROSE_KINDS, is_emphasised


def split_run_ins(blocks: list[Block]) -> None:
    """Split off a numbered lead in bold or italics, if its number belongs under the heading before it."""
    split: list[Block] = []
    section: list[Number] = []
    for block in blocks:
        if block.kind is Kind.HEADING:
            section = heading_readings(block.text) or section
        elif block.kind in PROSE_KINDS:
            number = _subsection_number(block.text, section)
            if number and (length := lead_length(block, number)):
                split.append(detach_heading(block, length))
                if number.depth > 1:
                    section = [number]
        split.append(block)
    blocks[:] = split


def detach_heading(block: Block, length: int) -> Block:
    """Remove the first `length` characters and their punctuation from `block`. Return them as a heading."""
    separator = lexicon.RUN_IN_SEPARATOR.match(block.text, length)
    end = separator.end() if separator else length
    spans = sliced(block.spans, 0, len(block.text[:end].rstrip()))
    box = block.bbox
    first_line = box._replace(y1=min(box.y1, box.y0 + (block.font_size or box.y1)))
    locations = [Location(page=block.page, bbox=first_line)]
    block.kind = Kind.PARAGRAPH
    block.spans = sliced(block.spans, end)
    return block.model_copy(update={"kind": Kind.HEADING, "spans": spans, "locations": locations})


def lead_length(block: Block, number: Number) -> int:
    """The length of the block's run-in heading, or 0 if it has none."""
    text = block.text
    start = len(text) - len(text[len(number.label) :].lstrip())
    emphasised = list(takewhile(is_emphasised, sliced(block.spans, start)))
    lead = plain_text(emphasised).rstrip()
    rest = text[start + len(lead) :]
    is_closed = lead.endswith((".", ":")) or rest.startswith((".", ":")) or rest.lstrip()[:1].isupper()
    is_title = 0 < len(lead) <= MAX_TITLE_LENGTH and not lead[0].islower()
    return start + len(lead) if is_title and is_closed and any(map(str.isalpha, rest)) else 0


def _subsection_number(text: str, section: list[Number]) -> Number | None:
    for number in readings(text):
        if any(_belongs_under(number, above) for above in section):
            return number
    return None


def _belongs_under(number: Number, section: Number) -> bool:
    """As "2.1" does under "2". Journals that letter their subsections run in "1)" under "A."."""
    if section.scheme == "A." and number.scheme == "1)":
        return True
    parent = number.values[:-1]
    scheme = "A." if section.scheme == APPENDIX else section.scheme  # "B.1" is under "Appendix B"
    return number.scheme == scheme and bool(parent) and section.values[: len(parent)] == parent
