"""The same scanned pages through Pagelift and through plain transformers, in one run.

    python benchmarks/scans.py FOLDER_OF_IMAGES OUT

Each side is a fresh process, timed from start to exit, and leaves its Markdown in OUT for a scorer.
Run nothing else meanwhile.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from pagelift.vlm_engine.checkpoint import find_model
from pagelift.vlm_engine.process import usable_cores
from pagelift.vlm_engine.settings import DEFAULT_MODEL

BASELINE = [sys.executable, str(Path(__file__).with_name("transformers_baseline.py"))]
PAGELIFT = [sys.executable, "-m", "pagelift.app"]


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("images", type=Path)
    arguments.add_argument("out", type=Path)
    options = arguments.parse_args()
    images = [str(path) for path in sorted(options.images.iterdir())]

    # Untimed: the download, the kernels' first compilation, and the trial of the baseline's dtypes.
    find_model(DEFAULT_MODEL)
    sample = Path(__file__).parent.parent / "examples" / "sample.pdf"
    subprocess.run([*PAGELIFT, "parse", sample, "--pages", "1", "-o", "-"], check=True, capture_output=True)
    dtype = subprocess.check_output([*BASELINE, "--find-faster-dtype"], text=True).strip()

    ours = seconds([*PAGELIFT, "parse", *images, "-o", str(options.out / "pagelift")])
    theirs = seconds([*BASELINE, "--dtype", dtype, "--out", str(options.out / "transformers"), *images])
    print(f"{len(images)} pages on {len(usable_cores())} cores")
    print(f"transformers ({dtype}, cache on): {theirs:.0f} s")
    print(f"Pagelift: {ours:.0f} s, {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
