"""The ways of grouping text into lines, and where they differ."""

from pagelift.layout.text.lines import lines_of, lines_of_runs, lines_of_table_words, reader_lines
from pagelift.layout.text.runs import runs_of
from tests.layout.plain import words


def texts(lines):
    return [" ".join(item.text for item in line) for line in lines]


def test_pieces_at_one_height_are_joined_whatever_order_they_were_drawn_in():
    drawn = words("below", 50, 115) + words("right", 200, 100) + words("on the left", 50, 100)
    assert texts(reader_lines(drawn)) == ["below", "right", "on the left"]
    assert texts(lines_of(drawn)) == ["on the left right", "below"]
    assert texts(lines_of_runs(runs_of(drawn))) == ["on the left right", "below"]


def test_a_right_to_left_line_starts_at_the_right():
    assert texts(lines_of(words("עולם", 50, 100) + words("שלום", 100, 100))) == ["שלום עולם"]


def test_a_table_tolerates_the_least_shift_and_running_text_the_most():
    def line_counts(shift):
        pair = words("left", 50, 100) + words("right", 200, 100 + shift)
        return len(lines_of_table_words(pair)), len(lines_of_runs(runs_of(pair))), len(lines_of(pair))

    assert line_counts(3.9) == (1, 1, 1)
    assert line_counts(4.2) == (2, 1, 1)
    assert line_counts(4.6) == (2, 2, 1)
    assert line_counts(5.0) == (2, 2, 2)


def test_running_text_never_splits_a_line_of_the_readers():
    stepped = words("high", 50, 100, line=0) + words("low", 80, 108, line=0)
    assert texts(lines_of(stepped)) == ["high low"]
    assert texts(lines_of_table_words(stepped)) == ["high", "low"]
