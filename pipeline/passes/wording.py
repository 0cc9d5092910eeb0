"""What a block's words and style say about whether it is a heading."""

from collections import Counter

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ...layout.text.writing_systems import UNSPACED
from ..document.schema import Block, Span
from ..document.text_style import TextStyle, style_of
from ..text import lexicon
from ..text.numbering import Number, heading_readings, in_company, in_sequence

MAX_TITLE_LENGTH = 120  # in letters; a Chinese character counts as three
BODY_SAMPLE = 2000  # paragraphs

PROSE_KINDS = (Kind.PARAGRAPH, Kind.LIST_ITEM)


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def length_of(text: str) -> int:
    """In letters, with a Chinese character counted as three."""
    return len(text) + 2 * len(UNSPACED.findall(text))


def is_standard_section(text: str) -> bool:
    return bool(lexicon.STANDARD_SECTION.fullmatch(letters_of(text)))


def is_contents_entry(text: str) -> bool:
    return bool(lexicon.CONTENTS_ENTRY.search(text[-MAX_TITLE_LENGTH:]))


def is_quantity(text: str) -> bool:
    """Whether it is an amount such as "$4.2bn", which reports set larger than any heading."""
    return bool(lexicon.QUANTITY.fullmatch(text)) and not text.replace(".", "").isdigit()


def reads_as_caption(text: str) -> bool:
    return bool(lexicon.CAPTION_START.match(text))


def ends_sentence(text: str) -> bool:
    return bool(lexicon.SENTENCE_OR_CLAUSE_END.search(text[-2:]))


def reads_as_title(text: str) -> bool:
    if length_of(text) > MAX_TITLE_LENGTH or ends_sentence(text):
        return False
    if is_contents_entry(text) or is_quantity(text):
        return False
    title = without_number(text)
    return any(map(str.isalpha, text)) and not lexicon.PROSE_AFTER_NUMBER.match(title) and "=" not in text


def without_number(text: str) -> str:
    numbers = heading_readings(text)
    return text[len(numbers[0].label) :].strip() if numbers else text


def numbers_of(texts: list[str]) -> list[Number | None]:
    """A bare letter is a number only in a series: "A Proofs" with "A.1" or "B", but not "A Study"."""
    numbers = in_sequence(map(heading_readings, texts))
    accompanied = in_company(numbers)
    parents = {(number.scheme, number.values[:-1]) for number in numbers if number}

    def is_word(index: int, number: Number) -> bool:
        is_bare = len(number.label) == 1 and number.label.isalpha()
        return is_bare and index not in accompanied and (number.scheme, number.values) not in parents

    return [None if number and is_word(index, number) else number for index, number in enumerate(numbers)]


def is_emphasised(span: Span) -> bool:
    return Style.BOLD in span.styles or Style.ITALIC in span.styles


def block_style(block: Block) -> TextStyle:
    return style_of(block.spans, block.font_size)


def body_style(blocks: list[Block]) -> TextStyle:
    """The style of most of the running text."""
    prose = [block for block in blocks if block.kind in PROSE_KINDS and block.font_size]
    lengths: Counter[TextStyle] = Counter()
    for block in prose[:: 1 + len(prose) // BODY_SAMPLE]:
        lengths[block_style(block)] += len(block.text)
    return max(lengths, key=lengths.__getitem__, default=TextStyle())
