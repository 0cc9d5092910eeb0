"""The table of docs/performance.md. Run nothing else meanwhile.

On two cores it takes under 25 minutes, and over an hour with --full. Rows whose inputs or peers are not given
are left out. The table, its chart, and each side's log and Markdown stay in OUT.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from pagelift.vlm_engine import EngineError
from pagelift.vlm_engine.loading.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from .chart import draw
from .inputs import PAGES, prepare
from .rows import Bench
from .sides import Tools
from .table import measure

DEFAULT_SCAN_COUNT = 4  # transformers and llama.cpp take over a minute for each


def main() -> None:
    start = time.perf_counter()
    options = _options()
    groups = options.only or (Bench.GROUPS if options.full else Bench.DEFAULT_GROUPS)
    if not Bench.WITHOUT_VLM.issuperset(groups):
        _require_vlm()
    tools = Tools(
        options.llama_cpp,
        options.ocr_model,
        options.rapidocr_python,
        options.markitdown_python,
        options.office,
    )
    scan_count = options.scan_count or (PAGES if options.full else DEFAULT_SCAN_COUNT)
    inputs = prepare(options.out, options.scans, options.pdfs, scan_count)
    print(f"the VLM's scans: {', '.join(scan.name for scan in inputs.scans)}", file=sys.stderr)
    bench = Bench(inputs, options.out, tools, options.full)
    rows, failed = measure({name: getattr(bench, name) for name in groups}, options.out)
    print(f"\nThe benchmark took {(time.perf_counter() - start) / 60:.1f} minutes.")
    if rows:
        draw(rows, options.out / "speed.png")
    if failed:
        sys.exit(f"These groups failed: {', '.join(failed)}")


def _options() -> argparse.Namespace:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--scans", type=Path, help="page images; generated ones make them up to eight")
    arguments.add_argument(
        "--scan-count",
        type=int,
        choices=range(1, PAGES + 1),
        help=f"how many of the eight the VLM's rows take, at even steps; {DEFAULT_SCAN_COUNT} by default",
    )
    arguments.add_argument("--pdfs", type=Path, help="a folder of born-digital PDFs; else a generated one")
    arguments.add_argument("--llama-cpp", type=Path, help="its source, with the programs in build/bin")
    arguments.add_argument(
        "--ocr-model", type=Path, default=os.environ.get("TEST_OCR_MODEL"), help="from scripts/test-ocr-model"
    )
    arguments.add_argument(
        "--rapidocr-python", type=Path, default=os.environ.get("RAPIDOCR_PYTHON"), help="a Python that has it"
    )
    arguments.add_argument("--office", type=Path, help="a folder of Office files, web pages and emails")
    arguments.add_argument(
        "--markitdown-python",
        type=Path,
        default=os.environ.get("MARKITDOWN_PYTHON"),
        help="a Python that has it",
    )
    arguments.add_argument(
        "--full",
        action="store_true",
        help="all eight scans, more runs, a trial of each peer's settings, and the extra rows:\n"
        "PDFs in auto, replicas, AVX2, the densest scan and digital pages",
    )
    arguments.add_argument("--only", nargs="+", choices=Bench.GROUPS, help="these groups of rows")
    arguments.add_argument("--out", type=Path, default=Path("out/benchmark"))
    return arguments.parse_args()


def _require_vlm() -> None:
    """Without its weights, measure the engine alone and exit."""
    try:
        find_model(DEFAULT_MODEL)
    except EngineError as error:
        print(f"{error}\nMeasuring the engine alone, on random weights.", file=sys.stderr)
        sys.exit(subprocess.call([sys.executable, Path(__file__).parent.with_name("engine.py")]))


if __name__ == "__main__":
    main()
