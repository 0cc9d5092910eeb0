"""A run harms no file that Pagelift did not write, and a result keeps its name."""

import hashlib
import json
import os
import shutil
from concurrent.futures import Future
from pathlib import Path

import fsspec
import pytest
from typer.testing import CliRunner

from pagelift.app.bulk.claims import Claims
from pagelift.app.bulk.options import RunOptions
from pagelift.app.bulk.plan import plan_run
from pagelift.app.commands.registry import build_cli
from pagelift.pipeline import Document, InputError, Parser

RELEASED = Path(__file__).parents[2] / "released/format-1/document"
IMAGE = "images/page-1-1.png"
DAY_SECONDS = 86_400


@pytest.fixture(autouse=True)
def _quick_parser(monkeypatch, tmp_path):
    """Every file gives the same pages, with the file's text as the title. An empty file fails."""

    def submit(_, path, **__):
        if not path.read_bytes():
            raise InputError(path, "the file is empty")
        document = Document.load(RELEASED / "document.json")
        document.file_name = path.name
        document.title = path.read_text()
        document.sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
        future = Future()
        future.set_result(document)
        return future

    monkeypatch.setattr(Parser, "submit", submit)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.chdir(tmp_path)


def pagelift(*arguments):
    return CliRunner().invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False)


def put(name, text=None):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(name if text is None else text)
    return name


