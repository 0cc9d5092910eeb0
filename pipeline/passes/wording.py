"""What a block's words and type say about its being a heading."""

import re
from collections import Counter

from ...layout.regions import Kind
from ...layout.text.writing_systems import UNSPACED
from ..document.schema import Block
from ..document.text_style import TextStyle, style_of
from ..text.numbering import CONTENTS_ENTRY, Number, heading_readings, in_company, in_sequence

MAX_TITLE_LENGTH = 120  # in letters; a Chinese character counts as three
BODY_SAMPLE = 2000  # paragraphs

_STANDARD_SECTION = re.compile(
    r"abstract|references?|bibliography|literaturecited|acknowledge?ments?|appendix|appendices|annex(es)?"
    r"|supplementary(materials?|information)|(tableof)?contents|listof(figures|tables)|preface|foreword|index"
    r"|glossary|摘要|目录|前言|参考文献|致谢|附录|附件"
)
_QUANTITY = re.compile(r"[^\w\s]{0,2}\d[\d.,]*\s?(%|[kKmMbBx]|[bmt]n|[万亿]元?)?\+?")
_SENTENCE_END = re.compile(r"[.,;。，；][\"”’)）]?$")
_PROSE_AFTER_NUMBER = re.compile(r"\s*[a-z,，]")


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def length_of(text: str) -> int:
    return len(text) + 2 * len(UNSPACED.findall(text))


def is_standard_section(text: str) -> bool:
    return bool(_STANDARD_SECTION.fullmatch(letters_of(text)))


def is_contents_entry(text: str) -> bool:
    return bool(CONTENTS_ENTRY.search(text[-MAX_TITLE_LENGTH:]))


def is_quantity(text: str) -> bool:
    """A key figure, such as "$4.2bn", is set larger than any heading."""
    return bool(_QUANTITY.fullmatch(text)) and not text.replace(".", "").isdigit()


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-2:]))


def reads_as_title(text: str) -> bool:
    if (
        length_of(text) > MAX_TITLE_LENGTH
        or ends_sentence(text)
        or is_contents_entry(text)
        or is_quantity(text)
    ):
        return False
    title = without_number(text)
    return any(map(str.isalpha, text)) and not _PROSE_AFTER_NUMBER.match(title) and "=" not in text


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


def look(block: Block) -> TextStyle:
    return style_of(block.spans, block.font_size)


def body_style(blocks: list[Block]) -> TextStyle:
    """How most of the running text is set."""
    prose = [block for block in blocks if block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) and block.font_size]
    lengths: Counter[TextStyle] = Counter()
    for block in prose[:: 1 + len(prose) // BODY_SAMPLE]:
        lengths[look(block)] += len(block.text)
    return max(lengths, key=lengths.__getitem__, default=TextStyle())
