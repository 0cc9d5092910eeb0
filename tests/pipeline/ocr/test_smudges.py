import numpy as np
import pytest

from pagelift.pipeline.builders.confidence import ocr_confidence
from pagelift.pipeline.document.schema import MIN_CONFIDENCE
from pagelift.pipeline.readers.ocr.lines import OcrLine
from pagelift.pipeline.readers.ocr.measure import measure
from pagelift.pipeline.readers.ocr.recogniser import Character, Reading
from tests.layout.plain import words

PITCH = 18  # pixels, of type that is 36 high
TEXT = "HH4  0HH"  # nothing was read in the middle


def confidences(between):
    """`between` has the rows and the grey of what lies in the middle."""
    width = PITCH * (len(TEXT) + 1)
    grey = np.full((48, width), 255, np.uint8)
    characters = []
    for at, text in enumerate(TEXT):
        left = PITCH * (at + (at > 3))
        if text != " ":
            grey[12:37, left + 2 : left + 5] = grey[12:37, left + 12 : left + 15] = 0
            characters.append(Character(text, (left + PITCH / 2) / width, 1))
    rows, level = between
    grey[rows, 3 * PITCH : 6 * PITCH] = level
    quad = np.array([[0, 0], [width, 0], [width, 48], [0, 48]], np.float32)
    placed = measure(grey, OcrLine(quad, Reading(characters, 40))).characters
    return [each.confidence for each in placed if each.text != " "]


def test_the_characters_beside_a_smudge_have_no_confidence():
    assert confidences((slice(12, 37), 170)) == [1, 1, 0, 0, 1, 1]


@pytest.mark.parametrize("between", [(slice(12, 37), 255), (slice(24, 26), 0)], ids=["gap", "dash"])
def test_a_gap_or_a_dash_is_no_smudge(between):
    assert confidences(between) == [1] * 6


def test_one_smudge_puts_a_long_block_in_doubt():
    block = words("harbour " * 80, 50, 100, confidence=1)
    block[0].glyphs[0].confidence = 0
    assert ocr_confidence(block) < MIN_CONFIDENCE
