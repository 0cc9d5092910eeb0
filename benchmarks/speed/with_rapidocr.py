"""Scans through RapidOCR, as it comes: `OUT IMAGE...`. It runs in an environment of its own.

Its default weights are the files that `scripts/test-ocr-model` lays out for Pagelift.
"""

import sys
from pathlib import Path

from rapidocr import RapidOCR

if __name__ == "__main__":
    read = RapidOCR()
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    for image in sys.argv[2:]:
        lines = read(image).txts or ()
        (out / f"{Path(image).stem}.md").write_text("\n".join(lines), encoding="utf-8")
