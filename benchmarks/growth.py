"""How time and memory grow with a document's length and a folder's size, and how fast a limit refuses.

    python -m benchmarks.growth [--pages 100 1000] [--files 200 2000]

The documents repeat the sample's two digital pages, with their table, formulas and figure, in `text` mode.
First come the crowded pages and long tables of `benchmarks.growth_shapes`, which also runs by itself.
"""

import argparse
import tempfile
from pathlib import Path

import pymupdf
from PIL import Image

from . import growth_shapes
from .speed.timing import Timed, timed

SAMPLE = Path(__file__).parent.parent / "examples" / "sample.pdf"
TOO_MANY_PAGES = 30_000


def parse(folder: Path, name: str, *flags: str) -> Timed:
    command = ["pagelift.app", "parse", folder / name, "-o", folder / f"{name}-out"]
    return timed([*command, "--mode", "text", "--profile", *flags], folder / "log")


def long_document(path: Path, pages: int) -> None:
    pdf = pymupdf.open()
    sample = pymupdf.open(SAMPLE)
    for _ in range(pages // 2):
        pdf.insert_pdf(sample, to_page=1)
    pdf.save(path, garbage=1)


def many_files(folder: Path, files: int) -> None:
    (pdf := pymupdf.open(SAMPLE)).select([1])
    content = pdf.tobytes(garbage=1)
    for number in range(files):
        (path := folder / str(number // 100) / f"{number}.pdf").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def report(what: str, sizes: list[int], runs: list[Timed]) -> None:
    for size, run in zip(sizes, runs, strict=True):
        print(
            f"{size} {what}: {1000 * run.seconds / size:.1f} ms each, {run.peak_bytes / 1e6:.0f} MB at most"
        )
    time_ratio = runs[-1].seconds / sizes[-1] / (runs[0].seconds / sizes[0])
    print(f"growth: {time_ratio:.2f} in time, {runs[-1].peak_bytes / runs[0].peak_bytes:.2f} in memory")


def refusals(folder: Path) -> None:
    Image.new("1", (20_000, 20_000)).save(folder / "pixels.png")
    with (folder / "bytes.pdf").open("wb") as file:
        file.write(b"%PDF-1.7")
        file.truncate(10**10)
    (pdf := pymupdf.open()).new_page()
    tree = int(pdf.xref_get_key(pdf[0].xref, "Parent")[1].split()[0])
    kids = []
    page = pdf.xref_object(pdf[0].xref)
    for _ in range(TOO_MANY_PAGES):  # `new_page` would take minutes
        pdf.update_object(kid := pdf.get_new_xref(), page)
        kids.append(f"{kid} 0 R")
    pdf.update_object(tree, f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>")
    pdf.save(folder / "pages.pdf")
    for name in ("bytes.pdf", "pages.pdf", "pixels.png"):
        run = parse(folder, name)
        assert "raise --max-" in run.log, run.log
        print(f"{name} is refused in {run.seconds:.1f} s and {run.peak_bytes / 1e6:.0f} MB")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--pages", type=int, nargs=2, default=[100, 1000])
    arguments.add_argument("--files", type=int, nargs=2, default=[200, 2000])
    arguments.add_argument("--layout", default="auto", help="for the long documents")
    options = arguments.parse_args()
    growth_shapes.report(list(growth_shapes.SHAPES))
    with tempfile.TemporaryDirectory() as scratch:
        refusals(folder := Path(scratch))
        for pages in options.pages:
            long_document(folder / f"{pages}.pdf", pages)
        report(
            "pages",
            options.pages,
            [parse(folder, f"{n}.pdf", "--layout", options.layout) for n in options.pages],
        )
        for files in options.files:
            many_files(folder / str(files), files)
        report("files", options.files, [parse(folder, str(n), "--layout", "rules") for n in options.files])
        print(f"a second run over the last: {parse(folder, str(files), '--layout', 'rules').seconds:.1f} s")
        print(f"a dry run over it: {parse(folder, str(files), '--dry-run').seconds:.1f} s")


if __name__ == "__main__":
    main()
