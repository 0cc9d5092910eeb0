"""Canaries: they fail if PyMuPDF's networks, or the way in which it runs them, are no longer as ours."""

import subprocess
import sys

import numpy as np
import pymupdf
import pytest

from pagelift.layout.detectors.choice import find_regions
from pagelift.layout.detectors.networks import groups, image_features, lines, table_lines
from pagelift.layout.detectors.networks.pictures import resized
from pagelift.layout.detectors.networks.pymupdf_patch import layout_module
from pagelift.layout.detectors.networks.regions import KINDS, _with_figures_merged, predict
from pagelift.layout.geometry import Box
from pagelift.layout.regions import Kind, Region
from pagelift.pipeline.readers.pdf.text_layer import read_layer

PROSE = "The harbour board met in spring, and agreed to dredge the channel before the autumn tides. " * 4
ROWS = ["Port Ships Tons", "Leith 12 340", "Hull 7 95", "Cork 31 808", "Dover 4 61"]

PROBE = """
import onnxruntime, pymupdf
from pagelift.layout.detectors.networks.pymupdf_patch import layout_module

onnxruntime.InferenceSession.__init__ = None
layout_module("common_util")
assert pymupdf._get_layout is None
"""


@pytest.fixture(scope="module")
def original():
    return layout_module("DocumentLayoutAnalyzer").get_model()


def one_line():
    page = pymupdf.open().new_page()
    page.insert_text((72, 72), "Harbour report", fontsize=18, fontname="hebo")
    return page


def report():
    page = one_line()
    page.insert_textbox((72, 100, 520, 200), PROSE, fontsize=10, color=(0.1, 0.2, 0.6))
    for row, line in enumerate(ROWS):
        for column, text in enumerate(line.split()):
            x, y = 100 + 90 * column, 220 + 16 * row
            page.draw_rect((x, y, x + 90, y + 16))
            page.insert_text((x + 4, y + 11), text, fontsize=9)
    page.insert_image((300, 320, 400, 420), pixmap=page.get_pixmap(dpi=10))
    page.insert_text((72, 500), "Not to be seen", render_mode=3)
    page.insert_text((560, 820), "Past the edge of the sheet")
    field = pymupdf.Widget()
    field.field_name, field.field_type = "agreed", pymupdf.PDF_WIDGET_TYPE_CHECKBOX
    field.rect = pymupdf.Rect(72, 400, 84, 412)
    page.add_widget(field)
    return page


@pytest.mark.parametrize("make_page", [pymupdf.open().new_page, one_line, report])
def test_the_regions_are_those_that_pymupdf_finds(make_page, original):
    page = make_page()
    expected = original.predict(page, return_raw=True, do_sort=False)
    regions = predict(page)
    assert any(region.grid for region in regions) == (make_page is report)
    for region, group in zip(regions, expected, strict=True):
        assert region.kind is KINDS.get(group["class_name"], Kind.PARAGRAPH)
        assert region.box == Box(*group["group_bbox"])
        if grid := group.get("table_grid"):
            assert np.subtract(region.grid.ys, region.box.y0) == pytest.approx(grid.h_lines, abs=0.01)
            assert np.subtract(region.grid.xs, region.box.x0) == pytest.approx(grid.v_lines, abs=0.01)


def test_the_graph_network_is_given_what_pymupdf_gives_it_and_answers_alike(original, monkeypatch):
    calls = []
    for session in (original._model.session, groups._network()):

        def recording(names, inputs, run=session.run):
            calls.append((inputs, run(names, inputs)))
            return calls[-1][1]

        monkeypatch.setattr(session, "run", recording)
    original.predict(report(), do_sort=False)
    predict(report())
    (their_inputs, their_outputs), (inputs, outputs) = calls
    assert inputs.keys() == their_inputs.keys()
    for name in inputs:
        np.testing.assert_allclose(inputs[name], their_inputs[name], rtol=1e-3, atol=1e-3, err_msg=name)
    for output, theirs in zip(outputs, their_outputs, strict=True):
        np.testing.assert_allclose(output, theirs, atol=1e-2)


@pytest.mark.parametrize("shape", [(1, 1), (40, 700), (842, 595)])
def test_a_picture_is_resized_to_the_same_levels(shape):
    pixels = np.random.default_rng(0).choice(np.uint8([0, 90, 255, 255, 255]), (*shape, 3))
    assert np.array_equal(
        resized(pixels, 300, 360), layout_module("common_util").resize_image(pixels, (300, 360))
    )


def test_no_image_is_encoded_for_the_lines_to_be_read():
    text_page = report().get_textpage(flags=lines.FLAGS)
    assert "'png'" not in str(lines._blocks_without_images(text_page))
    assert "'png'" in str(text_page.extractDICT())


def test_the_table_network_is_not_run_for_a_table_that_its_rulings_settle(monkeypatch):
    monkeypatch.setattr(table_lines, "grid_network", lambda: pytest.fail("the network was run"))
    page = report()
    regions = find_regions(read_layer(page), lambda _: predict(page))
    assert [(len(each.grid.ys), len(each.grid.xs)) for each in regions if each.grid] == [(4, 2)]


def test_figures_that_overlap_through_a_third_become_one():
    left, right, middle, apart = (Region(Kind.FIGURE, Box(x, 0, x + 100, 100)) for x in (0, 120, 60, 210))
    text = Region(Kind.PARAGRAPH, middle.box)
    merged = _with_figures_merged([left, right, text, middle, apart])
    assert merged == [text, apart, Region(Kind.FIGURE, Box(0, 0, 220, 100))]


def test_every_network_has_one_thread():
    for network in (image_features._network, groups._network, table_lines.grid_network):
        assert network().get_session_options().intra_op_num_threads == 1


def test_importing_the_helpers_loads_no_network_and_leaves_pymupdf_as_it_was():
    run = subprocess.run([sys.executable, "-c", PROBE], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
