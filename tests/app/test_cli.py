import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pymupdf
import pytest
from typer.testing import CliRunner

from pagelift.app.commands.registry import build_cli
from pagelift.pipeline import Parser
from tests.fixtures import COMMAND, PROSE, SAMPLE, add_scan, new_pdf, prose_pdf, saved, wait_until


def test_bad_files_get_one_line_each_and_the_others_still_convert(run, tmp_path):
    saved(prose_pdf(), tmp_path / "good 文件.PDF")
    (tmp_path / "empty.pdf").touch()
    done = run("parse", "missing\n[red].pdf", "empty.pdf", "good 文件.PDF", "-o", "results")
    assert (done.returncode, done.stdout) == (1, "")
    assert sorted(line for line in done.stderr.splitlines() if " files, " not in line) == [
        "3 documents: 1 complete, 2 failed",
        "error: empty.pdf: the file is empty; copy or download it again",
        "error: missing\\n[red].pdf: there is no such file; check the path",
        "good 文件.PDF: complete, written to results/good 文件/good 文件.md",
    ]
    results = tmp_path / "results"
    written = sorted(str(path.relative_to(results)) for path in results.rglob("*") if path.stem != "manifest")
    assert written == ["good 文件", "good 文件/good 文件.json", "good 文件/good 文件.md", "good 文件/images"]


def test_a_file_without_pages_does_not_fail_a_run_that_writes_pdfs(run, tmp_path):
    (tmp_path / "in").mkdir()
    saved(prose_pdf(), tmp_path / "in/a.pdf")
    (tmp_path / "in/b.html").write_text("<!doctype html><p>Tides</p>")
    done = run("parse", "in", "--format", "pdf", "--mode", "text")
    assert done.returncode == 0
    assert "b.html: no PDF was written" in done.stderr
    assert [path.name for path in (tmp_path / "out").rglob("*.pdf")] == ["a.pdf"]
    assert json.loads(next((tmp_path / "out").rglob("a.json")).read_text())["pages"][0]["lines"]


def test_a_dash_prints_the_markdown_and_writes_nothing(run, tmp_path):
    saved(prose_pdf(2), tmp_path / "a.pdf")
    done = run("parse", "a.pdf", "-o", "-", "--pages", "2-9")
    assert (done.returncode, done.stdout) == (0, f"This is sheet 2. {PROSE}\n")
    assert [path.name for path in tmp_path.iterdir()] == ["a.pdf"]


def test_chunks_and_page_markers_come_from_parsing_and_from_a_saved_document(run, tmp_path):
    saved(prose_pdf(2), tmp_path / "a.pdf")
    assert run("parse", "a.pdf", "--page-markers", "--chunk-size", "400").returncode == 0
    assert "<!-- page 2 -->\n\nThis is sheet 2." in (tmp_path / "out/a/a.md").read_text()
    chunks = (tmp_path / "out/a/a.chunks.jsonl").read_text()
    assert [json.loads(line)["pages"] for line in chunks.splitlines()] == [[1], [2]]
    done = run("render", "a.pdf", "out/a/a.json", "-o", "-", "--chunk-size", "400")
    assert (done.returncode, done.stdout) == (1, chunks)
    assert "a.pdf: it is not a document that Pagelift saved" in done.stderr


def test_a_tokenizer_that_cannot_be_loaded_is_a_usage_error(run, tmp_path):
    done = run("parse", SAMPLE, "--chunk-tokenizer", "none.json")
    assert done.returncode == 2 and "cannot load the tokenizer" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_partial_document_is_written_and_exits_with_1(run, tmp_path):
    done = run("parse", SAMPLE, "--mode", "text", "--pages", "2-3")
    assert done.returncode == 1
    assert "page 3: this page has no usable text layer; read it with --mode auto" in done.stderr
    assert json.loads((tmp_path / "out/sample/sample.json").read_text())["status"] == "partial"
    entry = json.loads((tmp_path / "out/manifest.jsonl").read_text())
    assert (entry["error_code"], entry["needs_review"][-1]) == ("no_text_layer", 3)
    assert entry["error"] == "page 3: this page has no usable text layer; read it with --mode auto"


def test_strict_fails_a_complete_document_with_a_page_to_review(run, tmp_path):
    pdf = new_pdf()
    add_scan(pdf, prose_pdf()[0])
    pdf[0].insert_textbox((72, 120, 520, 400), f"This is sheet 1. {PROSE}", render_mode=3)  # an OCR layer
    saved(pdf, tmp_path / "a.pdf")
    done = run("parse", "a.pdf", "--mode", "text", "--layout", "rules", "--strict")
    assert done.returncode == 1
    assert "unchecked; --mode auto reads the scan" in done.stderr
    assert done.stderr.splitlines()[-2:] == [
        "a.pdf: complete, needs review (page 1), written to out/a/a.md",
        "warning: needs review: a.pdf, page 1",
    ]
    assert run("render", "out/a/a.json").stderr == (
        "out/a/a.json: complete, needs review (page 1), written to out/a/a.md\n"
    )
    assert run("render", "out/a/a.json", "-o", "-").returncode == 0
    assert run("render", "out/a/a.json", "-o", "-", "--strict").returncode == 1


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_remedies_name_flags_and_not_python_arguments(run, tmp_path, flags):
    prose_pdf().save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")
    saved(prose_pdf(2), tmp_path / "long.pdf")
    errors = run("parse", "locked.pdf", "long.pdf", "--max-pages", "1", *flags).stderr.splitlines()
    assert "error: locked.pdf: the PDF needs a password; give it with --password" in errors
    assert (
        "error: long.pdf: it has more pages than the limit of 1; select fewer, or raise --max-pages" in errors
    )


