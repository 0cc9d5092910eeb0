"""How CPU time grows with what one page or one table holds. Each shape is timed at two sizes, in one run.

    python -m benchmarks.growth_shapes [--scale 10] [NAME ...]

A growth of 1 is linear: ten times the size took ten times as long. The layout model is left out.
"""

import argparse
import gc
import pickle
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pymupdf

from pagelift.layout.geometry import Box
from pagelift.layout.regions import Kind
from pagelift.layout.text.glyphs import Style
from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.document.file_info import FileInfo
from pagelift.pipeline.document.schema import Block, Cell, Location, Page, Span
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.passes import refine
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.render.formats import VOUCHED_FORMATS
from pagelift.pipeline.result import Document
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.vlm.lazy_engine import LazyEngine
from pagelift.vlm_engine import EngineSettings

from .sheets import write_sheet

STEP = 10  # from the smaller size to the larger
REPEATS = 3
MARGIN = 100  # points
LINE = 14  # points
WIDTH = 612
HEIGHT = 792
COLUMNS = 10
ROWS_PER_PAGE = 40
NOTES_PER_PAGE = 5
CHUNK_SIZE = 2000

Work = Callable[[], object]
Draw = Callable[[pymupdf.Document, int], None]


class Shape(NamedTuple):
    size: int  # the larger one
    prepare: Callable[[int, Path], Work]


def new_page(pdf: pymupdf.Document, lines: int) -> pymupdf.Page:
    return pdf.new_page(width=WIDTH, height=2 * MARGIN + lines * LINE)


