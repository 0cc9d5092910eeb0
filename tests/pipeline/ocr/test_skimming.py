"""Lines are read in int8, and the published weights decide whatever is in doubt."""

from pathlib import Path

import numpy as np
import pytest
from onnxruntime.datasets import get_example

from pagelift.pipeline.readers.ocr import int8
from pagelift.pipeline.readers.ocr.known_line import KNOWN_QUAD, known_picture
from pagelift.pipeline.readers.ocr.quads import quad_of
from pagelift.pipeline.readers.ocr.reader import load_reader
from pagelift.pipeline.readers.ocr.recogniser import Character, LineRecogniser, Reading
from pagelift.pipeline.readers.ocr.skimming import MAX_RECENT_DOUBTS, Skimmer
from pagelift.pipeline.readers.ocr.weights import weights_in
from tests.fixtures import CHINESE, picture_of
from tests.pipeline.ocr.pages import NOTICE, notice_page

SURE, UNSURE = 0.99, 0.6


class Scripted:
    """Reads "s" when it skims and "r" when it reads, as surely as the next line's score says."""

    def __init__(self):
        self.score = SURE
        self.calls = ""

    def _answer(self, letter):
        self.calls += letter
        return Reading([Character(letter, 0.5, self.score)], steps=8)

    def skim(self, *_):
        return self._answer("s")

    def read(self, *_):
        return self._answer("r")


def skimmed(scores):
    """What stands of each line, and every call that it took."""
    recogniser = Scripted()
    quads = np.array([quad_of((0, 0), 600, 20, 0)] * len(scores))
    skimmer = Skimmer(recogniser, quads)
    text = ""
    for quad, recogniser.score in zip(quads, scores, strict=True):
        text += skimmer.read(None, quad, 1).text
    return text, recogniser.calls


def test_a_line_in_doubt_is_read_again():
    assert skimmed([SURE, UNSURE, *[SURE] * 10]) == ("sr" + "s" * 10, "ssr" + "s" * 10)


def test_skimming_stops_in_poor_print_and_starts_again_after_it():
    text, calls = skimmed([UNSURE] * 20 + [SURE] * 20)
    assert calls.startswith("sr" * (MAX_RECENT_DOUBTS + 1) + "r" * 15)
    assert text.endswith("s" * 10)


def test_a_page_of_few_lines_is_not_skimmed():
    assert skimmed([SURE] * 2) == ("rr", "rr")


@pytest.mark.parametrize(("text", "font"), [(NOTICE, "helv"), (CHINESE, "china-s")])
def test_int8_keeps_the_characters_and_their_confidences(ocr_model, text, font):
    detector, recogniser = load_reader(weights_in(ocr_model))
    image = np.asarray(picture_of(notice_page(text, font), 144))
    quad = detector.find_lines(image)[0]
    quick, full = recogniser.skim(image, quad), recogniser.read(image, quad)
    assert quick.text == full.text and full.text.strip() in text
    assert quick.confidence == pytest.approx(full.confidence, abs=0.01)


def test_a_network_of_another_build_is_left_as_it_is():
    assert int8.quantised(Path(get_example("sigmoid.onnx")), np.zeros((3, 4, 5), np.float32)) is None


def test_a_copy_that_misreads_the_known_line_is_not_used(ocr_model, monkeypatch):
    monkeypatch.setattr(int8, "MAX_WEIGHT", 0.4)  # every weight rounds to nothing
    assert LineRecogniser(ocr_model / "rec").skim(known_picture(), KNOWN_QUAD) is None
