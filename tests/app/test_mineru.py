"""MinerU's command line and Python interface."""

import asyncio
import json

import pymupdf
import pytest
from loguru import logger
from typer.testing import CliRunner

from pagelift.app.commands.registry import build_cli
from pagelift.app.mineru import MakeMode, aio_do_parse, do_parse, read_fn
from pagelift.app.mineru.run import engine_settings
from pagelift.pipeline import InputError, Page
from pagelift.web.mineru.options import BACKENDS, Options
from tests.fixtures import PROSE, SAMPLE, new_pdf, prose_pdf, saved

ENDINGS = (
    ".md",
    "_content_list.json",
    "_content_list_v2.json",
    "_middle.json",
    "_model.json",
    "_layout.pdf",
    "_origin.pdf",
)


def mineru(*arguments):
    return CliRunner().invoke(build_cli(), ["mineru", *map(str, arguments)])


def test_the_command_writes_minerus_folder_for_each_document_of_a_folder(tmp_path):
    pdf = prose_pdf(2)
    pdf[1].set_rotation(90)
    saved(pdf, tmp_path / "a.pdf")
    (tmp_path / "notes.txt").write_text("skipped")
    done = mineru(
        "-p",
        tmp_path,
        "-o",
        tmp_path / "out",
        "-b",
        "pipeline",
        "-s",
        1,
        "-f",
        "False",
        "-l",
        "en",
        "--vram",
        8,
    )
    folder = tmp_path / "out/a/auto"
    assert (done.exit_code, "--vram" in done.stderr) == (0, True)
    assert {path.name for path in folder.iterdir()} == {"images", *(f"a{end}" for end in ENDINGS)}
    (layout,) = pymupdf.open(folder / "a_layout.pdf")
    ((block,),) = json.loads((folder / "a_model.json").read_text())
    assert block["content"] == f"This is sheet 2. {PROSE}"
    assert tuple(layout.get_drawings()[0]["rect"]) == pytest.approx((72, 123.6, 504.9, 182.8), abs=2)


@pytest.mark.parametrize(
    "flags", [["-b", "fast"], ["-s", "-1"], ["-f", "maybe"], ["-b", "vlm-http-client"], ["--dtype=int4"]]
)
def test_usage_errors_exit_with_2(tmp_path, flags):
    assert mineru("-p", SAMPLE, "-o", tmp_path, *flags).exit_code == 2


def test_a_remedy_names_what_this_command_takes(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGELIFT_MAX_PAGES", "1")
    done = mineru("-p", SAMPLE, "-o", tmp_path)
    assert (done.exit_code, "or raise PAGELIFT_MAX_PAGES" in done.stderr) == (1, True)


def test_the_status_line_names_the_pages_to_review_and_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    saved(prose_pdf(), tmp_path / "a.pdf")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(Page, "needs_review", True)
    done = mineru("-p", "~/a.pdf", "-o", "~/out", "-b", "pipeline", "--verbose")
    assert f"a.pdf: complete, needs review (page 1), written to {tmp_path}/out/a/auto" in done.stderr


def test_a_broken_document_in_a_folder_is_reported(tmp_path):
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "._other.pdf").touch()
    done = mineru("-p", tmp_path, "-o", tmp_path / "out", "-b", "pipeline")
    assert "empty.pdf: the file is empty" in done.stderr and "other" not in done.stderr


def test_every_backend_has_a_mode_and_a_folder():
    meanings = {(options.mode, options.folder) for options in (Options(backend=name) for name in BACKENDS)}
    assert meanings == {("auto", "auto"), ("auto", "hybrid_auto"), ("vlm", "vlm")}


def test_engine_keywords_are_obeyed_or_named(monkeypatch):
    monkeypatch.setenv("MINERU_MODEL_SOURCE", "modelscope")
    heard = []
    handler = logger.add(heard.append)
    settings = engine_settings(Options(), None, {"data_parallel_size": "2", "cache_max_entry_count": 0.5})
    logger.remove(handler)
    assert (settings.data_parallel_size, settings.model_source) == (2, "modelscope")
    assert "--cache-max-entry-count" in heard[0]


def test_do_parse_writes_what_is_asked_and_a_bad_file_costs_no_other(tmp_path):
    with pytest.raises(InputError, match=r"bad: .*not a PDF") as raised:
        do_parse(
            tmp_path,
            ["bad", "../good"],
            [b"notes", read_fn(SAMPLE)],
            ["en"] * 2,
            start_page_id=1,
            end_page_id=1,
            f_dump_orig_pdf=False,
        )
    assert raised.value.code == "unsupported_format"
    assert "```" in (tmp_path / "good/auto/good.md").read_text()
    assert not (tmp_path / "good/auto/good_origin.pdf").exists()
    (blank := new_pdf()).new_page()
    asyncio.run(aio_do_parse(tmp_path, ["b"], [blank.tobytes()], ["ch"], f_make_md_mode=MakeMode.NLP_MD))
    assert (tmp_path / "b/auto/b.md").read_text() == ""
