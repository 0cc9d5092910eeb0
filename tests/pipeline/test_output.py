import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pagelift.pipeline import Document, InputError

SAVED = Path(__file__).parents[1] / "released/format-1/document/document.json"


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_image(name, content):
    document = Document.load(SAVED)
    figure = next(block for block in document.blocks if block.image)
    document.blocks = [figure.model_copy(update={"image": f"images/{name}"})]
    document.images = {f"images/{name}": content}
    return document


def test_saving_writes_where_it_is_told_and_deletes_only_the_earlier_result(tmp_path):
    with_image("page-1-1.png", b"old").save(tmp_path / "a")
    mine = ["images/mine.png", "images/page-7-1.png", "a.chunks.jsonl", ".staging-my_notes/notes.txt"]
    for name in [*mine, "a.md", ".staging-k1ll3d_x/0"]:
        (tmp_path / "a" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "a" / name).write_bytes(b"mine")
    new = with_image("page-2-1.png", b"new")
    assert new.save(tmp_path / "a") == tmp_path / "a/a.md"
    assert files(tmp_path / "a") == {
        "a.md": new.markdown.encode(),
        "a.json": new.to_json().encode(),
        "images/page-2-1.png": b"new",
        **dict.fromkeys(mine, b"mine"),
    }


def test_a_full_disk_leaves_the_earlier_result_whole(tmp_path, monkeypatch):
    with_image("page-1-1.png", b"old").save(tmp_path / "a")
    new = with_image("page-1-1.png", b"new")
    before = files(tmp_path)
    write_bytes = Path.write_bytes

    def fill_the_disk(path, content):
        write_bytes(path, content[:2])
        if content == new.markdown.encode():
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        new.save(tmp_path / "a")
    assert files(tmp_path) == before


def test_a_run_that_dies_while_replacing_leaves_no_markdown_to_vouch_for_the_rest(tmp_path, monkeypatch):
    with_image("page-1-1.png", b"old").save(tmp_path / "a")
    replace = Path.replace

    def die_at_the_markdown(path, target):
        if target.suffix == ".md":
            raise KeyboardInterrupt
        replace(path, target)

    monkeypatch.setattr(Path, "replace", die_at_the_markdown)
    new = with_image("page-2-1.png", b"new")
    with pytest.raises(KeyboardInterrupt):
        new.save(tmp_path / "a")
    assert files(tmp_path / "a") == {"a.json": new.to_json().encode(), "images/page-2-1.png": b"new"}


def test_writers_at_once_leave_one_whole_result(tmp_path):
    documents = [with_image(f"page-{number}-1.png", b"png") for number in range(16)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda document: document.save(tmp_path / "a"), documents))
    last = Document.load(tmp_path / "a/a.json")
    assert files(tmp_path / "a") == {
        "a.md": last.markdown.encode(),
        "a.json": last.to_json().encode(),
        last.blocks[0].image: b"png",
    }


def test_each_file_and_folder_of_a_result_is_synced(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    with_image("page-1-1.png", b"png").save(tmp_path / "deep/a")
    assert synced == {path.stat().st_ino for path in (tmp_path, *tmp_path.rglob("*"))}


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    document = Document.load(SAVED)
    assert document.save("~/a") == tmp_path / "a/a.md"
    assert Document.load("~/a/a.json") == document
    assert document.save("~$draft") == Path("~$draft/~$draft.md")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_json_that_an_editor_saved_in_another_encoding_loads(tmp_path, encoding):
    (tmp_path / "a.json").write_text(SAVED.read_text(encoding="utf-8"), encoding=encoding)
    assert Document.load(tmp_path / "a.json").markdown == Document.load(SAVED).markdown


def test_bytes_that_are_no_text_are_no_document(tmp_path):
    (tmp_path / "a.json").write_bytes(b"%PDF\xff\xfe")
    with pytest.raises(InputError, match="not a document that Pagelift saved"):
        Document.load(tmp_path / "a.json")
