"""The Python API on real files and real page workers, without a model."""

import asyncio
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pymupdf
import pytest

from pagelift.pipeline import Document, EngineError, InputError, Kind, Parser
from pagelift.pipeline.readers.registry import READERS, reader_module
from pagelift.pipeline.runtime.launch import FORK_SERVER
from tests.fixtures import PROSE, SAMPLE, add_scan, picture_of, png, prose_pdf, saved, wait_until


@pytest.fixture(scope="module")
def sample(text_parser):
    return text_parser.parse(SAMPLE)


def test_the_sample_in_text_mode(sample):
    for expected in [
        "# Evaporation from Garden Ponds\n\n## 1 Introduction\n",
        "### 2.1 Measurements\n",
        "is **made up**.",
        "each morning, always before",
        "- the level, read from a fixed ruler;\n- the temperature",
        "the later months are a fair test",
        "| Windy | 9.75 | 5.8 | 5.5 |",
        ".png)\n\nFigure 1: The loss through the year.",
        "```\ndef daily_loss(wind, saturated, actual):\n    if actual >= saturated:\n        return 0.0\n",
        "1. Switch off the fountain and the pump.\n2. Mark",
        "小池塘在干燥的天气里每天都会失去一些水。本文给出一个简单的方法，用风速和空气湿度来估计蒸发量。如果水位",
    ]:
        assert expected in sample.markdown
    assert "Pagelift sample" not in sample.markdown
    assert any(block.kind is Kind.PAGE_HEADER and "Pagelift sample" in block.text for block in sample.blocks)


def test_text_mode_reports_what_it_could_not_read(sample):
    assert sample.status == "partial"
    assert [page.status for page in sample.pages] == ["read", "read", "unread"]
    assert not sample.pages[0].warnings
    assert [block.text for block in sample.blocks if block.kind is Kind.FORMULA] == [
        "E = (a + bu)(e_{s}-e_{a})",
        r"M = \frac{1}{n}\sum_{i = 1}^{n}E_{i}",
    ]


def test_the_json_keeps_the_contract_and_loads_back(sample):
    data = json.loads(sample.to_json())
    assert (data["schema_version"], data["status"]) == (1, "partial")
    assert data["pages"][1] == {
        "number": 2,
        "width": 595.28,
        "height": 841.89,
        "status": "read",
        "coverage": 1,
        "warnings": [],
        "findings": [],
    }
    title = next(block for block in data["blocks"] if block["text"] == "Evaporation from Garden Ponds")
    assert (title["source"], title["confidence"]) == ("text_layer", 1)
    assert title["locations"] == [{"page": 1, "bbox": pytest.approx([151, 73, 444, 91], abs=4)}]
    assert Document.model_validate(data).markdown == sample.markdown


def test_a_range_is_clamped_and_keeps_the_files_page_numbers(text_parser, tmp_path):
    path = saved(prose_pdf(3), tmp_path / "a.pdf")
    document = text_parser.parse(path, pages="2-99")
    assert [page.number for page in document.pages] == [block.page for block in document.blocks] == [2, 3]
    with pytest.raises(InputError, match="the last page is 3"):
        text_parser.parse(path, pages="7-9")


def test_a_file_that_changed_is_read_anew(text_parser, tmp_path):
    for count in (1, 2):
        assert len(text_parser.parse(saved(prose_pdf(count), tmp_path / "a.pdf")).pages) == count


def locked(path):
    return saved(
        prose_pdf(), path, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="owner"
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.mkdir(), "not a regular file"),
        (lambda path: path.write_text("Dear reader,"), "not a PDF"),
        (lambda path: path.write_text("<!DOCTYPE html><p>404"), "an HTML page"),
        (lambda path: path.write_bytes(b"%PDF-1.7\n"), "cut short"),
        (lambda path: path.write_bytes(SAMPLE.read_bytes()[:60_000]), "cut short"),
        (lambda path: path.write_bytes(png(picture_of(prose_pdf()[0]))[:3000]), "cut short"),
        (
            lambda path: path.write_text("\ufeff<?xml version='1.0'?>\n<!-- a -->\n<html>%PDF-"),
            "an HTML page",
        ),
        (locked, "needs a password"),
    ],
)
def test_bad_input_names_file_and_cause(text_parser, tmp_path, make, cause):
    make(tmp_path / "bad.pdf")
    with pytest.raises(InputError, match=rf"bad\.pdf: .*{cause}.*; "):
        text_parser.parse(tmp_path / "bad.pdf")


