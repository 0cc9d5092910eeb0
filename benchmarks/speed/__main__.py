"""The table of docs/performance.md. Run nothing else meanwhile: it takes over an hour on two cores.

Rows whose inputs or peers are not given are left out. Each side's Markdown stays in OUT, for a scorer.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from pagelift.vlm_engine import EngineError
from pagelift.vlm_engine.loading.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from .chart import draw
from .inputs import prepare
from .rows import Bench, Row, Tools


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--scans", type=Path, help="page images; generated ones make them up to eight")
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
    arguments.add_argument("--only", nargs="+", choices=Bench.GROUPS, default=Bench.GROUPS)
    arguments.add_argument("--out", type=Path, default=Path("out/benchmark"))
    options = arguments.parse_args()
    needs_vlm = not set(options.only) <= {"text", "office", "ocr"}
    if needs_vlm:
        _require_vlm()
    tools = Tools(
        options.llama_cpp,
        options.ocr_model,
        options.rapidocr_python,
        options.markitdown_python,
        options.office,
    )
    bench = Bench(prepare(options.out, options.scans, options.pdfs), options.out, tools)
    if needs_vlm:
        bench.warm_up()
    rows: list[Row] = []
    print("| Work | Against | Pagelift | The other | Ratio | Aim | Met |\n" + "| --- " * 7 + "|")
    for group in options.only:
        for row in getattr(bench, group)():
            print(row.as_markdown(), flush=True)
            rows.append(row)
            (options.out / "rows.json").write_text(json.dumps([each._asdict() for each in rows], indent=1))
    draw(rows, options.out / "speed.png")


def _require_vlm() -> None:
    """Without its weights, measure the engine alone and exit."""
    try:
        find_model(DEFAULT_MODEL)
    except EngineError as error:
        print(f"{error}\nMeasuring the engine alone, on random weights.", file=sys.stderr)
        sys.exit(subprocess.call([sys.executable, Path(__file__).parent.with_name("engine.py")]))


if __name__ == "__main__":
    main()
