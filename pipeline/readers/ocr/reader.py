"""The detector and the recogniser, loaded once in each page worker and tried on a known line."""

import functools
from typing import NamedTuple

import cv2

from ....layout.pixels.raster import Raster
from ....layout.rotation import Rotation
from ....layout.text.page_text import PageText
from ....vlm_engine.runtime import profiling
from .detector import LineDetector
from .interface import OcrPage, Repair
from .known_line import KNOWN_LINE, is_known_line, known_picture
from .page import read_scan
from .recogniser import LineRecogniser
from .repair import repaired
from .weights import OcrError, OcrWeights


class OcrReader(NamedTuple):
    detector: LineDetector
    recogniser: LineRecogniser

    def read_page(self, raster: Raster, rotation: Rotation, is_straight: bool = False) -> OcrPage:
        return read_scan(raster, rotation, self.detector, self.recogniser, is_straight)

    def repair(self, text: PageText, suspect_fonts: set[str], raster: Raster) -> Repair:
        return repaired(text, suspect_fonts, raster, self.recogniser)


@functools.cache
@profiling.stage("pages: loading OCR")
def load_reader(weights: OcrWeights) -> OcrReader:
    """Raises `OcrError`."""
    cv2.setNumThreads(0)  # pages are the unit of parallelism
    try:
        reader = OcrReader(LineDetector(weights.detector), LineRecogniser(weights.recogniser))
        read = _read_known_line(reader)
    except Exception as error:  # ONNX Runtime and YAML each raise their own kinds for a bad file
        raise OcrError(f"its files do not load ({' '.join(str(error).split())[:200]})") from error
    if not is_known_line(read):
        raise OcrError(f"it read the known line {KNOWN_LINE!r} as {read[:40]!r}")
    return reader


def _read_known_line(reader: OcrReader) -> str:
    pixels = known_picture()
    return " ".join(reader.recogniser.read(pixels, quad).text for quad in reader.detector.find_lines(pixels))
