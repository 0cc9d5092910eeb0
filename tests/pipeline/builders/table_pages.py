"""Drawing tables slot by slot, and reading them back."""

from itertools import count, product

from pagelift.layout.geometry import Box
from pagelift.layout.regions import Grid, Kind, Region
from pagelift.layout.tables.regions import with_tables
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.readers.pdf.text_layer import read_layer

LEFT, TOP, WIDTH, HEIGHT = 100, 100, 90, 16  # of a table, and of its slots
FIGURES = ["Port|Ships|Tons", "Leith|12|340", "Hull|7|95", "Cork|31|808"]


def slots(row, column, rows=1, columns=1):
    x, y = LEFT + column * WIDTH, TOP + row * HEIGHT
    return Box(x, y, x + columns * WIDTH, y + rows * HEIGHT)


def fill(page, rows, row=0, column=0, font="helv"):
    for r, line in zip(count(row), rows):
        for c, text in zip(count(column), line.split("|")):
            page.insert_text((slots(r, c).x0 + 4, slots(r, c).y0 + 11), text, fontsize=9, fontname=font)


def frame(page, rows, columns):
    for row, column in product(rows, columns):
        page.draw_rect(slots(row, column))


def rule(page, above, column=0, columns=3):
    x0, y, x1, _ = slots(above, column, 1, columns)
    page.draw_line((x0 + 2, y), (x1 - 2, y))


def seen(rows, columns, row=0):
    """A table as the layout model gives it, with a row for each line of text."""
    ys, xs = [slots(row + r, 0).y0 for r in range(1, rows)], [slots(0, c).x0 for c in range(1, columns)]
    return Region(Kind.TABLE, slots(row, 0, rows, columns), Grid(ys, xs))


def read(page, *regions):
    words = read_layer(page).visible
    return blocks_from(words, with_tables(list(regions), words, read_layer(page).drawings), 1)


def rows_of(table):
    return table.text.replace("\t", "|").split("\n")


def spans_of(table):
    return [
        (c.row, c.column, c.row_span, c.column_span) for c in table.cells if c.row_span * c.column_span > 1
    ]
