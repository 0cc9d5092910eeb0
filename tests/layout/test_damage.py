import pytest

from pagelift.layout.regions import Grid, Kind, Region
from pagelift.layout.repair.damage import find_damage
from pagelift.layout.repair.filling import Filled
from pagelift.layout.repair.second_opinion import sounder
from pagelift.layout.repair.signs import Sign
from pagelift.layout.text.words import box_of
from tests.layout.plain import words

XS = (50, 200, 300, 400)
ITEMS = [("Item", "Count", "Price", "Sum"), *[("Oak shelf", "4", "35.00", "140.00")] * 4]


def set_in_rows(rows, step=20):
    return [
        word
        for at, row in enumerate(rows)
        for x, text in zip(XS, row, strict=True)
        for word in words(text, x, 100 + step * at)
    ]


def table(rows, xs=(190, 290, 390), step=20):
    own = set_in_rows(rows, step)
    ys = [103.0 + step * at for at in range(len(rows) - 1)]
    return Filled(Region(Kind.TABLE, box_of(own), Grid(ys, list(xs))), own)


def signs(*filled):
    return [damage.sign for damage in find_damage(list(filled), [w for each in filled for w in each.words])]


def test_a_sound_table_shows_no_sign():
    assert signs(table(ITEMS)) == []


@pytest.mark.parametrize(
    ("filled", "sign"),
    [
        (table(ITEMS, xs=(190, 290)), Sign.FUSED_CELLS),
        (table([("Port", "Ships", "Port", "Ships"), *[("Leith", "4", "Hull", "7")] * 2]), Sign.TWO_TABLES),
        (table([*ITEMS, *[("Terms", "Thirty days", "", "")] * 3]), Sign.MIXED_ROWS),
        (table([ITEMS[0], *[("Name", "", "", "")] * 4]), Sign.SPARSE),
        (
            table([("Item", "", "Price", "Sum"), *[("Oak", "", "3", "9")] * 3, ("", "Tax", "", "2")]),
            Sign.STRAY_CELLS,
        ),
        (Filled.around(set_in_rows(ITEMS)), Sign.ACROSS_GUTTER),
    ],
)
def test_each_kind_of_damage_has_its_sign(filled, sign):
    assert signs(filled) == [sign]


def test_prose_that_is_cut_into_rows_is_noticed():
    lines = ["The clerk copies the record", "into a bound book and then", "hands it over to the agent"]
    assert signs(table([(line, "1", "2", "3") for line in lines], step=12)) == [Sign.RUNNING_CELLS]


def test_lines_that_go_on_in_another_block_are_noticed():
    lines = [words("The clerk copies the record", 50, 100 + 12 * at) for at in range(3)]
    left = Filled.around([word for line in lines for word in line[:3]])
    right = Filled.around([word for line in lines for word in line[3:]])
    damage = find_damage([left, right], [word for line in lines for word in line])
    assert [each.sign for each in damage] == [Sign.CUT_LINES]


def test_the_sounder_of_two_readings_is_taken_but_no_table_is_given_up_for_loose_words():
    sound = table(ITEMS)
    run_together = Filled.around(sound.words)
    fused = Filled(Region(Kind.TABLE, sound.region.box, Grid(sound.region.grid.ys, [190, 290])), sound.words)
    loose = [Filled.around([word]) for word in sound.words]

    def choose(first, second):
        return sounder([first], find_damage([first], sound.words), second, sound.words)

    assert choose(run_together, [sound]) == [sound]
    assert choose(fused, loose) == [fused]
