import pytest

from pagelift.pipeline import Cell, Kind, Span
from pagelift.pipeline.vlm.verify.formulas import checked_formula
from pagelift.pipeline.vlm.verify.tables import checked_table
from tests.fixtures import block


@pytest.mark.parametrize(
    ("read", "layer", "latex", "difference"),
    [
        (r"\sum_{i=1}^{n}\frac{\sin\alpha}{2}", "n ∑ i=1 sin α 2", None, None),
        (r"\frac{hv}{v+1}", "hν ν+1", r"\frac{h\nu }{\nu +1}", None),
        (r"x^{3}+y", "x 8 + y", "x^{8}+y", None),
        (r"\alpha+b", "a + b", None, "lacks a and adds α"),
        (r"a+b", "a + b + c 2", None, "lacks 2 c"),
    ],
)
def test_a_formula_is_held_against_the_layers_symbols(read, layer, latex, difference):
    formula, found = checked_formula(block(read, Kind.FORMULA, source="model"), block(layer, label="(1)"))
    assert (formula.text, found, formula.label) == (latex or read, difference, "(1)")
    assert (formula.confidence < 1) == bool(difference)


def table_of(*texts):
    cells = [
        Cell(row=n // 2, column=n % 2, spans=[Span(text=text)] * bool(text)) for n, text in enumerate(texts)
    ]
    return block(kind=Kind.TABLE, source="model", cells=cells)


def test_a_table_keeps_the_models_structure_and_takes_the_layers_characters():
    read = table_of("Net rent", "Tax invented", "", "1,284", "8", "1,234")
    check = checked_table(read, "Net rent Tax 1,204 3 1,234")
    assert (check.table.text, check.strays, check.unseen) == (
        "Net rent\tTax\n\t1,204\n3\t1,234",
        [],
        ["invented"],
    )


def test_a_reading_that_missed_much_of_the_table_is_refused():
    assert checked_table(table_of("Rent", "Tax"), "Rent Tax 100 200 300") is None


def test_a_cell_never_takes_a_word_from_another_row():
    read = table_of("Northern harbour", "n/a", "Southern harbour", "1,200", "Eastern harbour", "")
    check = checked_table(read, "Northern harbour Southern harbour 1,200 Eastern harbour 950")
    assert check.table.text == "Northern harbour\t\nSouthern harbour\t1,200\nEastern harbour\t"
    assert (check.unseen, check.strays) == (["n/a"], ["950"])


def test_a_wrapped_cell_is_whole_and_swapped_numbers_are_noticed():
    wrapped = checked_table(
        table_of("Rent of the quay", "Due in May", "Tax", "7"), "Rent of Due in the quay May Tax 7"
    )
    assert wrapped[1:] == ([], [], False) and wrapped.table.text == "Rent of the quay\tDue in May\nTax\t7"
    assert checked_table(table_of("Rent", "7", "Tax", "9"), "Rent 9 Tax 7").has_moved_numbers
