"""One bad page costs one page, and what is over a limit is refused."""

import random
import struct
import threading
import zlib
from unittest.mock import Mock

import psutil
import pytest
from PIL import Image

from pagelift.pipeline import InputError, Limits, Parser, parse
from pagelift.pipeline import parser as parser_module
from pagelift.pipeline.runtime import pool
from pagelift.vlm_engine.runtime.process import Worker
from tests.fixtures import PROSE, SAMPLE, picture_of, png, prose_pdf, saved


def test_a_page_of_countless_strokes_meets_the_cap_and_is_read_the_cheap_way(tmp_path):
    pdf = prose_pdf(3)
    strokes = "".join(
        f"{n % 500 + 50} {n // 500 * 0.9 + 50:.1f} m {n % 500 + 51} {n // 500 * 0.9 + 51:.1f} l S\n"
        for n in range(400_000)
    )
    stream = pdf[1].get_contents()[0]
    pdf.update_stream(stream, pdf.xref_stream(stream) + b"\n" + strokes.encode())
    with Parser(mode="text", layout="rules", limits=Limits(page_memory_mb=350)) as parser:
        document = parser.parse(saved(pdf, tmp_path / "a.pdf"))
    assert (document.status, document.markdown.count(PROSE)) == ("complete", 3)
    assert [len(page.warnings) for page in document.pages] == [0, 1, 0]
    assert "bare text stands in" in document.pages[1].warnings[0]
    assert "took over 350 MB" in document.pages[1].warnings[0]


@pytest.mark.parametrize(("harm", "cause"), [("kill", "crashed"), ("suspend", "ran for over")])
def test_a_page_that_kills_or_hangs_its_reader_twice_is_unread_and_the_rest_is_delivered(
    tmp_path, monkeypatch, harm, cause
):
    send, tries = Worker.send, []

    def sabotage(worker, message):
        task, arguments = message
        if task.startswith("analyse") and arguments[1] == 2:
            tries.append(task)
            (process := psutil.Process(worker._process.pid)).suspend()
            if harm == "kill":
                threading.Timer(0.2, process.kill).start()
            else:  # for this page alone, as the others may be slow on a busy machine
                threading.current_thread().is_hurried = True
        send(worker, message)

    class Deadline(Limits):
        def __getattribute__(self, name):
            is_hurried = name == "page_seconds" and vars(threading.current_thread()).get("is_hurried")
            return 0.3 if is_hurried else super().__getattribute__(name)

        def __reduce__(self):  # the workers get plain limits
            return Limits, ()

    monkeypatch.setattr(Worker, "send", sabotage)
    with Parser(mode="text", limits=Deadline()) as parser:
        document = parser.parse(saved(prose_pdf(2), tmp_path / "a.pdf"))
    assert [page.status for page in document.pages] == ["read", "unread"]
    assert (document.status, tries) == ("partial", ["analyse", "analyse_bare"])
    assert cause in document.pages[1].warnings[0]


def test_a_fault_of_ours_on_one_page_costs_that_page(text_parser, tmp_path, monkeypatch):
    extract = parser_module.extract_page
    monkeypatch.setattr(
        parser_module,
        "extract_page",
        lambda s, *rest: 1 / 0 if s.blocks and s.page.number == 1 else extract(s, *rest),
    )
    first, second = text_parser.parse(saved(prose_pdf(2), tmp_path / "a.pdf")).pages
    assert (first.status, second.status, "ZeroDivisionError" in first.warnings[0]) == ("unread", "read", True)


def huge_png(path):
    """Its header claims 10,000 megapixels."""
    content = bytearray(png(Image.new("L", (8, 8))))
    content[16:24] = struct.pack(">II", 100_000, 100_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)


def huge_file(path):
    with path.open("wb") as file:
        file.write(b"%PDF-1.7")
        file.truncate(10**10)


@pytest.mark.parametrize(("make", "remedy"), [(huge_png, "max_megapixels"), (huge_file, "max_file_mb")])
def test_what_is_over_a_limit_is_refused_from_its_head(text_parser, tmp_path, make, remedy):
    make(tmp_path / "a")
    with pytest.raises(InputError, match=remedy):
        text_parser.parse(tmp_path / "a")


def test_limits_can_be_set_and_hold_for_selected_pages_and_for_every_frame(tmp_path):
    small, large = Image.new("1", (100, 100), 1), Image.new("1", (2000, 1000), 1)
    small.save(tmp_path / "a.tif", save_all=True, append_images=[large])
    with Parser(mode="text", limits=Limits(max_pages=2, max_megapixels=1)) as parser:
        with pytest.raises(InputError, match="more pages than the limit of 2"):
            parser.parse(SAMPLE)
        assert len(parser.parse(saved(prose_pdf(3), tmp_path / "a.pdf"), pages="2-").pages) == 2
        assert parser.parse(tmp_path / "a.tif").pages[1].findings[0].code == "image_too_large"


def mutated(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 3, 20])):
        at = int(len(content) * chance.random() ** chance.choice([1, 4]))  # headers get more than their share
        change = chance.choice(
            [chance.randbytes(2), b"", b"9999999", b"-1", b"\xff" * 4, content[at : at + 90] * 2]
        )
        content[at : at + chance.choice([0, 2, len(change), 60])] = change
    return bytes(content[: chance.choice([None] * 5 + [len(content) // 2])])


@pytest.mark.parametrize("kind", ["PDF", "PNG", "JPEG", "TIFF", "WEBP", "GIF"])
def test_a_damaged_file_gives_a_result_or_a_clear_error(tmp_path, text_parser, kind):
    (pdf := prose_pdf(2)).set_toc([[1, "Start", 1]])
    whole = tmp_path / "whole"
    saved(pdf, whole, expand=255, no_new_id=True) if kind == "PDF" else picture_of(pdf[0], 30).save(
        whole, kind
    )
    chance, outcomes = random.Random(kind), set()
    paths = [tmp_path / str(number) for number in range(60 if kind == "PDF" else 15)]
    for path in paths:
        path.write_bytes(mutated(whole.read_bytes(), chance))
    for future in [text_parser.submit(path) for path in paths]:
        if error := future.exception():
            assert isinstance(error, InputError) and "; " in error.cause, repr(error)
            assert error.code != "internal_error", error.cause
            outcomes.add("refused")
        else:
            document = future.result()
            findings = [finding for page in document.pages for finding in page.findings]
            assert not [finding.message for finding in findings if finding.code == "internal_error"]
            assert all(page.warnings for page in document.pages if page.status == "unread")
    assert outcomes, "no mutation was harmful"


def test_a_worker_that_has_grown_with_use_is_replaced_and_no_page_notices(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "WORN_BYTES", 0)
    monkeypatch.setattr(pool, "WORN_TASKS", 2)
    monkeypatch.setattr(pool, "core_budget", lambda: 1)
    monkeypatch.setattr(pool.FORK_SERVER, "worker", spawn := Mock(wraps=pool.FORK_SERVER.worker))
    document = parse(saved(prose_pdf(3), tmp_path / "a.pdf"), mode="text")
    assert (spawn.call_count, [page.warnings for page in document.pages]) == (2, [[]] * 3)