@pytest.mark.parametrize(
    "arguments", [["--pages", "5-2"], ["--mode", "fast"], ["--dtype", "int4"], ["-o", SAMPLE]]
)
def test_usage_errors_exit_with_2(run, arguments):
    done = run("parse", SAMPLE, *arguments)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr


def test_paths_and_pages_are_taken_as_people_type_them(run, tmp_path):
    (tmp_path / "home").mkdir()
    for name in ("home/a.pdf", "std::vector.pdf", "~$b.pdf"):
        saved(prose_pdf(3), tmp_path / name)
    home = os.environ | {"HOME": str(tmp_path / "home")}
    inputs = ["~/a.pdf", "std::vector.pdf", "~$b.pdf"]
    done = run("parse", *inputs, "--output=~/out", "--pages", "1\N{EN DASH}2,", "--layout", "rules", env=home)
    assert done.returncode == 0, done.stderr
    for stem in ("a", "std::vector", "~$b"):
        assert (tmp_path / f"home/out/{stem}/{stem}.md").read_text().count(PROSE) == 2
    assert run("render", "~/out/a/a.json", "-o", "-", env=home).stdout.count(PROSE) == 2


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        (["--help"], "closed pipe"),
        (["--version"], "closed"),
        (["parse", SAMPLE, "--pages", "1", "--mode", "text", "--layout", "rules", "-o", "-"], "full"),
        (["parse", SAMPLE, "--dry-run"], "closed"),
    ],
)
def test_a_closed_or_full_standard_output_gives_one_line(tmp_path, arguments, kind):
    if kind == "full" and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    reading, writing = os.pipe()
    os.close(reading)
    redirection = {"closed pipe": "", "closed": ">&-", "full": ">/dev/full"}[kind]
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *arguments]
    done = subprocess.run(command, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    (line,) = (line for line in done.stderr.splitlines() if not re.match(r"warning|\d+/\d+ files", line))
    assert (done.returncode, line.partition(" (")[0]) == (1, "error: cannot write to standard output")


@pytest.mark.parametrize("flags", [[], ["--verbose"]])
def test_verbose_shows_the_traceback_of_a_bug(tmp_path, monkeypatch, flags):
    monkeypatch.setattr(Parser, "submit", lambda *_, **__: {}["a bug"])
    done = CliRunner().invoke(build_cli(), ["parse", str(SAMPLE), "-o", str(tmp_path), *flags])
    assert (done.exit_code, "an internal error" in done.stderr) == (1, True)
    assert ("Traceback" in done.stderr, "in _convert" in done.stderr) == (bool(flags), bool(flags))


def test_ctrl_c_ends_the_run_and_its_workers(tmp_path):
    path = saved(prose_pdf(200, is_ruled=True), tmp_path / "long.pdf")
    with subprocess.Popen(
        [*COMMAND, "parse", path],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        wait_until(lambda: any(tmp_path.glob("out/.unfinished/*")))  # it is reading pages
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert workers and not any(worker.is_running() for worker in workers)
    assert {path.name for path in (tmp_path / "out").iterdir()} <= {".unfinished"}


@pytest.mark.real_size
def test_the_sample_from_pdf_to_markdown_with_the_real_model(run, tmp_path):
    done = run("parse", shutil.copy(SAMPLE, tmp_path))
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr
    result = tmp_path / "out/sample"
    markdown = (result / "sample.md").read_text(encoding="utf-8")
    for expected in [
        r"E = (a + bu)(e_{s}-e_{a}) \tag{1}",
        r"\frac{1}{n}\sum_{i = 1}^{n}E_{i} \tag{2}",
        "\n## 6 Field notes",
        "the open pond fell by 14 millimetres, three times as much as the estimate allowed.",
        "![](images/page-1-1.png)",
    ]:
        assert expected in markdown
    assert "Pagelift sample" not in markdown
    assert (result / "images/page-1-1.png").exists()
    blocks = json.loads((result / "sample.json").read_text(encoding="utf-8"))["blocks"]
    for block in blocks:
        is_seen = block["locations"][0]["page"] == 3
        assert block["source"] == ("model" if is_seen else "text_layer")


def test_a_profile_has_the_workers_stages_and_the_parents(run):
    done = run("parse", SAMPLE, "--mode", "text", "--layout", "rules", "--pages", "1", "--profile")
    stages = dict(reversed(match) for match in re.findall(r"([\d.]+) s +\d+%  (.+)", done.stderr))
    assert {"pages: text layer", "pages: layout", "passes", "writing results"} <= set(stages)
    assert float(stages["pages: text layer"]) > 0
