"""Rewrite the corpus's expected Markdown, after building each PDF whose source is new or has changed."""

import argparse
import hashlib
import json

from pagelift.pipeline import Parser
from tests.corpus import CORPUS, SOURCES, expected_of, pdf_of
from tests.corpus.producers import PRODUCERS

# The digest of the source that each PDF was built from. Chromium never writes the same bytes twice, so
# building every PDF each time would fill the history with copies.
DIGESTS = CORPUS / "digests.json"


def source_digests():
    """Line endings do not count, since git may convert them."""
    return {
        source.name: hashlib.sha256(source.read_text(encoding="utf-8").encode()).hexdigest()[:16]
        for source in SOURCES
    }


def build_pdfs(rebuild_all):
    built = json.loads(DIGESTS.read_text())
    current = source_digests()
    for source in SOURCES:
        is_stale = built.get(source.name) != current[source.name] or not pdf_of(source).exists()
        if rebuild_all or is_stale:
            print(f"Building {pdf_of(source).name}")
            PRODUCERS[source.suffix](source, pdf_of(source))
    DIGESTS.write_text(json.dumps(current, indent=2) + "\n")


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--rebuild", action="store_true", help="build every PDF, as for a newer producer")
    build_pdfs(arguments.parse_args().rebuild)
    with Parser(mode="text") as parser:
        for source in SOURCES:
            expected_of(source).write_text(parser.parse(pdf_of(source)).markdown, encoding="utf-8")
    print("Review `git diff tests/corpus/expected` beside the PDFs, and update the README's known faults.")


if __name__ == "__main__":
    main()
