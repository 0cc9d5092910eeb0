"""Tables, lines and mathematics need only plain data, and no PDF library."""

import subprocess
import sys

from pagelift.layout.detectors.choice import find_regions
from pagelift.layout.regions import Kind
from pagelift.layout.text.glyphs import Alphabet, Style
from pagelift.layout.text.page_text import PageText
from pagelift.layout.text.words import Word
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.builders.running_text import running_text
from tests.layout.plain import PAGE, glyphs, stroke, words

ROWS = [["Port", "Ships", "Tons"], ["Leith", "12", "3,400"], ["Hull", "7", "950"], ["Cork", "31", "8,125"]]

IMPORT_ALL = """
import importlib, pkgutil, sys
for name in ("pagelift.layout", "pagelift.pipeline.builders"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if not any(f".detectors.{name}" in module.name for name in ("model", "networks", "sheet")):
            importlib.import_module(module.name)
print(*sys.modules)
"""


def table_words(rows):
    placed = []
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            placed += words(text, 104 + 90 * column, 214 + 20 * row)
    return placed


def table_on(page):
    (table,) = blocks_from(page.words, find_regions(page), 1)
    assert table.kind is Kind.TABLE
    return table


def cell_texts(table):
    return ["".join(span.text for span in cell.spans) for cell in table.cells]


def test_a_table_without_rulings_is_found_and_filled():
    table = table_on(PageText(PAGE, table_words(ROWS)))
    assert cell_texts(table) == [text for row in ROWS for text in row]
    assert [cell.column for cell in table.cells] == [0, 1, 2] * 4
    assert [cell.header for cell in table.cells] == [True] * 3 + [False] * 9


def test_a_missing_ruling_in_a_lattice_makes_a_spanning_cell():
    horizontal = [stroke(100, y, 370, y) for y in range(200, 301, 20)]
    vertical = [stroke(x, 200, x, 300) for x in (100, 190, 370)] + [stroke(280, 200, 280, 280)]
    page = PageText(PAGE, table_words([*ROWS, ["Dover", "closed"]]), drawings=horizontal + vertical)
    table = table_on(page)
    assert cell_texts(table)[-2:] == ["Dover", "closed"]
    assert [cell.column_span for cell in table.cells] == [1] * 13 + [2]


def test_lines_become_running_text_with_their_styles():
    drawn = words("at dawn", 50, 112) + words("Ships", 50, 100, styles=(Style.BOLD,)) + words("sail", 80, 100)
    spans = running_text(drawn)
    assert "".join(span.text for span in spans) == "Ships sail at dawn"
    assert [span.text for span in spans if Style.BOLD in span.styles] == ["Ships"]


def test_a_variable_with_a_raised_digit_is_inline_mathematics():
    variable = glyphs("x", 95, 100, styles=(Style.ITALIC,), alphabet=Alphabet.MATH)
    power = Word(variable + glyphs("2", 100, 96, size=7.0), paragraph=0, line=0)
    line = [*words("the area", 50, 100, line=0), power, *words("grows", 109, 100, line=0)]
    spans = running_text(line)
    assert [span.text for span in spans] == ["the area ", "x^{2}", " grows"]
    assert spans[1].styles == (Style.MATH,)


def test_only_the_model_detector_loads_pymupdf():
    run = subprocess.run([sys.executable, "-c", IMPORT_ALL], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    loaded = set(run.stdout.split())
    assert {"pagelift.layout.tables.grid", "pagelift.pipeline.builders.math.latex"} <= loaded
    assert not loaded & {"pymupdf", "fitz"}
