"""Which readings to keep. A recogniser passes over the letters that it lacks, and is sure of what is left."""

import re

from .lines import OcrLine
from .measure import Measures
from .recogniser import LineRecogniser

MIN_LINE_CONFIDENCE = 0.55  # under it, a reading is noise
MIN_SIGN_CONFIDENCE = 0.9  # for punctuation alone, which a speck can pass for
MIN_EXPLAINED_SHARE = 0.6  # of a line's ink, under the characters that were read

# Languages of which a dictionary may have some letters: how a line of each reads then, and a letter it needs.
_PARTLY_KNOWN = {
    "Greek": (re.compile(r"[α-ω]{4}.* .*[α-ω]{4}"), "ά"),
    "Vietnamese": (re.compile(r"[ươƯƠ]|(?<!\w)đ\w{0,3}(?!\w).*[âêô]"), "ạ"),
}
_LONE_GLYPHS = re.compile(r"[-–—−+*%$]|\W?[0-9A-Za-z]{1,3}\W?|[\u4e00-\u9fff]")


def is_legible(line: OcrLine, measures: Measures, recogniser: LineRecogniser) -> bool:
    text = line.reading.text.strip()
    is_sign = not any(map(str.isalnum, text))
    if line.reading.confidence < (MIN_SIGN_CONFIDENCE if is_sign else MIN_LINE_CONFIDENCE):
        return False
    if any(pattern.search(text) and not recogniser.has(letter) for pattern, letter in _PARTLY_KNOWN.values()):
        return False
    return measures.explained >= MIN_EXPLAINED_SHARE


def is_sure_glyph(line: OcrLine) -> bool:
    """For ink that the detector did not take for text."""
    is_plausible = bool(_LONE_GLYPHS.fullmatch(line.reading.text.strip()))
    return is_plausible and line.reading.confidence >= MIN_SIGN_CONFIDENCE
