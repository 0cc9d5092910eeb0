"""The service's own routes, over real sockets and real page workers."""

import errno
import io
import json
import zipfile
from concurrent.futures import Future
from urllib.parse import unquote

import httpx
import pymupdf
import pytest
from loguru import logger

from pagelift.pipeline import Document
from tests.fixtures import PROSE, SAMPLE, prose_pdf, wait_until
from tests.web.servers import stalled_post

ONE = prose_pdf().tobytes()
LONG = prose_pdf(439, is_ruled=True).tobytes()
LOCKED = prose_pdf().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="owner")


class Idle:
    """A parser that never gets anywhere."""

    is_healthy = False

    def submit(self, *_, **__):
        return Future()


def post(client, route, content=ONE, name="a.pdf", **fields):
    return client.post(route, files={"file": (name, content)}, data=fields)


def files_kept(tmp_path):
    return list((tmp_path / "data/jobs").iterdir())


def test_word_boxes_and_the_searchable_pdf(client):
    assert "lines" not in post(client, "/parse", format="json").json()["pages"][0]
    page = post(client, "/parse", format="json", word_boxes="true").json()["pages"][0]
    assert page["lines"][0]["words"][0]["text"] == "This"
    reply = post(client, "/parse", LOCKED, format="pdf", password="sesame")
    assert reply.headers["content-type"] == "application/pdf"
    assert pymupdf.open("pdf", reply.content).needs_pass
    refused = post(client, "/parse", b"<!doctype html><p>Tides</p>", "a.html", format="pdf")
    assert (refused.status_code, refused.json()["code"]) == (422, "unsupported_format")


def test_parse_answers_in_each_format_and_keeps_nothing(client, parser, tmp_path):
    wanted = parser.parse(SAMPLE, pages="1,3")
    replies = {
        f: post(client, "/parse", SAMPLE.read_bytes(), "sample.pdf", pages="1,3", format=f)
        for f in ("markdown", "json", "zip", "chunks")
    }
    assert (replies["markdown"].text, replies["json"].text) == (wanted.markdown, wanted.to_json())
    assert {reply.headers["x-pagelift-status"] for reply in replies.values()} == {"partial"}
    assert {reply.headers["x-pagelift-needs-review"] for reply in replies.values()} == {"3"}
    archive = zipfile.ZipFile(io.BytesIO(replies["zip"].content))
    assert set(archive.namelist()) == {
        f"sample/{name}" for name in ("sample.md", "sample.json", *wanted.images)
    }
    assert json.loads(replies["chunks"].text.splitlines()[0])["id"] == wanted.chunks()[0].id
    assert files_kept(tmp_path) == []


@pytest.mark.parametrize(
    ("name", "stem"),
    [("合同 2026.pdf", "合同 2026"), ("../../etc/x.pdf", "x"), ("C:\\a\\b.pdf", "b"), ("..", "document")],
)
def test_a_file_name_comes_back_intact_and_safe(client, name, stem):
    reply = post(client, "/parse?format=zip", name=name)
    assert unquote(reply.headers["content-disposition"].partition("UTF-8''")[2]) == f"{stem}.zip"
    assert f"{stem}/{stem}.md" in zipfile.ZipFile(io.BytesIO(reply.content)).namelist()


def test_a_job_streams_its_pages_and_then_gives_its_result(client):
    reply = post(client, "/jobs", prose_pdf(3).tobytes())
    assert (reply.status_code, reply.json()["pages_total"]) == (202, 3)
    job = reply.headers["location"]
    events = [part.split("\ndata: ") for part in client.get(f"{job}/events").text.strip().split("\n\n")]
    pages = {
        page["number"]: page["markdown"]
        for kind, data in events
        if kind == "event: page"
        for page in [json.loads(data)]
    }
    assert pages == {n: f"This is sheet {n}. {PROSE}\n" for n in (1, 2, 3)}
    assert json.loads(events[-1][1]) == client.get(job).json()
    assert (client.get(job).json()["status"], client.get(job).json()["pages_done"]) == ("done", 3)
    assert Document.model_validate_json(client.get(f"{job}/result?format=json").text).file_name == "a.pdf"
    assert 'pagelift_jobs_total{outcome="complete"} 1.0' in client.get("/metrics").text


