"""Corrections, search and downloads, through the viewer's routes."""

import io
import json
import zipfile
from contextlib import contextmanager

from fastapi.testclient import TestClient

from pagelift.pipeline import Box
from pagelift.pipeline.document.findings import Finding, FindingCode
from pagelift.web.service import create_service
from pagelift.web.ui.routes import viewer_routes
from pagelift.web.ui.user_jobs import UserJobs
from pagelift.web.ui.visitors import COOKIE
from tests.web.ui.doubted import MISREAD, doubted_job


@contextmanager
def visiting(open_queue):
    with open_queue() as queue:
        app = create_service(queue)
        app.include_router(viewer_routes(UserJobs(queue)))
        yield TestClient(app, cookies={COOKIE: "ada"}), queue


def correction(item, text):
    """Of the item's first marked passage."""
    (excerpt,) = item["excerpts"]
    passage = next(passage for passage in excerpt["passages"] if passage["marks"])
    edit = {"block": excerpt["block"], "cell": passage["cell"], "text": text, "was": passage["text"]}
    return {"finding": {"page": item["page"], "index": item["index"]}, "edits": [edit]}


def test_corrections_settle_findings_outlive_a_restart_and_are_in_every_download(open_queue):
    with visiting(open_queue) as (client, queue):
        job_id = doubted_job(queue, "ada")
        job = f"/ui/jobs/{job_id}"
        table, paragraph = client.get(f"{job}/review_items").json()
        assert paragraph["excerpts"][0]["passages"][0]["html"] == MISREAD.replace("18", "<mark>18</mark>")
        client.post(f"{job}/decisions", json=correction(paragraph, "It loses <b>13</b>\0 *litres*."))
        assert queue.view(job_id).job.needs_review == [1]
        client.post(f"{job}/decisions", json=correction(table, "=Gusty"))
    with visiting(open_queue) as (client, queue):
        assert client.get(f"/jobs/{job_id}").json()["needs_review"] == []
        document = queue.document(job_id)
        stored = client.get(f"/jobs/{job_id}/result?format=json").json()
        assert [each["resolution"] for each in stored["pages"][0]["findings"]] == ["corrected"] * 2
        assert [block["is_doubtful"] for block in stored["blocks"] if "is_corrected" in block] == [False] * 2
        assert [cell.text for cell in document.tables[0].cells if cell.is_corrected] == ["=Gusty"]
        assert "<b>" not in document.markdown.replace("\\<", "") and r"\*litres\*" in document.markdown
        for route in (job, f"/jobs/{job_id}"):
            for name in ("markdown", "json", "chunks", "text", "html"):
                assert "Gusty" in client.get(f"{route}/result?format={name}").text
        book = zipfile.ZipFile(io.BytesIO(client.get(f"{job}/result?format=xlsx").content))
        assert any(b"=Gusty" in book.read(name) for name in book.namelist())
        assert client.get(f"{job}/result?format=pdf").content.startswith(b"%PDF")
        assert '"\'=Gusty"' in client.get(f"{job}/tables/1").text
        (hit,) = client.get(f"{job}/search", params={"words": "LOSES  <b>"}).json()["entries"]
        assert "<mark>loses &lt;b&gt;</mark>" in hit["excerpts"][0]["passages"][0]["html"]

        client.delete(f"{job}/decisions/last")
        assert "Windy" in client.get(f"{job}/tables/1").text
        assert client.get(f"/jobs/{job_id}").json()["needs_review"] == [1]

        archive = zipfile.ZipFile(
            io.BytesIO(client.post("/ui/jobs/batch", json=[job_id, doubted_job(queue, "ada")]).content)
        )
        assert [each["folder"] for each in json.loads(archive.read("index.json"))] == ["pond", "pond-2"]
        assert MISREAD not in archive.read("pond/pond.md").decode()
        assert MISREAD in archive.read("pond-2/pond-2.md").decode()


def test_a_line_that_was_not_read_is_typed_into_its_place(open_queue):
    with visiting(open_queue) as (client, queue):
        job_id = doubted_job(queue, "ada")
        before = queue.document(job_id)
        title = next(block for block in before.blocks if block.kind == "title")
        x0, _, x1, y1 = title.bbox
        before.pages[0].add_finding(
            Finding.of(FindingCode.TEXT_UNREAD, "a line", Box(x0, y1 + 2, x1, y1 + 6))
        )
        queue.store.save_document(job_id, before)
        assert client.get(f"/ui/jobs/{job_id}/review_items").json()[2]["excerpts"][0]["block"] is None
        typed = {"finding": {"page": 1, "index": 2}, "edits": [{"block": None, "text": "A first report"}]}
        statuses = [client.post(f"/ui/jobs/{job_id}/decisions", json=typed).status_code for _ in range(2)]
        after = queue.document(job_id)
        assert statuses == [204, 422]
        assert after.markdown == before.markdown.replace("Ponds\n\n", "Ponds\n\nA first report\n\n", 1)
        assert before.tables[0].caption and after.tables[0].caption == before.tables[0].caption


def test_only_the_owner_decides_and_only_on_what_is_there(open_queue):
    with visiting(open_queue) as (client, queue):
        job_id = doubted_job(queue, "ada")
        job = f"/ui/jobs/{job_id}"
        table = client.get(f"{job}/review_items").json()[0]["excerpts"][0]["block"]
        edits = [{"block": 999}, {"block": table}, {"block": table, "cell": 999}, {"block": 0, "cell": 0}]
        edits += [{"block": 0, "was": "An older title"}, {"block": None}]
        wrong = [
            {},
            {"finding": {"page": 2, "index": 0}},
            *({"edits": [edit | {"text": "a"}]} for edit in edits),
        ]
        assert {client.post(f"{job}/decisions", json=each).status_code for each in wrong} == {422}
        client.cookies.set(COOKIE, "another")
        replies = [
            client.post(f"{job}/decisions", json={"finding": {"page": 1, "index": 0}}),
            client.delete(f"{job}/decisions/last"),
            client.post("/ui/jobs/batch", json=[job_id]),
            *(client.get(f"{job}/{route}") for route in ("search?words=a", "tables/1", "downloads")),
        ]
        assert {reply.json()["code"] for reply in replies} == {"job_not_found"}
        assert queue.view(job_id).job.decisions == ()
