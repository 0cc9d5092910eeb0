import pytest
from PIL import Image

from pagelift.layout.geometry import Box
from pagelift.layout.pixels.ink import find_ink
from pagelift.layout.pixels.orientation import find_rotations
from pagelift.layout.rotation import Rotation
from tests.fixtures import CHINESE, PROSE, new_pdf, picture_of, write


def page_of(text, font):
    page = new_pdf().new_page()
    for y in (80, 250, 420):
        write(page, text * 2, 72, y, font=font)
    return picture_of(page)


def rotations(image, counter_clockwise):
    turned = image.rotate(counter_clockwise, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return find_rotations(find_ink(turned, 2))


@pytest.mark.parametrize("degrees", [0, 3, 90, 176, 180, 272, 351])
def test_latin_text_tells_its_turn_and_its_skew(degrees):
    assert rotations(page_of(PROSE, "tiro"), degrees)[0] == pytest.approx(degrees, abs=0.3)


@pytest.mark.parametrize("degrees", [0, 92, 180, 270])
def test_the_turn_of_chinese_text_is_among_those_offered(degrees):
    assert pytest.approx(degrees, abs=0.3) in rotations(page_of(CHINESE, "china-s"), degrees)


def test_a_few_marks_tell_nothing():
    page = new_pdf().new_page()
    write(page, "Yes", 300, 300)
    assert rotations(picture_of(page), 90) == [0]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_box_goes_forth_and_comes_back(degrees):
    turn, box = Rotation(600, 800, degrees), Box(10, 20, 110, 60)
    assert turn.invert(turn.apply(box)) == pytest.approx(box)
    assert Rotation(600, 800, 90).apply(box) == pytest.approx((740, 10, 780, 110))