def test_one_page_goes_ahead_of_a_long_upload_and_deleting_that_stops_it(client, parser, tmp_path):
    job = post(client, "/jobs", LONG).headers["location"]
    wait_until(lambda: client.get(job).json()["pages_done"])
    before = client.get(job).json()["pages_done"]
    assert PROSE in post(client, "/parse").text
    assert client.get(job).json()["pages_done"] - before < 14
    assert client.get(f"{job}/result").status_code == 409
    assert (client.delete(job).status_code, client.get(job).status_code) == (204, 404)
    wait_until(lambda: not parser._in_flight, 10)
    assert files_kept(tmp_path) == []


def test_a_caller_who_hangs_up_stops_the_work(start, tmp_path):
    client = start(parser=Idle())
    with pytest.raises(httpx.ReadTimeout):
        client.post("/parse", files={"file": ("a.pdf", ONE)}, timeout=3)
    wait_until(lambda: not client.queue.count("running") and not files_kept(tmp_path))


@pytest.mark.parametrize(
    ("content", "fields", "code", "cause"),
    [
        (b"", {}, "file_empty", "a.pdf: the file is empty"),
        (b"<html>", {}, "unsupported_format", "an HTML page"),
        (SAMPLE.read_bytes()[:60_000], {}, "file_damaged", "cut short"),
        (LOCKED, {}, "password_required", "needs a password; send it in the field `password`"),
        (LOCKED, {"password": "no"}, "wrong_password", "the field `password`"),
        (ONE, {"pages": "9"}, "no_pages_selected", "the last page is 1"),
        (ONE, {"pages": "x"}, "invalid_field", "no page or range"),
        (ONE, {"mode": "vlm"}, "mode_unavailable", "runs no model"),
        (
            LONG,
            {},
            "too_many_pages",
            "439 pages, and this server takes 100 in one job; select fewer with the field",
        ),
    ],
    ids=range(9),
)
def test_a_bad_file_or_field_is_a_422_that_names_the_cause(start, tmp_path, content, fields, code, cause):
    reply = post(start(max_pages=100), "/jobs", content, **fields)
    assert (reply.status_code, reply.json()["code"], files_kept(tmp_path)) == (422, code, [])
    assert cause in reply.json()["detail"]
    assert str(tmp_path) not in reply.text and "--" not in reply.text


def test_errors_that_the_framework_raises_have_codes_too(client, monkeypatch):
    monkeypatch.setattr(client.queue.store, "of_group", lambda _: 1 / 0)
    replies = [
        client.get("/nowhere"),
        client.get("/parse"),
        client.post("/jobs"),
        client.post("/jobs", content=b"x", headers={"Content-Type": "multipart/form-data"}),
        client.get("/jobs/x/events"),
        client.get("/tasks/x"),
    ]
    assert [(reply.status_code, reply.json()["code"]) for reply in replies] == [
        (404, "route_not_found"),
        (405, "method_not_allowed"),
        (422, "invalid_field"),
        (400, "bad_request"),
        (404, "job_not_found"),
        (500, "internal_error"),
    ]
    assert all(reply.json()["detail"] for reply in replies)


def test_a_job_tells_its_findings_and_the_pages_to_review(client):
    job = post(client, "/jobs", SAMPLE.read_bytes(), pages="3").headers["location"]
    events = client.get(f"{job}/events").text
    page = json.loads(events.partition("event: page\ndata: ")[2].splitlines()[0])
    assert [(each["code"], each["severity"]) for each in page["findings"]] == [("no_text_layer", "loss")]
    assert client.get(job).json()["needs_review"] == [3]
    assert page["needs_review"] is True
    wait_until(lambda: "pagelift_jobs_needing_review_total 1.0" in client.get("/metrics").text)
    assert post(client, "/parse").headers["x-pagelift-needs-review"] == ""