def files(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def titles():
    return {path.parent.name: Document.load(path).title for path in Path("out").glob("*/*.json")}


def last_entry():
    return json.loads(Path("out/manifest.jsonl").read_text().splitlines()[-1])


def edit_next_day(name, content=b"mine"):
    path = Path(name)
    later = path.stat().st_mtime + DAY_SECONDS
    path.write_bytes(content)
    os.utime(path, (later, later))


@pytest.mark.parametrize("name", ["document.md", "document.json", "document.chunks.jsonl", IMAGE])
@pytest.mark.parametrize(
    "command", [["parse", "document.pdf", "--force"], ["render", RELEASED / "document.json"]]
)
@pytest.mark.parametrize("is_url", [False, True])
def test_a_hand_written_file_is_never_replaced(tmp_path, name, command, is_url):
    put("document.pdf")
    put(f"out/document/{name}", '{"mine": true}')
    done = pagelift(*command, "--chunks", "-o", f"file://{tmp_path}/out" if is_url else "out")
    assert done.exit_code == 1
    assert f"out/document/{name} was not written by Pagelift" in done.stderr
    assert "choose another --output" in done.stderr
    assert files("out/document") == {name: b'{"mine": true}'}


@pytest.mark.parametrize("is_store", [False, True])
def test_replacing_a_result_deletes_its_own_files_and_no_others(tmp_path, is_store):
    output = f"memory://{tmp_path.name}" if is_store else "out"
    system, root = fsspec.url_to_fs(output)
    assert pagelift("parse", put("a.pdf"), "--chunks", "-o", output).exit_code == 0
    system.pipe_file(f"{root}/a/images/page-9-1.png", b"mine")
    assert pagelift("parse", "a.pdf", "-o", output).exit_code == 0
    assert not system.exists(f"{root}/a/a.chunks.jsonl")
    system.pipe_file(f"{root}/a/a.chunks.jsonl", b"mine")
    assert pagelift("parse", "a.pdf", "--force", "-o", output).exit_code == 0
    for name in ("a.chunks.jsonl", "images/page-9-1.png"):
        assert system.cat_file(f"{root}/a/{name}") == b"mine"


def test_someone_elses_manifest_is_not_added_to():
    put("out/manifest.jsonl", '{"audio": "a.wav"}\n')
    done = pagelift("parse", put("a.pdf"))
    assert (done.exit_code, files("out")) == (1, {"manifest.jsonl": b'{"audio": "a.wav"}\n'})
    assert "out/manifest.jsonl was not written by Pagelift" in done.stderr


@pytest.mark.parametrize("name", ["a.md", IMAGE])
def test_an_edited_result_is_skipped_or_refused_until_the_file_is_moved(name):
    pagelift("parse", put("a.pdf"))
    edit_next_day(f"out/a/{name}")
    before = files("out/a")
    assert pagelift("parse", "a.pdf").exit_code == 0
    assert pagelift("parse", "a.pdf", "--force").exit_code == 1
    assert (last_entry()["error_code"], files("out/a")) == ("output_taken", before)
    Path("out/a", name).rename("kept")
    assert pagelift("parse", "a.pdf").exit_code == 0
    assert titles() == {"a": "a.pdf"}


def test_markdown_that_a_script_changed_at_once_is_told_apart_from_a_copy():
    pagelift("parse", put("a.pdf"), "--page-markers", "-o", "first")
    for output in ("copied", "edited"):
        shutil.copytree("first", output, copy_function=shutil.copy)
    put("edited/a/a.md", "mine")
    assert pagelift("parse", "a.pdf", "-o", "copied").exit_code == 0
    assert pagelift("parse", "a.pdf", "-o", "edited").exit_code == 1


def test_a_result_stays_ours_when_a_later_release_renders_it_differently(monkeypatch):
    pagelift("parse", put("a.pdf"))
    monkeypatch.setattr("pagelift.pipeline.render.formats.render_markdown", lambda *_: "anew")
    assert pagelift("parse", "a.pdf", "--force").exit_code == 0
    assert Path("out/a/a.md").read_text() == "anew"


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_released_result_without_a_manifest_is_ours_unless_it_was_edited(is_edited):
    shutil.copytree(RELEASED / "images", "out/sample/images", copy_function=shutil.copy)
    shutil.copy(RELEASED / "document.json", "out/sample/sample.json")
    put("out/sample/sample.md", "as that release rendered it")
    if is_edited:
        edit_next_day("out/sample/sample.md")
    assert pagelift("parse", put("sample.pdf")).exit_code == int(is_edited)
    assert (titles() == {"sample": "sample.pdf"}) is not is_edited


@pytest.mark.parametrize("keeps_manifest", [True, False])
def test_a_result_keeps_its_name_when_files_are_added(keeps_manifest):
    pagelift("parse", Path(put("in/a.pdf")).parent)
    if not keeps_manifest:
        Path("out/manifest.jsonl").unlink()
    pagelift("parse", put("in/A.PDF"))
    put("in/A.PNG")
    assert pagelift("parse", "in", "--force").exit_code == 0
    assert titles() == {"a": "in/a.pdf", "A-2": "in/A.PDF", "A-3": "in/A.PNG"}


def test_a_failed_file_neither_takes_a_name_nor_frees_one():
    pagelift("parse", put("w/a.pdf", ""))
    pagelift("parse", put("x/a.pdf"))
    pagelift("parse", "w/a.pdf")
    pagelift("parse", put("x/a.pdf", ""))
    pagelift("parse", put("y/a.pdf"))
    assert titles() == {"a": "x/a.pdf", "a-2": "y/a.pdf"}


def test_a_file_keeps_its_result_under_another_path_and_after_a_move():
    pagelift("parse", put("x/a.pdf"), put("y/a.pdf"))
    pagelift("parse", "x/../y/a.pdf")
    Path("y").rename("z")
    pagelift("parse", "z/a.pdf")
    assert (titles(), last_entry()["result"]) == ({"a": "x/a.pdf", "a-2": "y/a.pdf"}, "a-2")


def test_render_writes_in_place_and_takes_no_other_files_result():
    pagelift("parse", put("x/a.pdf"))
    pagelift("parse", put("y/a.pdf"), "-o", "other")
    for saved in ("out/a/a.json", "other/a/a.json", "other/a/a.json"):
        assert pagelift("render", saved, "--chunks").exit_code == 0
    assert titles() == {"a": "x/a.pdf", "a-2": "y/a.pdf"}


def test_a_run_leaves_alone_the_names_of_one_that_is_still_going():
    with Claims("out") as claims:
        (job,) = plan_run([put("x/a.pdf")], RunOptions("out"), claims).jobs
        pagelift("parse", put("y/a.pdf"))
        assert (job.result, titles()) == ("a", {"a-2": "y/a.pdf"})
        assert Path("out/.unfinished").exists()
    assert not Path("out/.unfinished").exists()


def test_the_claims_of_a_killed_run_lapse():
    put("out/.unfinished/claims-0", '{"a": "/elsewhere/a.pdf"}')
    pagelift("parse", put("a.pdf"))
    assert titles() == {"a": "a.pdf"}
    assert not Path("out/.unfinished").exists()


MORE_FORMATS = ("--format", "html", "--format", "xlsx", "--format", "csv", "--format", "text")


def test_files_of_other_formats_are_no_inputs_and_go_when_stale():
    put("in/a.pdf")
    for _ in range(2):
        assert pagelift("parse", "in", "-o", "in", "--force", *MORE_FORMATS).exit_code == 0
    assert {"a.html", "a.xlsx", "a.table-1.csv", "a.txt"} <= files("in/a").keys()
    assert pagelift("parse", "in", "-o", "out").exit_code == 0
    entries = map(json.loads, Path("out/manifest.jsonl").read_text().splitlines())
    assert {Path(entry["input"]).name for entry in entries} == {"a.pdf", "manifest.jsonl"}
    assert pagelift("parse", "in", "-o", "in").exit_code == 0
    assert files("in/a").keys() == {"a.json", "a.md", IMAGE}


def test_a_persons_file_with_the_name_of_a_format_is_kept_and_converted():
    put("case/case.pdf")
    assert pagelift("parse", "case/case.pdf", "-o", ".", "--format", "html").exit_code == 0
    put("case/case.html", "mine")
    assert pagelift("parse", "case/case.pdf", "-o", ".", "--force", "--format", "html").exit_code == 1
    with pytest.raises(FileExistsError):
        Document.load("case/case.json").save("case", formats=["html"])
    assert pagelift("parse", "case/case.pdf", "-o", ".").exit_code == 0
    Document.load("case/case.json").save("case")
    assert pagelift("parse", "case", "-o", "out").exit_code == 0
    assert sorted(titles().values()) == ["case/case.pdf", "mine"]


def test_a_result_in_a_store_is_replaced_whatever_its_options(tmp_path):
    put("a.pdf")
    output = f"memory:/{tmp_path}"
    assert pagelift("parse", "a.pdf", "-o", output, "--images", "embed", *MORE_FORMATS).exit_code == 0
    assert pagelift("parse", "a.pdf", "-o", output, "--images", "omit").exit_code == 0
    names = {path.rpartition("/")[2] for path in fsspec.filesystem("memory").find(f"{output}/a")}
    assert names == {"a.json", "a.md", ".pagelift-files.json"}
