import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.accuracy.__main__ import main
from benchmarks.accuracy.scores import similarity
from tests.corpus import CORPUS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def documents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("documents").mkdir()
    return Path("documents").resolve()


@pytest.fixture
def write_result(documents):
    """Adds a document to an output folder, as `pagelift parse` would."""

    def write(side, stem, markdown="Text\n", data=None, status="complete"):
        (documents / f"{stem}.pdf").touch()
        folder = Path(side, stem)
        folder.mkdir(parents=True)
        if markdown is not None:
            (folder / f"{stem}.md").write_text(markdown)
        (folder / f"{stem}.json").write_text(json.dumps(data or {}))
        (folder / f"{stem}.chunks.jsonl").write_text(json.dumps(data or {}) + "\n")
        entry = {"input": f"{documents}/{stem}.pdf", "result": stem, "status": status}
        with Path(side, "manifest.jsonl").open("a") as manifest:
            print(json.dumps(entry | {"error": None, "settings": "any"}), file=manifest)

    return write


def compare(*flags):
    return main(["documents", "--base", "base", "--head", "head", *flags])


def test_a_commit_and_the_working_tree_each_run_their_own_code(documents, capsys):
    shutil.copy(CORPUS / "documents/invoice.pdf", documents)
    for folder in ("app", "layout", "pipeline", "vlm_engine", "web"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", ".gitignore"):
        shutil.copy(ROOT / name, name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Base"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    entry_point = Path("app/__main__.py")
    entry_point.write_text(f"import sys\nsys.argv.append('--page-markers')\n{entry_point.read_text()}")
    arguments = ["documents", "--mode", "text", "--layout", "rules"]

    assert main(arguments) == 1
    assert "\n+<!-- page 1 -->\n" in capsys.readouterr().out
    assert subprocess.check_output([*git, "status", "--short"], text=True) == " M app/__main__.py\n"

    written = {path: path.stat().st_mtime_ns for path in Path("out").rglob("invoice.md")}
    assert len(written) == 2
    assert main([*arguments, "--head", "HEAD", "--json", "--chunks", "--images"]) == 0
    assert {path: path.stat().st_mtime_ns for path in Path("out").rglob("invoice.md")} == written

    assert main([*arguments, "--head", "no-such-commit"]) == 2


def test_changes_failures_and_missing_outputs_are_all_reported(documents, write_result, capsys):
    for stem in ("same", "changed", "lost", "partial", "unlisted"):
        write_result("base", stem)
    write_result("head", "same")
    write_result("head", "changed", "Other\n")
    write_result("head", "lost", None)
    write_result("head", "partial", status="partial")
    for side in ("base", "head"):
        write_result(side, "failed", status="failed")
    (documents / "never-reached.pdf").touch()

    assert compare() == 1
    printed = capsys.readouterr().out
    assert "-Text\n+Other\n" in printed
    assert "same.pdf" not in printed
    assert printed.endswith("6 of 7 documents differ or failed.\n")


@pytest.mark.parametrize("flag", ["--json", "--chunks"])
@pytest.mark.parametrize(
    ("blocks", "exit_code"),
    [
        ([{"text": "a", "label": "1", "new": 1}, {"text": "b", "new": 2}], 0),
        ([{"text": "a", "label": "1"}, {"text": "b", "label": "2"}], 1),
        ([{"text": "a"}, {"text": "b"}], 1),
        ([{"text": "a", "label": "1"}, {"text": "c"}], 1),
    ],
    ids=["new field", "old field in a new place", "removed field", "changed value"],
)
def test_only_fields_that_the_base_never_writes_are_ignored(write_result, flag, blocks, exit_code):
    write_result("base", "a", data={"blocks": [{"text": "a", "label": "1"}, {"text": "b"}]})
    write_result("head", "a", data={"blocks": blocks})
    assert compare() == 0
    assert compare(flag) == exit_code


def test_images_are_compared_by_their_bytes(write_result):
    for side in ("base", "head"):
        write_result(side, "a")
        Path(side, "a/images").mkdir()
        Path(side, "a/images/page-1-1.png").write_text(side)
    assert compare() == 0
    assert compare("--images") == 1


def test_both_sides_are_scored(write_result, capsys):
    write_result("base", "a", "one two three wrong")
    write_result("head", "a", "one two three four")
    write_result("base", "b", "five")
    write_result("head", "b", None)
    Path("truth").mkdir()
    Path("truth/a.md").write_text("one two three four")
    Path("truth/b.md").write_text("five")
    Path("count.py").write_text(
        "import pathlib, sys\nprint(len(list(pathlib.Path(sys.argv[1]).rglob('*.md'))))"
    )

    compare("--truth", "truth", "--scorer", f"'{sys.executable}' count.py")
    printed = capsys.readouterr().out
    assert "0.750  1.000  +0.250  a.pdf\n1.000  0.000  -1.000  b.pdf\n" in printed
    assert "0.875  0.500  -0.375  mean of 2\n" in printed
    assert "base: 2\nhead: 1\n" in printed
    assert compare("--scorer", f"'{sys.executable}' absent.py {{}}") == 2


@pytest.mark.parametrize(
    ("markdown", "expected", "score"),
    [
        ("one\ntwo", "one  two", 1),
        ("two one", "one two", 0.5),
        ("## Title", "# Title", 0.5),
        ("采购合同", "采购合约", 0.75),
    ],
)
def test_similarity_counts_words_order_and_markup_but_not_spacing(markdown, expected, score):
    assert similarity(markdown, expected) == score
