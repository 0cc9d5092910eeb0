"""Convert a folder with two versions of Pagelift, and show each document whose output differs.

Run it from the repository's root. Other flags, such as `--mode text`, go to `pagelift parse`; put them after
the folder. It exits with 1 if a document differs or fails, and with 2 if the comparison cannot be made.
"""

import argparse
import sys
from pathlib import Path

from . import report
from .differences import Comparison
from .errors import ComparisonError
from .runs import MANIFEST, Run, convert, list_documents, load
from .versions import export

OPTIONAL_OUTPUTS = ("json", "chunks", "images")


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.accuracy",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("folder", type=existing_folder, help="the documents, at any depth")
    parser.add_argument("--base", default="HEAD", help="a commit (HEAD by default), or an output folder")
    parser.add_argument("--head", help="the same (the working tree by default)")
    for output in OPTIONAL_OUTPUTS:
        parser.add_argument(f"--{output}", action="store_true", help=f"compare the {output} too")
    parser.add_argument("--truth", type=existing_folder, help="a folder with NAME.md for each NAME.pdf")
    parser.add_argument("--scorer", metavar="COMMAND", help="run for each side, with its output folder as {}")
    parser.add_argument("--cache", type=Path, default=Path("out/accuracy"), help="default: %(default)s")
    parser.add_argument("--force", action="store_true", help="convert again what is in the cache")
    return parser


def existing_folder(given: str) -> Path:
    if not Path(given).is_dir():
        raise argparse.ArgumentTypeError(f"{given} is not a folder")
    return Path(given).resolve()


def run_side(side: str | None, options: argparse.Namespace, parse_flags: list[str]) -> Run:
    if side and Path(side, MANIFEST).exists():
        return load(Path(side).resolve(), options.folder)
    cache = options.cache.resolve()
    version = export(side, cache)
    print(f"The code of {side or 'the working tree'} is in {version.import_root}", file=sys.stderr)
    return convert(version, options.folder, parse_flags, cache, options.force)


def compare(options: argparse.Namespace, parse_flags: list[str]) -> bool:
    """Whether every document was converted alike."""
    # The head goes first: the working tree is copied at once, and a broken one wastes no time.
    head = run_side(options.head, options, parse_flags)
    base = run_side(options.base, options, parse_flags)
    documents = list_documents(options.folder, base, head)
    if not documents:
        raise ComparisonError(f"{options.folder} holds no document")

    outputs = ["markdown", *(output for output in OPTIONAL_OUTPUTS if getattr(options, output))]
    differing = report.print_differences(Comparison(base, head, outputs), documents)
    if options.truth:
        report.print_truth_scores(base, head, documents, options.truth)
    if options.scorer:
        report.print_scorer_output(base, head, options.scorer)
    report.print_summary(head, documents, differing)
    return not differing


def main(arguments: list[str]) -> int:
    options, parse_flags = argument_parser().parse_known_args(arguments)
    try:
        return 0 if compare(options, parse_flags) else 1
    except ComparisonError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
