import pytest

from pagelift.pipeline import Parser


@pytest.fixture(scope="session")
def text_parser():
    with Parser(mode="text") as parser:
        yield parser
