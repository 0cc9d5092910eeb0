from tests.pipeline.readers.office.test_equations import m
from tests.pipeline.readers.office.word.documents import cell, p, run, settings, table, w


def grid(result):
    (block,) = result.page.blocks
    return [(each.row, each.column, each.row_span, each.column_span, each.header) for each in block.cells]


def test_merged_cells_span_and_deepen_the_header(read):
    first = [cell(p("Port"), vMerge="restart"), cell(p("Ships"), gridSpan=2)]
    result = read(table(first, [cell(p(), vMerge="continue"), "In", "Out"], ["Hull", "3", "4"]))
    header = [(0, 0, 2, 1, True), (0, 1, 1, 2, True), (1, 1, 1, 1, True), (1, 2, 1, 1, True)]
    assert grid(result) == [*header, *((2, column, 1, 1, False) for column in range(3))]


def test_a_row_may_begin_late_and_the_grid_may_have_spare_lines(read):
    late = [w("trPr", settings(gridBefore=3)), "c"]
    assert read(table([cell(p("a"), gridSpan=3), "b"], late)).lines == [
        "| a | b |",
        "| --- | --- |",
        "|  | c |",
    ]


def test_marked_rows_are_the_header(read):
    marked = w("trPr", w("tblHeader"))
    result = read(table([marked, "a"], [marked, "b"], ["c"]))
    assert [is_header for *_, is_header in grid(result)] == [True, True, False]


def test_names_with_their_values_have_no_header(read):
    rows = ([cell(p(run(name, b=1))), "x"] for name in ("Ship", "Flag"))
    assert not any(is_header for *_, is_header in grid(read(table(*rows))))


def test_a_nested_table_is_lines_in_its_cell(read):
    inner = cell(p("Sizes"), table(["S", "1"], ["M", "2"]))
    assert read(table(["a", "b"], ["c", inner])).lines[-1] == r"| c | Sizes<br>S \| 1<br>M \| 2 |"


def test_a_table_that_only_arranges_text_gives_that_text(read):
    column = cell(p("Skills", style="Heading1"), p("Sailing"), p("Rowing"))
    result = read(table(["Framed"]), table([column, "Beside"]))
    assert result.lines == ["Framed", "# Skills", "Sailing", "Rowing", "Beside"]


def test_an_equation_keeps_its_number_in_a_cell_and_beside_one(read):
    equation = m("oMath", "x")
    assert read(table([cell(p(equation)), "(1)"])).lines == ["$$", r"x \tag{1}", "$$"]
    assert read(table(["a", "b"], [cell(p(equation, "(1)")), "c"])).lines[-1] == "| $x$ (1) | c |"