def test_deleting_a_job_ends_its_stream_with_a_coded_error(start):
    client = start(parser=Idle())
    job = post(client, "/jobs").headers["location"]
    with client.stream("GET", f"{job}/events") as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: status"
        client.delete(job)
        *_, event, data, _ = lines
    assert (event, json.loads(data.removeprefix("data: "))["code"]) == ("event: error", "job_not_found")


def test_a_password_is_used_and_never_stored(client, tmp_path):
    job = post(client, "/jobs", LOCKED, password="sesame").headers["location"]
    client.get(f"{job}/events")
    assert PROSE in client.get(f"{job}/result").text
    assert not any(
        b"sesame" in path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file()
    )
    assert "sesame" not in client.post("/jobs", data={"password": "sesame"}).text


def test_an_upload_that_is_too_large_is_refused_whether_or_not_it_states_its_size(start):
    client = start(max_upload_mb=1)
    reply = post(client, "/parse", bytes(2**21))
    assert (reply.status_code, reply.json()["code"]) == (413, "upload_too_large")
    assert "limit of 1 MB" in reply.text and "--" not in reply.text
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert client.post("/jobs", content=iter([head, *[bytes(2**18)] * 8]), headers=headers).status_code == 413


def test_a_full_queue_says_when_to_retry_and_jobs_know_their_place(start, monkeypatch):
    monkeypatch.setattr("pagelift.web.jobs.queue.MAX_RUNNING", 1)
    client = start(parser=Idle(), max_queue=2)
    *accepted, refused = (post(client, "/jobs") for _ in range(4))
    assert [reply.json()["queue_position"] for reply in accepted] == [None, 1, 2]
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
    client.delete(accepted[0].headers["location"])
    assert [client.get(r.headers["location"]).json()["queue_position"] for r in accepted[1:]] == [None, 1]
    assert client.get("/health").status_code == 503


@pytest.mark.parametrize("route", ["/parse", "/jobs"])
def test_a_part_that_would_be_dropped_is_refused(client, tmp_path, route):
    first = ("file", ("a.pdf", ONE))
    replies = [
        client.post(route, files=[first, ("file", ("b.pdf", ONE))]),
        client.post(route, files=[first, ("file2", ("b.pdf", ONE))]),
        client.post(route, files=[first], data={"pages": ["2", "1"]}),
    ]
    assert [(reply.status_code, reply.json()["code"]) for reply in replies] == [(422, "invalid_field")] * 3
    assert "more than one file" in replies[0].json()["detail"]
    assert files_kept(tmp_path) == []


@pytest.mark.parametrize("route", ["/parse", "/jobs", "/file_parse", "/tasks"])
def test_a_stalled_upload_is_answered_and_closed(start, route):
    reply = stalled_post(str(start(stall_seconds=0.1).base_url), route)
    assert reply.startswith("HTTP/1.1 408") and "connection: close" in reply
    assert "upload_stalled" in reply and "for 0.1 s" in reply


def test_waiting_for_a_result_is_no_stall(start):
    client = start(parser=Idle(), stall_seconds=0.5)
    with pytest.raises(httpx.ReadTimeout):
        client.post("/parse", files={"file": ("a.pdf", ONE)}, timeout=2)


@pytest.mark.parametrize("step", ["submit", "_parse"])
def test_an_internal_error_is_logged_with_its_traceback_and_without_the_password(client, monkeypatch, step):
    def faulty_step(*_, password=None, **__):
        return {}[bool(password)]

    monkeypatch.setattr(client.queue.parser, step, faulty_step)
    lines = []
    sink = logger.add(lines.append)
    reply = post(client, "/parse", LOCKED, password="sesame")
    logger.remove(sink)
    assert (reply.status_code, reply.json()["code"]) == (500, "internal_error")
    assert "in faulty_step" in "".join(lines)
    assert "sesame" not in "".join(lines) and "faulty_step" not in reply.text


@pytest.mark.parametrize("step", ["save_input", "save_document"])
def test_a_full_disk_fails_that_job_alone(client, monkeypatch, tmp_path, step):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(client.queue.store, step, full)
        reply = post(client, "/parse")
    assert (reply.status_code, files_kept(tmp_path)) == (507, [])
    assert "No space left" in reply.json()["detail"]
    assert post(client, "/parse").status_code == 200
