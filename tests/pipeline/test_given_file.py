import asyncio
import io
import tempfile
import threading
from importlib.metadata import version

import pytest

from pagelift import pipeline
from pagelift.pipeline import ErrorCode, InputError
from pagelift.pipeline.given_file import GivenFile
from tests.fixtures import prose_pdf, saved, wait_until


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """What is in the folder for temporary files."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return lambda: list(folder.iterdir())


def test_the_package_has_its_version():
    assert pipeline.__version__ == version("pagelift")


def test_bytes_and_open_files_give_the_document_of_the_path(text_parser, tmp_path, temporary):
    path = saved(prose_pdf(2), tmp_path / "a.pdf")
    wanted = text_parser.parse(path).to_json()
    assert text_parser.parse(path.read_bytes(), name="a.pdf").to_json() == wanted
    with path.open("rb") as file:
        assert asyncio.run(text_parser.parse_async(file)).to_json() == wanted
        future = text_parser.submit(file)  # which was left open, and at its end
    assert future.result().to_json() == wanted
    assert text_parser.parse(bytearray(path.read_bytes())).file_name == "document"
    assert not temporary()


def test_a_name_is_no_path_but_tells_a_page_without_tags(text_parser, temporary):
    document = text_parser.parse(b"Tides are high.", name="../" + "x" * 300 + ".html")
    assert (document.file_name, document.markdown) == ("x" * 300 + ".html", "Tides are high.\n")
    assert not temporary()


def test_an_error_has_the_name_and_leaves_no_copy(text_parser, temporary):
    with pytest.raises(InputError, match=r"^upload\.pdf: the file is empty") as raised:
        text_parser.parse(b"", name="upload.pdf")
    assert raised.value.code is ErrorCode.FILE_EMPTY and not temporary()
    with pytest.raises(TypeError, match="binary mode"):
        text_parser.parse(io.StringIO("text"))


def test_cancelling_removes_the_copy(text_parser, temporary):
    cancelled = threading.Event()
    future = text_parser.submit(prose_pdf(3).tobytes(), on_page=lambda _: cancelled.wait())
    assert temporary() and future.cancel()
    cancelled.set()
    wait_until(lambda: not temporary())


def test_cancelling_a_task_while_it_copies_removes_the_copy(text_parser, temporary):
    reading = threading.Event()
    cancelled = threading.Event()

    class Slow(io.BytesIO):
        def read(self, size):
            reading.set()
            cancelled.wait()
            return super().read(size)

    async def cancel():
        task = asyncio.create_task(text_parser.parse_async(Slow(prose_pdf(3).tobytes())))
        await asyncio.to_thread(reading.wait)
        task.cancel()
        await asyncio.wait([task])
        cancelled.set()
        return task.cancelled()

    assert asyncio.run(cancel())
    wait_until(lambda: not temporary())


def test_an_endless_stream_is_copied_only_to_the_limit(temporary):
    class Endless:
        def read(self, size):
            return b"x" * size

    given = GivenFile(Endless(), None, 10)
    assert 10 < given.path.stat().st_size <= 2**20
    given.remove()
    assert not temporary()
