from pagelift.layout.geometry import Box
from pagelift.layout.text.glyphs import Glyph, Line
from pagelift.layout.text.ligatures import mend_cut_ligatures

# Helvetica's, in type sizes. A capital stands for a ligature that is named by its last letter.
WIDTHS = {"i": 0.22, "l": 0.22, "f": 0.28, "I": 0.5, "L": 0.5, "J": 0.77}
NAMES = {"I": "i", "L": "l", "J": "i"}


def line(text, stretch=1.0):
    glyphs, x = [], 0
    for letter in text:
        width = 10 * stretch * WIDTHS.get(letter, 0.55)
        glyphs.append(Glyph(NAMES.get(letter, letter), Box(x, 0, x + width, 10), 10, 8))
        x += width
    return Line(glyphs, 0, 0)


def mended(*lines):
    mend_cut_ligatures([line("the bill is filled in all its lines, and signed"), *lines])
    return ["".join(glyph.text for glyph in each.glyphs) for each in lines]


def test_a_ligature_that_is_named_by_its_last_letter_gets_the_others_back():
    assert mended(line("signiIcant Lows in the oJce")) == ["significant flows in the office"]


def test_a_word_that_is_set_wide_is_left_alone():
    assert mended(line("nil", stretch=2.2)) == ["nil"]
