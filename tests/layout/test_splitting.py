import pytest

from pagelift.layout.geometry import Box
from pagelift.layout.pixels.ink import find_ink
from pagelift.layout.pixels.splitting import cut_page
from tests.fixtures import PROSE, new_pdf, picture_of, write


def pieces_of(page, most_characters):
    ink = find_ink(picture_of(page), 150 / 72)
    pieces = cut_page(Box(*page.rect), ink, lambda _, part: part.characters <= most_characters)
    assert sum(piece.area for piece in pieces) == pytest.approx(page.rect.get_area())
    assert all(max(line.box.overlap_ratio(piece) for piece in pieces) > 0.9 for line in ink.lines)
    return pieces


def test_a_headline_stays_whole_and_its_columns_follow_from_the_left():
    page = new_pdf().new_page()
    page.insert_text((40, 80), "The harbour is open all day", fontsize=40)
    for x in (40, 220, 400):
        write(page, PROSE * 3, x, 110, width=160, size=9)
    pieces = pieces_of(page, 800)
    starts = [Box(45, 60, 46, 61), *(Box(x, 120, x + 1, 121) for x in (45, 225, 405))]
    assert [next(i for i, piece in enumerate(pieces) if piece.contains_centre(at)) for at in starts] == [
        0,
        1,
        2,
        3,
    ]


def test_a_table_is_cut_between_its_rows_and_never_between_its_columns():
    page = new_pdf().new_page()
    for row in range(50):
        for x in (60, 200, 340, 480):
            page.insert_text((x, 60 + 14 * row), f"{1234 * (row + 9)}")
    pieces = pieces_of(page, 400)
    assert len(pieces) >= 3
    assert {piece.width for piece in pieces} == {page.rect.width}
