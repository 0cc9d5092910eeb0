"""Small documents from real producers, with the Markdown that each should give. See README.md."""

from pathlib import Path

CORPUS = Path(__file__).parent
SOURCES = sorted(path for path in (CORPUS / "sources").glob("[!.]*") if path.is_file())


def pdf_of(source):
    return CORPUS / "documents" / f"{source.stem}.pdf"


def expected_of(source):
    return CORPUS / "expected" / f"{source.stem}.md"
