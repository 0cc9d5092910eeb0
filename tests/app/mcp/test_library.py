import asyncio

import pytest

from pagelift.app.mcp import library
from pagelift.app.mcp.library import Library, PageCounts
from pagelift.pipeline import Document, InputError
from tests.fixtures import block, pages


class GatedParser:
    """A file's text is its one paragraph. No parse ends until `gate` is set."""

    def __init__(self):
        self.gate = asyncio.Event()
        self.started = asyncio.Event()
        self.texts = []

    async def parse_async(self, path, password):
        text = path.read_text()
        self.texts.append(text)
        self.started.set()
        await self.gate.wait()
        if text == "bad":
            raise InputError(path, "it is bad")
        return Document(file_name=path.name, sha256="", pages=pages(1), blocks=[block(text)])


@pytest.fixture
def gated():
    return GatedParser()


@pytest.fixture
def text_of(gated):
    shelf = Library(gated, PageCounts())

    async def text_of(path):
        return (await shelf.contents(path, None)).passages[0].text

    return text_of


def written(path, text):
    path.write_text(text)
    return path


def test_calls_share_one_parse_which_outlives_a_cancelled_call(gated, text_of, tmp_path):
    async def calls(path):
        first = asyncio.create_task(text_of(path))
        await gated.started.wait()
        first.cancel()
        await asyncio.wait([first])
        gated.gate.set()
        return await asyncio.gather(text_of(path), text_of(path))

    assert asyncio.run(calls(written(tmp_path / "a", "one"))) == ["one", "one"]
    assert gated.texts == ["one"]


def test_a_call_that_waits_on_a_file_that_changes_gets_the_new_text(gated, text_of, tmp_path):
    async def calls(path):
        first = asyncio.create_task(text_of(path))
        await gated.started.wait()
        second = asyncio.create_task(text_of(written(path, "newer")))
        await asyncio.sleep(0)
        gated.gate.set()
        return [await first, await second]

    assert asyncio.run(calls(written(tmp_path / "a", "old"))) == ["newer", "newer"]
    assert gated.texts == ["old", "newer"]


def test_results_outlast_memory_up_to_a_bound_and_a_failure_is_not_kept(
    gated, text_of, tmp_path, monkeypatch
):
    monkeypatch.setattr(library, "MAX_KEPT", 6)
    files = {name: written(tmp_path / name, name) for name in [*"abcdefg", "bad"]}

    async def calls():
        gated.gate.set()
        for name in "abcdefagab":
            assert await text_of(files[name]) == name
        for _ in range(2):
            with pytest.raises(InputError):
                await text_of(files["bad"])

    asyncio.run(calls())
    assert gated.texts == [*"abcdefgb", "bad", "bad"]
