from pathlib import Path

import pytest

from pagelift.layout.rotation import Rotation
from pagelift.pipeline import Box, Cell, Finding, FindingCode, Kind, Span, Style
from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.document.file_info import FileInfo
from pagelift.pipeline.document.page_result import PageResult
from tests.fixtures import block, pages

BOX = Box(72, 200, 300, 220)
FORMULA = [Span(text="x = \ufffd", styles=(Style.MATH,))]


def findings(blocks, own=None):
    own = own or pages(2)
    results = [
        PageResult(page, Rotation.none(600, 800), [each for each in blocks if each.page == page.number])
        for page in own
    ]
    document = assemble(Path("a.pdf"), FileInfo(2, None, ()), results, {}, "")
    return [(page.number, found.code, found.bbox) for page in document.pages for found in page.findings]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "It is 5 \ufffd 2 wide."},
        {"text": "It is 5 \ufffd 2 wide.", "source": "model", "reader": "vlm"},
        {"spans": FORMULA},
        {"kind": Kind.FORMULA, "spans": FORMULA},
        {"kind": Kind.FORMULA, "text": "x", "label": "(\ufffd)"},
        {"kind": Kind.TABLE, "cells": [Cell(row=0, column=0, spans=FORMULA)]},
        {"kind": Kind.FIGURE, "text": "5 \ufffdm"},
    ],
)
def test_an_unknown_glyph_has_a_finding_wherever_it_is(fields):
    assert findings([block(**fields)]) == [(1, "garbled_font", BOX)]


def test_only_the_part_of_a_joined_paragraph_that_has_it_is_named():
    first = block("The wall of the old harbour was built of stone and", box=(72, 700, 520, 760))
    second = block("is 5 \ufffd 2 metres wide.", box=(72, 72, 520, 90), page=2)
    assert findings([first, second]) == [(2, "garbled_font", (72, 72, 520, 90))]


def test_a_block_that_has_its_finding_gets_no_second():
    own = pages(2)
    own[0].add_finding(Finding.of(FindingCode.STRUCTURE_UNREAD, "the formula at {} was not read", BOX))
    assert findings([block("x \ufffd y", Kind.FORMULA)], own) == [(1, "structure_unread", BOX)]