def test_passwords(text_parser, tmp_path):
    path = locked(tmp_path / "a.pdf")
    assert PROSE in text_parser.parse(path, password="sesame").markdown
    with pytest.raises(InputError, match="password is wrong"):
        text_parser.parse(path, password="barley")


def test_auto_needs_no_torch_and_no_weights_for_a_sound_text_layer(tmp_path):
    pdf = prose_pdf()
    pdf.new_page()
    script = """
import sys, psutil
from pagelift.pipeline import Parser
with Parser(model="./absent") as parser:
    print([page.status for page in parser.parse(sys.argv[1]).pages])
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    print(any("torch" in mapping.path for process in processes for mapping in process.memory_maps()))
print(psutil.Process().children())
"""
    command = [sys.executable, "-c", script, saved(pdf, tmp_path / "a.pdf")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("['read', 'blank']\nFalse\n[]\n", "")


def test_a_model_that_cannot_start_fails_only_the_documents_that_need_it(tmp_path):
    scan = pymupdf.open()
    add_scan(scan, prose_pdf()[0])
    with Parser(model=tmp_path / "absent") as parser:
        with pytest.raises(EngineError, match="no model folder"):
            parser.parse(saved(scan, tmp_path / "scan.pdf"))
        assert parser.parse(saved(prose_pdf(), tmp_path / "a.pdf")).status == "complete"


def test_a_worker_that_died_while_idle_costs_nothing(tmp_path):
    path = saved(prose_pdf(), tmp_path / "a.pdf")
    with Parser(mode="text") as parser:
        parser.parse(path)
        workers = [psutil.Process(worker._process.pid) for worker in parser._workers._idle]
        assert workers
        for worker in workers:
            worker.kill()
        wait_until(lambda: all(w.status() == psutil.STATUS_ZOMBIE and w.num_threads() == 1 for w in workers))
        assert parser.parse(path).status == "complete"


def test_the_fork_server_has_one_thread_whichever_readers_it_imports(text_parser):
    worker = FORK_SERVER.worker([reader_module(format) for format in READERS])
    try:
        server = psutil.Process(worker._process.pid).parent()
        assert server.pid == os.getpid() or server.num_threads() == 1  # where nothing forks, there is none
    finally:
        worker.stop()


def test_the_public_names_are_imported_on_first_use():
    script = """
import sys, pagelift.app.cli
from pagelift import pipeline, vlm_engine
print({"numpy", "pydantic", "typer"} & set(sys.modules), hasattr(pipeline, "absent"))
print(all(set(each.__all__) <= set(dir(each)) for each in (pipeline, vlm_engine)))
from pagelift.pipeline import *
from pagelift.vlm_engine import *
print(Parser.__name__, pipeline.__version__[0].isdigit())
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output == "set() False\nTrue\nParser True\n"


def test_many_threads_and_tasks_each_get_their_own_document(text_parser, tmp_path):
    paths = [saved(prose_pdf(count), tmp_path / f"{count}.pdf") for count in range(1, 7)] * 4

    async def gathered():
        return await asyncio.gather(*map(text_parser.parse_async, paths))

    with ThreadPoolExecutor(len(paths)) as threads:
        for documents in (threads.map(text_parser.parse, paths), asyncio.run(gathered())):
            assert [document.markdown.count(PROSE) for document in documents] == [1, 2, 3, 4, 5, 6] * 4


def test_cancelling_the_task_stops_the_work(text_parser, tmp_path):
    pdf = prose_pdf(is_ruled=True)
    while len(pdf) < 2000:  # far quicker than writing each page
        pdf.insert_pdf(pymupdf.open("pdf", pdf.tobytes()))
    path = saved(pdf, tmp_path / "a.pdf")
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(text_parser.parse_async(path), 0.5))
    wait_until(lambda: not text_parser._in_flight, 20)


def test_a_document_can_be_pickled_with_its_figures(sample):
    assert sample.images and pickle.loads(pickle.dumps(sample)) == sample


def test_a_journal_gives_back_the_same_document_and_only_of_the_same_file(text_parser, tmp_path, monkeypatch):
    first = text_parser.submit(SAMPLE, pages="1-2", journal=tmp_path / "kept").result()
    with monkeypatch.context() as patch:
        patch.setattr(text_parser._workers, "analyse", None)
        second = text_parser.submit(SAMPLE, pages="1-2", journal=tmp_path / "kept").result()
    assert (second.to_json(), second.images) == (first.to_json(), first.images)
    other = saved(prose_pdf(), tmp_path / "a.pdf")
    assert PROSE in text_parser.submit(other, journal=tmp_path / "kept").result().markdown
