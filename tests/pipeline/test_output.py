from pathlib import Path

import pytest

from pagelift.pipeline.output import write_result


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_second_run_replaces_our_files_and_no_others(tmp_path):
    write_result(tmp_path / "a", {".json": "{}", ".md": "old"}, {"images/page-1-1.png": b"old"})
    (tmp_path / "a/images/mine.png").write_bytes(b"mine")
    write_result(tmp_path / "a", {".json": "[]", ".md": "new"}, {"images/page-2-1.png": b"new"})
    assert files(tmp_path / "a") == {
        "a.md": b"new",
        "a.json": b"[]",
        "images/page-2-1.png": b"new",
        "images/mine.png": b"mine",
    }


def test_a_full_disk_leaves_the_earlier_result_whole(tmp_path, monkeypatch):
    write_result(tmp_path / "a", {".json": "{}", ".md": "old"}, {"images/page-1-1.png": b"old"})
    before, write_bytes = files(tmp_path), Path.write_bytes

    def fill_the_disk(path, content):
        write_bytes(path, content[:2])
        if content == b"last":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_result(tmp_path / "a", {".json": "[]", ".md": "last"}, {"images/page-1-1.png": b"new"})
    assert files(tmp_path) == before


def test_a_run_that_dies_while_replacing_leaves_no_markdown_to_vouch_for_the_rest(tmp_path, monkeypatch):
    write_result(tmp_path / "a", {".json": "{}", ".md": "old"}, {})
    replace = Path.replace

    def die_at_the_markdown(path, target):
        if target.suffix == ".md":
            raise KeyboardInterrupt
        replace(path, target)

    monkeypatch.setattr(Path, "replace", die_at_the_markdown)
    with pytest.raises(KeyboardInterrupt):
        write_result(tmp_path / "a", {".json": "[]", ".md": "new"}, {})
    assert files(tmp_path / "a") == {"a.json": b"[]"}
