import difflib
import json

import pytest

from tests.corpus import CORPUS, SOURCES, expected_of, pdf_of
from tests.corpus.refresh import DIGESTS, source_digests


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_a_document_gives_its_expected_markdown(source, text_parser):
    document = text_parser.parse(pdf_of(source))
    expected = expected_of(source).read_text(encoding="utf-8")
    if document.markdown != expected:
        diff = difflib.unified_diff(
            expected.splitlines(keepends=True), document.markdown.splitlines(keepends=True), "expected", "now"
        )
        pytest.fail(f"{''.join(diff)}\nIf this is better, run scripts/refresh-corpus.", pytrace=False)
    assert document.status == "complete"


def test_each_pdf_was_built_from_its_present_source():
    assert json.loads(DIGESTS.read_text()) == source_digests(), "run scripts/refresh-corpus"


def test_no_file_has_lost_its_source():
    assert set(CORPUS.glob("documents/*.pdf")) == set(map(pdf_of, SOURCES))
    assert set(CORPUS.glob("expected/*.md")) == set(map(expected_of, SOURCES))
