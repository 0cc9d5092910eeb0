from pagelift.layout.regions import Kind, Region
from pagelift.layout.text.glyphs import Line
from pagelift.layout.text.line_finding import find_lines
from pagelift.layout.text.words import box_of, words_of
from pagelift.pipeline.builders.blocks import blocks_from
from tests.pipeline.builders.math.setting import row, tall

SENTENCE = "The keeper counts every ship that enters the harbour today"
PROSE = (Kind.PARAGRAPH, row(SENTENCE, 0, 40, upright=True))


def read(*regions):
    """Each region is a kind and its glyphs. The column is 270 points wide."""
    words = words_of(find_lines([Line([glyph for _, own in regions for glyph in own], 0, 0)]))
    found = []
    for kind, own in regions:
        places = {glyph.box for glyph in own}
        found.append(Region(kind, box_of([word for word in words if word.glyphs[0].box in places])))
    first, *blocks = blocks_from(words, found, 1)
    assert first.text == SENTENCE
    return [(block.kind, block.text, block.label) for block in blocks]


def test_each_numbered_row_is_a_formula_with_the_rows_that_continue_it():
    rows = row("a = b", 120) + row("= c", 127.8, -15) + row("d = e", 120, -30)
    assert read(PROSE, (Kind.FORMULA, rows + row("(1)", 255, -15) + row("(2)", 255, -30))) == [
        (Kind.FORMULA, r"\begin{aligned}a & = b \\ & = c\end{aligned}", "(1)"),
        (Kind.FORMULA, "d = e", "(2)"),
    ]


def test_formulas_that_stand_far_apart_are_two():
    blocks = read(PROSE, (Kind.FORMULA, row("a = b", 120) + row("c = d", 120, -25)))
    assert [text for _, text, _ in blocks] == ["a = b", "c = d"]


def test_a_formula_does_not_stop_at_its_relation():
    blocks = read(PROSE, (Kind.FORMULA, row("f(x) =", 100)), (Kind.PARAGRAPH, row("2y", 131)))
    assert blocks == [(Kind.FORMULA, "f(x) = 2y", None)]


def test_a_short_line_of_prose_is_taken_out_and_keeps_its_place():
    glyphs = row("a = b", 120, 15) + row("where", 0, upright=True) + row("c = d", 120, -10)
    assert read(PROSE, (Kind.FORMULA, glyphs)) == [
        (Kind.FORMULA, "a = b", None),
        (Kind.PARAGRAPH, "where", None),
        (Kind.FORMULA, "c = d", None),
    ]


def test_a_centred_formula_is_taken_out_of_its_paragraph():
    glyphs = PROSE[1] + row("a = b", 125, 20) + row(SENTENCE, 0, upright=True)
    assert read((Kind.PARAGRAPH, glyphs)) == [(Kind.FORMULA, "a = b", None), (Kind.PARAGRAPH, SENTENCE, None)]


def test_a_formula_at_the_foot_of_a_page_is_no_furniture():
    assert read(PROSE, (Kind.PAGE_FOOTER, row("a = b", 120))) == [(Kind.FORMULA, "a = b", None)]


def test_a_matrix_is_no_table():
    cells = row("1", 108, 6) + row("2", 123, 6) + row("3", 108, -6) + row("4", 123, -6)
    blocks = read(PROSE, (Kind.TABLE, tall("[", 102) + cells + tall("]", 128)))
    assert blocks == [(Kind.FORMULA, r"\begin{bmatrix}1 & 2 \\ 3 & 4\end{bmatrix}", None)]


def test_a_formula_takes_its_number_and_its_conditions():
    words = (Kind.PARAGRAPH, row("for all ships", 140, upright=True))
    blocks = read(PROSE, (Kind.FORMULA, row("a = b", 108)), words, (Kind.PARAGRAPH, row("(2′)", 245)))
    assert blocks == [(Kind.FORMULA, r"a = b\quad\text{for all ships}", "(2′)")]


def test_a_formula_leaves_the_prose_of_the_next_column():
    beside = (Kind.PARAGRAPH, row(SENTENCE, 290, 40, upright=True))
    blocks = read(PROSE, beside, (Kind.FORMULA, row("a = b", 120) + row(SENTENCE, 290, upright=True)))
    assert sorted(text for _, text, _ in blocks) == [SENTENCE, SENTENCE, "a = b"]


def test_a_wide_formula_takes_its_number_from_the_next_line():
    glyphs = PROSE[1] + row("a = " + "b" * 48, 8, 20)
    ((kind, _, label),) = read((Kind.PARAGRAPH, glyphs), (Kind.FORMULA, row("(1)", 255, 8)))
    assert (kind, label) == (Kind.FORMULA, "(1)")
