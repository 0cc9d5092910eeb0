"""The table of docs/performance.md. Run nothing else meanwhile.

On two cores it takes under 25 minutes, and over an hour with --full. Rows whose inputs or peers are not given
are left out. The table, its chart, and each side's log and Markdown stay in OUT.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Iterable
from pathlib import Path

from pagelift.vlm_engine import EngineError
from pagelift.vlm_engine.loading.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from .chart import draw
from .inputs import PAGES, prepare
from .row import HEADER, Row
from .rows import Bench
from .sides import Tools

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
    failed = _run(Bench(inputs, options.out, tools, options.full), groups, options.out)
    print(f"\nThe benchmark took {(time.perf_counter() - start) / 60:.1f} minutes.")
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


def _run(bench: Bench, groups: Iterable[str], out: Path) -> list[str]:
    """Print and save each row as it comes. Returns the groups that failed."""
    rows: list[Row] = []
    failed: list[str] = []
    print(HEADER, flush=True)
    for group in groups:
        start = time.perf_counter()
        try:
            for row in getattr(bench, group)():
                print(row.as_markdown(), flush=True)
                rows.append(row)
                _save(rows, out)
        except Exception:  # the other groups' rows are still wanted
            traceback.print_exc()
            failed.append(group)
        print(f"the group {group} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    if rows:
        draw(rows, out / "speed.png")
    return failed


def _save(rows: list[Row], out: Path) -> None:
    (out / "rows.json").write_text(json.dumps([row._asdict() for row in rows], indent=1))
    (out / "table.md").write_text("\n".join([HEADER, *(row.as_markdown() for row in rows), ""]))


def _require_vlm() -> None:
    """Without its weights, measure the engine alone and exit."""
    try:
        find_model(DEFAULT_MODEL)
    except EngineError as error:
        print(f"{error}\nMeasuring the engine alone, on random weights.", file=sys.stderr)
        sys.exit(subprocess.call([sys.executable, Path(__file__).parent.with_name("engine.py")]))


if __name__ == "__main__":
    main()
