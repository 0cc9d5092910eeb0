"""Whether two columns of text are read across, as labels with their values, or one after the other."""

from collections.abc import Iterable
from itertools import pairwise
from statistics import mean, median

from ..text import patterns
from ..text.glyphs import Style
from ..text.line_ends import TextLine, is_index, is_wrapped, text_of
from ..text.lines import is_right_to_left, lines_of
from ..text.words import Word, box_of

MOST = 0.6  # of a column's lines
MIN_LEVEL_SHARE = 0.75  # of the shorter column's lines, level with one of the other's
MAX_SIZE_RATIO = 1.3
MIN_ROW_GAP = 0.9  # in type sizes, between lines that each stand alone
MAX_TERM_CHARACTERS = 28
MIN_DEFINITION_RATIO = 2.0  # of its term's length
MAX_LETTERS_PER_DIGIT = 3  # in an amount, a date or a reference


def read_across(first: list[Word], second: list[Word]) -> bool:
    """`first` stands to the left of `second`."""
    if is_right_to_left(first + second):
        first, second = second, first
    left = lines_of(first)
    right = lines_of(second)
    if not are_level(left, right) or is_index(right):
        return False
    if _most(patterns.LIST_LABEL.fullmatch(text) or _is_section_number(text) for text in map(text_of, left)):
        return True
    if _most(patterns.FIELD_LABEL.match(text_of(line)) for line in right) and (
        right[1:] or are_labels(right)
    ):
        return False
    if are_labels(left):
        return True
    if not _have_one_size(first, second):
        return False
    if _most(map(is_value, right)):
        # Otherwise they are key figures in a row, perhaps over their captions.
        return _have_one_size(right[0], right[-1]) and not (len(left) == 1 and _is_key_figure(left[0]))
    if is_wrapped(right):  # beside a term in its own type. Another type is a side heading's
        return _stand_alone(left) and _most(map(_is_bold, left)) == _most(map(_is_bold, right))
    return _stand_alone(left) or (len(right) >= MOST * len(left) and _are_terms(left, right))


def are_level(left: list[TextLine], right: list[TextLine]) -> bool:
    few, many = sorted(([box_of(line) for line in lines] for lines in (left, right)), key=len)
    level = sum(any(abs(box.centre[1] - other.centre[1]) <= box.height / 3 for other in many) for box in few)
    return level >= MIN_LEVEL_SHARE * len(few)


def are_labels(lines: list[TextLine]) -> bool:
    return _most(line[-1].text.endswith(patterns.COLONS) for line in lines)


def is_value(line: TextLine) -> bool:
    text = text_of(line)
    digits = sum(map(str.isdigit, text))
    return sum(map(str.isalpha, text)) <= MAX_LETTERS_PER_DIGIT * digits and not patterns.ADDRESS.search(text)


def _is_key_figure(line: TextLine) -> bool:
    return len(line) == 1 and is_value(line)


def _is_section_number(text: str) -> bool:
    return bool(patterns.SECTION_NUMBER.fullmatch(text))


def _most(facts: Iterable[object]) -> bool:
    return mean(map(bool, facts)) >= MOST


def _have_one_size(first: list[Word], second: list[Word]) -> bool:
    small, large = sorted(median(word.size for word in words) for words in (first, second))
    return large <= MAX_SIZE_RATIO * small


def _stand_alone(lines: list[TextLine]) -> bool:
    gaps = [(box_of(lower).y0 - box_of(upper).y1) / max(lower[0].size, 1) for upper, lower in pairwise(lines)]
    return not gaps or _most(gap >= MIN_ROW_GAP for gap in gaps)


def _are_terms(left: list[TextLine], right: list[TextLine]) -> bool:
    """Short names without digits, beside lines that are unlike them."""
    terms = [text_of(line) for line in left]
    if max(map(len, terms)) > MAX_TERM_CHARACTERS or is_wrapped(left):
        return False
    if any(character.isdigit() for term in terms for character in term):
        return False
    meanings = [text_of(line) for line in right]
    if _most(map(_is_bold, left)) != _most(map(_is_bold, right)):
        return True
    is_longer = median(map(len, meanings)) >= MIN_DEFINITION_RATIO * median(map(len, terms))
    has_digits = any(character.isdigit() for meaning in meanings for character in meaning)
    return len(left) == len(right) and (is_longer or has_digits)


def _is_bold(line: TextLine) -> bool:
    return all(Style.BOLD in word.glyphs[0].styles for word in line)
