import pytest

from tests.pipeline.readers.office.word.documents import Result, write_document


@pytest.fixture
def read(tmp_path):
    return lambda *body, **parts: Result(write_document(tmp_path / "a.docx", *body, **parts))
