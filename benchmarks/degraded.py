"""How well scans are read, and how well wrong blocks are flagged, on born-digital pages made into scans.

    python benchmarks/degraded.py PDF... [--pages-each 2] [--out FOLDER]

Each page is rendered, turned, blurred, sprinkled with noise and saved as a JPEG, at four levels of wear in
turn. Its text layer is the truth, so any sound PDF will do.
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pymupdf
from PIL import Image, ImageFilter
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from pagelift.pipeline import Block, Document, Kind, Parser
from pagelift.pipeline.vlm.verify.coverage import written

MAX_RIGHT_ERROR = 0.05  # of a block's characters
MIN_BLOCK_CHARACTERS = 20  # in a shorter one, a single slip is over that share


class Wear(NamedTuple):
    name: str
    dpi: int
    blur: float  # pixels
    noise: float  # grey levels
    skew: float  # degrees at most, either way
    quality: int


WEAR = (
    Wear("clean", 200, 0, 0, 0, 90),
    Wear("worn", 150, 0.7, 6, 3, 60),
    Wear("poor", 100, 0.7, 10, 3, 35),
    Wear("ruined", 72, 0.6, 12, 2, 25),
)


class Trial(NamedTuple):
    wear: Wear
    scan: Path
    truth: Document


class Verdict(NamedTuple):
    error: float
    is_flagged: bool


def degraded(page: pymupdf.Page, wear: Wear, chance: np.random.Generator, turns: bool = True) -> Image.Image:
    image: Image.Image = page.get_pixmap(dpi=wear.dpi).pil_image().convert("L")
    degrees = 90 * turns * int(chance.integers(4)) + chance.uniform(-wear.skew, wear.skew)
    image = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(wear.blur)), np.float32)
    noisy = 15 + 0.88 * grey + chance.normal(0, wear.noise, grey.shape)
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def trials(pdfs: list[Path], pages_each: int, folder: Path) -> Iterator[Trial]:
    levels = cycle(WEAR)
    chance = np.random.default_rng(0)
    with Parser(mode="text") as parser:
        for path in pdfs:
            pdf = pymupdf.open(path)
            for index in sorted({len(pdf) * n // pages_each for n in range(pages_each)}):
                wear = next(levels)
                scan = folder / f"{path.stem}-{index + 1}-{wear.name}.jpg"
                degraded(pdf[index], wear, chance).save(scan, quality=wear.quality, dpi=(wear.dpi, wear.dpi))
                yield Trial(wear, scan, parser.parse(path, pages=str(index + 1)))


def compared(document: Document) -> list[Block]:
    """A text layer cannot tell the order of a formula's symbols."""
    skipped = Kind.FORMULA, Kind.FIGURE
    return [block for block in document.blocks if block.kind not in skipped and not block.kind.is_furniture]


def body_text(document: Document) -> str:
    return "".join(map(written, compared(document)))


def error_of(block: Block, truth: str) -> float:
    """The edits that make the block's text a stretch of the truth, by character."""
    text = written(block)
    if len(text) >= len(truth):
        return Levenshtein.normalized_distance(text, truth)
    costs = np.zeros(len(truth) + 1)
    letters = np.array(list(truth))
    steps = np.arange(len(truth) + 1)
    for done, letter in enumerate(text, 1):
        replaced = np.minimum(costs[:-1] + (letters != letter), costs[1:] + 1)
        costs = np.minimum.accumulate(np.concatenate([[done], replaced]) - steps) + steps
    return float(costs.min()) / len(text)


def verdicts(document: Document, truth: Document) -> list[Verdict]:
    text = "".join(map(written, truth.blocks))
    blocks = [block for block in compared(document) if len(written(block)) >= MIN_BLOCK_CHARACTERS]
    return [Verdict(error_of(block, text), block.is_doubtful) for block in blocks]


def report(results: list[tuple[Trial, Document]]) -> None:
    for wear in WEAR:
        if scores := [
            fuzz.ratio(body_text(d), body_text(trial.truth)) / 100
            for trial, d in results
            if trial.wear is wear
        ]:
            print(f"{wear.name}: {len(scores)} pages, similarity {fmean(scores):.3f}")
    judged = [verdict for trial, document in results for verdict in verdicts(document, trial.truth)]
    for name, is_wrong in (("wrong", True), ("right", False)):
        flags = [verdict.is_flagged for verdict in judged if (verdict.error > MAX_RIGHT_ERROR) is is_wrong]
        print(f"{name} blocks: {sum(flags)} of {len(flags)} flagged ({sum(flags) / max(1, len(flags)):.0%})")
    pictures = sum(not block.confidence for _, document in results for block in document.blocks)
    print(f"blocks or pages withheld as unreadable: {pictures}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("pdfs", type=Path, nargs="+")
    arguments.add_argument("--pages-each", type=int, default=2, help="spread evenly through each file")
    arguments.add_argument("--out", type=Path, help="keep the scans and their results here")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Parser() as parser:
        folder = options.out or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        running = [(t, parser.submit(t.scan)) for t in list(trials(options.pdfs, options.pages_each, folder))]
        results = [(trial, future.result()) for trial, future in running]
        for trial, document in results:
            document.save(folder / trial.scan.stem)
    report(results)


if __name__ == "__main__":
    main()
