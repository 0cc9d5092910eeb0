"""The docs' examples run, their flags exist, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from tests.fixtures import prose_pdf, saved
from tests.mixed_folder import write_mixed_folder
from tests.released.surface import commands

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SEARCH = ROOT / "docs/search.md"  # its examples have a test of their own
RUNNERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"]}


def examples(page):
    return re.findall(
        r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page != SEARCH], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "reports").mkdir()
    for name in ("paper.pdf", "contract.pdf", "reports/a.pdf"):
        saved(prose_pdf(2), tmp_path / name)
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in examples(page):
        done = subprocess.run(
            [*RUNNERS[language], code], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, code + done.stderr


def test_the_search_example_cites_file_page_and_box(tmp_path, monkeypatch):
    write_mixed_folder(tmp_path / "inbox")
    monkeypatch.chdir(tmp_path)
    example = {}
    for _, code in examples(SEARCH):
        exec(code, example)

    def cited(question):
        chunk = example["search"](question)[0]
        return chunk.file_name, chunk.pages

    assert cited("What is the pilot's fee?") == ("tariff.pdf", [2])
    assert cited("Who keeps the lighthouse?") == ("minutes.docx", [1])
    assert cited("When does dredging begin?") == ("plan.pptx", [2])
    assert cited("ships of Oslo") == ("book.xlsx", [1])
    (words,) = pymupdf.open("inbox/tariff.pdf")[1].search_for("forty crowns")
    places = example["search"]("pilot")[0].locations
    assert any(pymupdf.Rect(place.bbox.grown(4)).contains(words) for place in places)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_flags_and_links_are_real(page):
    text, known = page.read_text(encoding="utf-8"), commands()
    for command, rest in re.findall(
        r"\bpagelift (parse|render|serve|ui|engine|mcp|doctor|download)\b([^`#\n]*)", text
    ):
        assert set(re.findall(r"--[\w-]+", rest)) <= {flag for each in known[command] for flag in each.opts}
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists() and (not anchor or anchor in anchors(path)), f"{target}#{anchor}"
