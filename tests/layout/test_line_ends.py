import textwrap

import pytest

from pagelift.layout.text.line_ends import deliberate_ends
from tests.fixtures import CHINESE, PROSE
from tests.layout.plain import words


def ends(lines, x_of=lambda line: 50):
    return deliberate_ends([words(line, x_of(line), 100 + 12 * at) for at, line in enumerate(lines)])


@pytest.mark.parametrize(
    "lines",
    [
        ["The Secretary", "Lakeside Rowing Club", "4 Sample Street", "Exampleton EX1 2AB"],
        ["The tide comes in beneath the pier", "and lifts the boats,", "it turns again before the dawn"],
        ["alder, 31-33", "ash, 45, 47", "bark, 9, 12", "beech, 22, 25"],
        ["Harbour Bakery Ltd", "post@example.org"],
        ["甲方：港务处", "地址：码头路一号"],
    ],
)
def test_lines_that_their_author_ended_are_kept(lines):
    assert ends(lines) == set(range(1, len(lines)))


@pytest.mark.parametrize("width", [18, 25, 40, 70, 100])
@pytest.mark.parametrize("is_centred", [False, True])
def test_wrapped_prose_has_no_line_ends_at_any_width(width, is_centred):
    lines = textwrap.wrap(PROSE, width)
    assert not ends(lines, lambda line: 300 - 2.5 * len(line) if is_centred else 50)


def test_wrapped_chinese_has_no_line_ends():
    assert not ends(textwrap.wrap(CHINESE, 16))


def test_a_word_that_is_broken_in_an_address_stays_whole():
    assert ends(["Harbour Office", "Department of Naviga-", "tion", "1 Quayside", "Larkfield"]) == {1, 3, 4}
