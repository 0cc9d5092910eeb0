"""Runs as a user makes them: the manifest, going on after a stop, and `--dry-run`."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from pagelift.app.bulk.converter import RunError
from pagelift.app.bulk.manifest import Manifest
from pagelift.app.bulk.options import RunOptions
from pagelift.app.bulk.run import run as run_here
from pagelift.app.console.display import Display
from pagelift.app.rendering import Rendering
from pagelift.pipeline import EngineSettings, Limits, OcrSettings
from pagelift.pipeline.options import RenderOptions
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
    assert {name: line["error_code"] for name, line in entries.items() if line["error_code"]} == {
        "page.pdf": "unsupported_format",
        "notes.txt": "unsupported_format",
    }
    assert entries["a.pdf"]["needs_review"] == []
    assert entries["a.pdf"]["seconds"] > 0
    second = run("parse", "in")
    assert second.returncode == 1
    assert "4 documents: 3 complete, 1 failed\n3 had not changed" in second.stderr
    assert "written to" not in second.stderr


def test_a_new_kind_of_file_that_cannot_be_opened_fails_only_a_strict_run(folder, tmp_path):
    (folder / "a.docx").write_bytes(b"PK\x03\x04")
    options = RunOptions(str(tmp_path / "out"), mode="text")
    (tmp_path / "out").mkdir()
    assert run_here([str(folder)], options, None, Display())
    (entry,) = [line for line in lines_of(tmp_path / "out/manifest.jsonl") if line["input"].endswith(".docx")]
    assert (entry["status"], entry["error_code"]) == ("ignored", "file_damaged")
    assert not run_here([str(folder)], replace(options, strict=True), None, Display())
    assert not run_here([str(folder / "a.docx")], options, None, Display())


def test_what_changed_or_is_gone_or_is_wanted_otherwise_is_done_again(again, folder, tmp_path):
    assert again() == ["a", "b"]
    assert again(limits=Limits(page_seconds=99)) == []
    saved(prose_pdf(3), folder / "a.pdf")
    assert again() == ["a"]
    (tmp_path / "out/a/a.md").unlink()
    assert again() == ["a"]
    assert again(rendering=Rendering(options=RenderOptions(page_markers=True))) == ["a", "b"]
    assert again(rendering=Rendering(options=RenderOptions(page_markers=True)), force=True) == ["a", "b"]


@pytest.mark.parametrize(
    ("choices", "final", "not_final"),
    [
        ({}, "27e166a80ace38c6", "7247cf728bf70e01"),
        (
            {
                "mode": "text",
                "layout": "rules",
                "pages": "1-3",
                "rendering": Rendering(
                    ("chunks",), RenderOptions(page_markers=True, tables="html", chunk_size=400)
                ),
                "strict": True,
            },
            "f193a611c44f3a83",
            "b15af3308baba255",
        ),
    ],
)
def test_the_settings_digest_is_the_one_that_release_0_1_0_wrote(monkeypatch, choices, final, not_final):
    monkeypatch.setattr("pagelift.pipeline.runtime.fingerprint._release", lambda: "0.1.0")
    monkeypatch.delenv("PAGELIFT_OCR_MODEL")
    options = RunOptions("out", settings=EngineSettings(devices="cpu"), **choices)
    assert (options.digest(is_final=True), options.digest(is_final=False)) == (final, not_final)


def as_released(out, warning):
    """Strip a run of the fields that release 0.1.0 lacked, and put a warning on page 2 of `a`."""
    lines = lines_of(out / "manifest.jsonl")
    for line in lines:
        del line["needs_review"], line["error_code"]
    (out / "manifest.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    document = json.loads((out / "a/a.json").read_text())
    del document["needs_review"]
    for page in document["pages"]:
        del page["findings"]
    document["pages"][1]["warnings"] = [warning]
    (out / "a/a.json").write_text(json.dumps(document))


def test_strict_holds_for_files_that_release_0_1_0_finished(again, run, tmp_path):
    again()
    as_released(tmp_path / "out", "the text comes from a scan's OCR layer, unchecked")
    done = run("parse", "in", "--mode", "text", "--strict")
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "2 documents: 2 complete; needs review: in/a.pdf, page 2",
        "2 had not changed since an earlier run; --force converts them again",
    ]
    assert again() == []
    manifest = Manifest(str(tmp_path / "out"))
    assert (manifest.get("a").needs_review, manifest.get("年度 报告/b").needs_review) == ([2], [])
    for strict in (False, True):
        options = RunOptions(str(tmp_path / "out"), mode="text", strict=strict)
        assert run_here([str(tmp_path / "in")], options, None, Display()) is not strict


def test_strict_converts_again_a_released_result_that_has_lost_its_json(again, tmp_path):
    again()
    as_released(tmp_path / "out", "some text is invisible or covered")
    (tmp_path / "out/a/a.json").unlink()
    assert again() == []
    assert again(strict=True) == ["a"]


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
    (kept,) = [file for file in tmp_path.glob("out/.unfinished/*") if b"This is sheet" in file.read_bytes()]
    marked = kept.read_bytes().replace(b"This is sheet", b"Kept is sheet")
    kept.write_bytes(marked + b'[{"page": {"num')
    assert run("parse", "long.pdf").returncode == 0
    markdown = (tmp_path / "out/long/long.md").read_text()
    assert markdown.count("Kept is") == marked.count(b"\n") - 1 < 60
    assert markdown.replace("Kept", "This") == "\n".join(
        f"This is sheet {n}. {PROSE}\n" for n in range(1, 61)
    )
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["long", "manifest.jsonl"]


def test_another_ocr_model_or_language_changes_the_digest():
    choices = [("PP-OCRv6_small", "default"), ("PP-OCRv6_small", "korean"), ("none", "default")]
    each_ocr = [OcrSettings(ocr_model=model, ocr_language=language) for model, language in choices]
    assert len({RunOptions("out", ocr=ocr).digest(is_final=True) for ocr in each_ocr}) == len(choices)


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
