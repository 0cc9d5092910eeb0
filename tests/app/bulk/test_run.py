"""Runs as a user makes them: the manifest, going on after a stop, and `--dry-run`."""

import json
import os
import subprocess

import pytest

from pagelift.app.bulk.converter import RunError, RunOptions
from pagelift.app.bulk.manifest import Manifest
from pagelift.app.bulk.run import run as run_here
from pagelift.app.console.display import Display
from pagelift.app.rendering import Rendering
from pagelift.pipeline import Limits
from tests.fixtures import COMMAND, PROSE, SAMPLE, add_scan, prose_pdf, saved, wait_until


def lines_of(manifest):
    return [json.loads(line) for line in manifest.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/年度 报告").mkdir(parents=True)
    saved(prose_pdf(2), tmp_path / "in/a.pdf")
    saved(prose_pdf(), tmp_path / "in/年度 报告/b.PDF")
    return tmp_path / "in"


@pytest.fixture
def again(folder, tmp_path):
    """Gives the results that a run wrote."""

    def convert(**options):
        (out := tmp_path / "out").mkdir(exist_ok=True)
        before = {path: path.stat().st_mtime_ns for path in out.rglob("*.md")}
        run_here([str(folder)], RunOptions(str(out), **{"mode": "text"} | options), None, Display())
        return sorted(path.stem for path in out.rglob("*.md") if path.stat().st_mtime_ns != before.get(path))

    return convert


def test_each_file_is_converted_or_listed_with_a_reason_and_a_second_run_skips(run, folder, tmp_path):
    (folder / "page.pdf").write_text("<html>")
    (folder / "notes.txt").touch()
    (folder / os.fsdecode(b"caf\xe9.pdf")).write_bytes(prose_pdf().tobytes())
    assert run("parse", "in").returncode == 1
    entries = {
        os.path.relpath(line["input"], folder): line for line in lines_of(tmp_path / "out/manifest.jsonl")
    }
    assert {name: (line["status"], line["pages"], line["result"]) for name, line in entries.items()} == {
        "a.pdf": ("complete", 2, "a"),
        "caf\udce9.pdf": ("complete", 1, "caf"),
        "年度 报告/b.PDF": ("complete", 1, "年度 报告/b"),
        "page.pdf": ("failed", 0, "page"),
        "notes.txt": ("ignored", 0, None),
    }
    assert "an HTML page" in entries["page.pdf"]["error"]
    assert entries["a.pdf"]["seconds"] > 0
    second = run("parse", "in")
    assert second.returncode == 1
    assert "4 documents: 3 complete, 1 failed\n3 had not changed" in second.stderr
    assert "written to" not in second.stderr


def test_what_changed_or_is_gone_or_is_wanted_otherwise_is_done_again(again, folder, tmp_path):
    assert again() == ["a", "b"]
    assert again(limits=Limits(page_seconds=99)) == []
    saved(prose_pdf(3), folder / "a.pdf")
    assert again() == ["a"]
    (tmp_path / "out/a/a.md").unlink()
    assert again() == ["a"]
    assert again(rendering=Rendering(page_markers=True)) == ["a", "b"]
    assert again(rendering=Rendering(page_markers=True), force=True) == ["a", "b"]


def test_a_result_whose_entry_was_never_written_is_not_taken_for_the_earlier_one(again, monkeypatch):
    again()
    add = Manifest.add

    def die_before_the_entry(manifest, entry):
        if entry.status == "complete":
            raise KeyboardInterrupt
        add(manifest, entry)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Manifest, "add", die_before_the_entry)
        again(pages="1")
    assert again() == ["a", "b"]


def test_a_torn_last_line_costs_one_file_and_spoils_no_other_line(again, tmp_path):
    again()
    manifest = tmp_path / "out/manifest.jsonl"
    manifest.write_bytes(manifest.read_bytes()[:-20])
    assert len(again()) == 1
    assert again() == []


def test_a_full_disk_stops_the_run_and_the_next_one_goes_on(again, monkeypatch, tmp_path):
    def fill(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RunError, match="disk is full"):
        patch.setattr("pathlib.Path.write_bytes", fill)
        again()
    assert not list(tmp_path.rglob("*.md"))
    assert again() == ["a", "b"]


def test_after_kill_9_a_long_document_goes_on_where_it_stopped(run, tmp_path):
    saved(prose_pdf(60, is_ruled=True), tmp_path / "long.pdf")
    with subprocess.Popen(
        [*COMMAND, "parse", "long.pdf"], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as process:
        wait_until(lambda: any(p.read_bytes().count(b"\n") > 5 for p in tmp_path.glob("out/.unfinished/*")))
        process.kill()
    assert not list(tmp_path.rglob("*.md"))
    (kept,) = tmp_path.glob("out/.unfinished/*")
    marked = kept.read_bytes().replace(b"This is sheet", b"Kept is sheet")
    kept.write_bytes(marked + b'[{"page": {"num')
    assert run("parse", "long.pdf").returncode == 0
    markdown = (tmp_path / "out/long/long.md").read_text()
    assert markdown.count("Kept is") == marked.count(b"\n") - 1 < 60
    assert markdown.replace("Kept", "This") == "\n".join(
        f"This is sheet {n}. {PROSE}\n" for n in range(1, 61)
    )
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["long", "manifest.jsonl"]


def test_standard_input_is_an_input_and_is_never_skipped(run, tmp_path):
    for pages in (1, 2):
        with saved(prose_pdf(pages), tmp_path / "a.pdf").open("rb") as file:
            assert run("parse", "-", stdin=file).returncode == 0
        assert (tmp_path / "out/stdin/stdin.md").read_text().count(PROSE) == pages


def test_a_dry_run_counts_and_writes_nothing(run, folder, tmp_path):
    add_scan(pdf := prose_pdf(), prose_pdf()[0])
    pdf.new_page()
    saved(pdf, folder / "mixed.pdf")
    (folder / "empty.pdf").touch()
    done = run("parse", "in", SAMPLE, "--dry-run", "--model", "./absent")
    assert done.stdout.splitlines() == [
        "4 files to convert, with 9 pages",
        "the model will read 2 pages, and perhaps formulas or pictures on 1 more",
        "0 finished already, and 1 that cannot be opened",
    ]
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
