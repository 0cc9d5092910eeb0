"""Words, lines and paragraphs from the places of glyphs."""

import random
from itertools import groupby

import pytest

from pagelift.layout.geometry import Box
from pagelift.layout.text.glyphs import Glyph, Line
from pagelift.layout.text.hyphens import mend_soft_hyphens
from pagelift.layout.text.line_finding import find_lines
from pagelift.layout.text.paragraphs import in_paragraphs
from pagelift.layout.text.words import words_of
from tests.layout.plain import glyphs


def spelt(lines):
    return ["".join(glyph.text for glyph in line.glyphs) for line in lines]


def found(drawn, angle=0):
    return spelt(find_lines([Line(drawn, 0, angle)]))


def set_apart(text, x=50, y=100, spacing=0.0, space=3.0, draws_spaces=False):
    """With so many points after each glyph. A `|` stands for a gap of 2 points."""
    drawn = []
    for character in text:
        if character == "|":
            x += 2
        elif character == " ":
            if draws_spaces:
                drawn.append(Glyph(" ", Box(x, y - 7, x + space, y + 2), 10, y))
            x += space + spacing
        else:
            drawn += glyphs(character, x, y)
            x += 5 + spacing
    return drawn


@pytest.mark.parametrize("draws_spaces", [False, True])
@pytest.mark.parametrize("spacing", [-0.8, 0, 1.6, 3.5, 5])
def test_letter_spacing_parts_no_word(spacing, draws_spaces):
    assert found(set_apart("THE OLD MILL", spacing=spacing, draws_spaces=draws_spaces)) == ["THE OLD MILL"]


def test_a_letter_spaced_word_stays_apart_from_its_neighbours():
    drawn = set_apart("you must") + set_apart("never", 92, spacing=2.5) + set_apart("go there", 133)
    assert found(drawn) == ["you must never go there"]


@pytest.mark.parametrize("draws_spaces", [False, True])
@pytest.mark.parametrize(
    "text", ["A B C D E F", "M T W T F S S", "1 2 3 4 5 6", "a + b = c", "so I am a vet"]
)
def test_single_letters_that_spell_nothing_stay_apart(text, draws_spaces):
    assert found(set_apart(text, draws_spaces=draws_spaces)) == [text]


def test_a_gap_after_a_decimal_point_is_a_space_only_if_it_is_as_wide_as_one():
    assert found(set_apart("it was 3.|14 in 2019. 15 came")) == ["it was 3.14 in 2019. 15 came"]


def test_a_space_that_takes_no_room_parts_nothing():
    assert found(glyphs("har ", 50, 100) + glyphs("bour", 65, 100)) == ["harbour"]


@pytest.mark.parametrize("x", range(50, 110, 7))
@pytest.mark.parametrize("shift", [0, 2])
def test_a_stamp_is_not_woven_into_the_line_under_it(x, shift):
    line = set_apart("the ferry left at noon")
    assert found(line + set_apart("PAID IN FULL", x, 100 + shift)) == [
        "the ferry left at noon",
        "PAID IN FULL",
    ]


def test_a_word_that_is_drawn_last_takes_its_place():
    assert found(set_apart("so   am") + set_apart("I", 62)) == ["so I am"]


def test_scripts_stay_in_their_line_in_any_order():
    drawn = glyphs("x", 50, 100) + glyphs("ab", 55, 96, 7) + glyphs("ij", 55, 102, 7) + glyphs("y", 65, 100)
    assert found(drawn) == ["xabij y"]
    assert found(drawn[::-1]) == ["xabij y"]


def test_a_mark_stays_after_its_base():
    mark = Glyph("\u0301", Box(49, 90, 49, 100), 10, 100)
    assert found([*glyphs("e", 50, 100), mark, *glyphs("te", 55, 100)]) == ["e\u0301te"]


def test_text_in_a_column_runs_down_it():
    drawn = [
        Glyph(text, Box(50, 100 + 10 * at, 60, 110 + 10 * at), 10, 55) for at, text in enumerate("山の駅")
    ]
    assert found(drawn[::-1], angle=270) == ["山の駅"]


def test_a_stretched_space_stays_in_its_line_and_a_gutter_does_not():
    full = "the ferry left at noon"
    justified = set_apart(full) + set_apart("with nobody aboard", y=112, space=11) + set_apart(full, y=124)
    assert found(justified) == [full, "with nobody aboard", full]
    columns = [glyph for y in (112, 124) for glyph in set_apart("leftmost rightmost", y=y, space=11)]
    assert found(set_apart(full) + columns) == [full, *2 * ["leftmost", "rightmost"]]


def test_paragraphs_are_stacks_of_lines_whatever_their_order():
    places = [("one", 50, 100), ("two", 50, 112), ("three", 300, 100), ("four", 300, 112), ("five", 50, 140)]
    places += [("•", 35, 152), ("six", 50, 152)]
    random.Random(0).shuffle(places)
    words = in_paragraphs(words_of(find_lines(Line(glyphs(*place), 0, 0) for place in places)))
    paragraphs = [[word.text for word in own] for _, own in groupby(words, lambda word: word.paragraph)]
    assert paragraphs == [["one", "two"], ["three", "four"], ["five"], ["•", "six"]]


def test_a_soft_hyphen_is_a_hyphen_if_its_font_prints_one_within_a_line():
    lines = [
        Line(glyphs("low\u00adpower, 3\u00ad", 50, 100, font="a"), 0, 0),
        Line(glyphs("har\u00ad", 50, 112, font="b"), 0, 0),
    ]
    mend_soft_hyphens(lines)
    assert spelt(lines) == ["low-power, 3-", "har\u00ad"]