def ruled_cells(pdf: pymupdf.Document, count: int) -> None:
    """Each cell draws its own four sides, as word processors do."""
    shape = new_page(pdf, count // COLUMNS).new_shape()
    for index in range(count):
        row, column = divmod(index, COLUMNS)
        x = 50 + 50 * column
        y = MARGIN + LINE * row
        shape.draw_rect((x, y, x + 50, y + LINE))
        shape.finish(width=0.5)
        shape.insert_text((x + 4, y + 10), str(index % 7 * 11), fontsize=8)
    shape.commit()


def words(pdf: pymupdf.Document, count: int) -> None:
    """Paragraphs of two lines, on a panel that is drawn after the first word."""
    sentence = "The tide rose over the north quay before the pumps"
    paragraphs = count // (2 * len(sentence.split()))
    page = new_page(pdf, 3 * paragraphs)
    page.insert_text((72, MARGIN - LINE), "Draft", fontsize=9)
    page.draw_rect((36, MARGIN - 2 * LINE, WIDTH - 36, page.rect.height - 36), fill=(0.95, 0.95, 0.95))
    shape = page.new_shape()
    for index in range(paragraphs):
        shape.insert_text((72, MARGIN + 3 * LINE * index), f"{sentence}\n{sentence.lower()}.", fontsize=9)
    shape.commit()


def form_fields(pdf: pymupdf.Document, count: int) -> None:
    page = new_page(pdf, 2 * count)
    for index in range(count):
        y = MARGIN + 2 * LINE * index
        page.insert_text((72, y + 10), f"Name of the holder of berth {index}:", fontsize=9)
        widget = pymupdf.Widget()
        widget.field_type = pymupdf.PDF_WIDGET_TYPE_TEXT
        widget.field_name = f"holder{index}"
        widget.field_value = f"Ada Marsh {index}"
        widget.text_fontsize = 9
        widget.rect = pymupdf.Rect(240, y, 440, y + LINE)
        page.add_widget(widget)


def reading(draw: Draw, size: int, path: Path) -> Work:
    pdf = pymupdf.open()
    draw(pdf, size)
    pdf.save(path)
    return partial(worker.analyse, identify(path), 1, ReadOptions("text", "rules"))


def block(kind: Kind, page: int, top: float, bottom: float, *spans: Span) -> Block:
    place = Location(page=page, bbox=Box(72, top, 540, bottom))
    return Block(kind=kind, source="text_layer", confidence=1, locations=[place], spans=list(spans))


def table_part(page: int) -> Block:
    """Only the first part has the header, so each later one is compared with all the rows before it."""
    table = block(Kind.TABLE, page, 72, 720)
    for index in range(ROWS_PER_PAGE * COLUMNS):
        row, column = divmod(index, COLUMNS)
        is_header = page == 1 and row == 0
        text = f"Berth {column}" if is_header else str(page * index)
        table.cells.append(Cell(row=row, column=column, header=is_header, spans=[Span(text=text)]))
    return table


def pages(count: int) -> list[Page]:
    return [Page(number=number, width=WIDTH, height=HEIGHT) for number in range(1, count + 1)]


def joining_a_table(size: int, _: Path) -> Work:
    return partial(refine, [table_part(page) for page in range(1, size + 1)], pages(size))


def chunking(long: Block) -> Work:
    return partial(Document(file_name="", sha256="", pages=[], blocks=[long]).chunks, size=CHUNK_SIZE)


def chunking_a_table(size: int, _: Path) -> Work:
    [table] = refine([table_part(page) for page in range(1, size + 1)], pages(size))
    return chunking(table)


def tying_footnotes(size: int, _: Path) -> Work:
    blocks = []
    for index in range(size):
        page = 1 + index // NOTES_PER_PAGE
        mark = Span(text=str(index + 1), styles=(Style.SUPERSCRIPT,))
        blocks.append(block(Kind.PARAGRAPH, page, 200, 300, Span(text="The tide rose."), mark))
        blocks.append(block(Kind.FOOTNOTE, page, 600, 620, mark, Span(text=" See the log.")))
    return partial(refine, blocks, pages(page))


def chunking_a_paragraph(size: int, _: Path) -> Work:
    spans = [Span(text="The tide rose over "), Span(text="the quay. ", styles=(Style.BOLD,))] * size
    return chunking(block(Kind.PARAGRAPH, 1, 72, 720, *spans))


def converting_a_sheet(size: int, path: Path) -> Work:
    """From the file to Markdown, JSON and chunks, with the pickling between a page worker and its parent."""
    write_sheet(path, size, COLUMNS)

    def convert() -> list[str]:
        analysis = pickle.loads(pickle.dumps(worker.analyse(identify(path), 1, ReadOptions("text"))))
        result = extract_page(analysis, LazyEngine(EngineSettings(), print))
        document = assemble(path, FileInfo(1), [result], {}, "")
        return [document.render(name) for name in VOUCHED_FORMATS]

    return convert


SHAPES = {
    "sheet-rows": Shape(20_000, converting_a_sheet),
    "ruled-cells": Shape(2000, partial(reading, ruled_cells)),
    "words": Shape(2000, partial(reading, words)),
    "form-fields": Shape(50, partial(reading, form_fields)),
    "table-pages-joined": Shape(30, joining_a_table),
    "table-pages-chunked": Shape(30, chunking_a_table),
    "footnotes": Shape(2000, tying_footnotes),
    "sentences-chunked": Shape(2000, chunking_a_paragraph),
}


def cpu_seconds(shape: Shape, size: int) -> float:
    """The least of several tries, each on a fresh input."""
    tries = []
    with tempfile.TemporaryDirectory() as folder:
        for attempt in range(REPEATS):
            work = shape.prepare(size, Path(folder) / f"{attempt}.pdf")
            gc.collect()
            gc.disable()  # page workers hardly collect either
            start = time.process_time()
            work()
            tries.append(time.process_time() - start)
            gc.enable()
    return min(tries)


def report(names: list[str], scale: int = 1) -> None:
    for name in names:
        size = scale * SHAPES[name].size
        small = cpu_seconds(SHAPES[name], size // STEP)
        large = cpu_seconds(SHAPES[name], size)
        print(f"{size} {name}: {large:.3f} s of CPU, growth {large / small / STEP:.2f}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(SHAPES)}; all by default")
    arguments.add_argument("--scale", type=int, default=1, help="multiplies every size")
    options = arguments.parse_args()
    if unknown := set(options.names) - set(SHAPES):
        arguments.error(f"there is no shape named {', '.join(sorted(unknown))}")
    report(options.names or list(SHAPES), options.scale)


if __name__ == "__main__":
    main()
