"""MinerU's routes, used as its clients use them."""

import base64
import io
import json
import os
import re
import subprocess
import zipfile

import httpx
import pymupdf
import pytest
from PIL import Image
from typer.testing import CliRunner

from pagelift.app.commands.registry import build_cli
from tests.fixtures import PROSE, SAMPLE, png, prose_pdf, wait_until
from tests.web.test_parse_api import LOCKED

PDF, ONE = SAMPLE.read_bytes(), prose_pdf().tobytes()
RETURNS = ("md", "middle_json", "model_output", "content_list", "images")
RAGFLOW_TYPES = {"text", "table", "image", "equation", "code", "list"}


def test_ragflow(client, tmp_path):
    assert client.head("/openapi.json").status_code == 200
    fields = {f"return_{name}": "True" for name in RETURNS} | {
        "response_format_zip": "True",
        "end_page_id": 1,
    }
    fields |= {
        "output_dir": str(tmp_path / "chosen"),
        "server_url": "http://127.0.0.1:1",
        "lang_list": "ch_lite",
    }
    fields |= {"backend": "vlm-vllm-async-engine", "parse_method": "auto", "formula_enable": "True"}
    reply = client.post(
        "/file_parse", files={"files": ("报告.pdf", PDF)}, data=fields, headers={"Accept": "application/json"}
    )
    assert (reply.headers["content-type"], reply.headers["x-mineru-task-status"]) == (
        "application/zip",
        "completed",
    )
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    items = json.loads(archive.read("报告/vlm/报告_content_list.json"))
    assert {item["type"] for item in items} - {"header", "footer", "page_number"} == RAGFLOW_TYPES
    assert all(0 <= edge <= 1000 for item in items for edge in item["bbox"])
    assert {"type": "text", "text": "1 Introduction", "text_level": 2, "page_idx": 0}.items() <= next(
        item for item in items if item.get("text") == "1 Introduction"
    ).items()
    table, figure = (next(item for item in items if item["type"] == kind) for kind in ("table", "image"))
    assert "<td>Windy</td><td>9.75</td>" in table["table_body"]
    assert figure["image_caption"] == ["Figure 1: The loss through the year."]
    assert Image.open(archive.open(f"报告/vlm/{table['img_path']}")).format == "JPEG"
    assert f"]({figure['img_path']})" in archive.read("报告/vlm/报告.md").decode()
    assert not (tmp_path / "chosen").exists()


def test_dify(client):
    assert [client.get(path).status_code for path in ("/v1/health", "/docs")] == [404, 200]
    fields = {
        "backend": "pipeline",
        "return_content_list": "true",
        "return_images": "true",
        "start_page_id": 1,
        "end_page_id": 1,
    }
    (result,) = (
        client.post("/file_parse", files={"files": ("a.pdf", PDF, None)}, data=fields)
        .json()["results"]
        .values()
    )
    assert set(result) == {"md_content", "content_list", "images"}
    assert {item["page_idx"] for item in json.loads(result["content_list"])} == {0}
    for name, url in result["images"].items():
        assert (
            len(name) == 68
            and base64.b64decode(url.removeprefix("data:image/jpeg;base64,"))[:2] == b"\xff\xd8"
        )


def test_open_webui(client):
    fields = {"return_md": "true", "enable_ocr": "true", "language": "en", "model_version": "vlm"}
    body = client.post(
        "/file_parse", files={"files": ("a.pdf", ONE, "application/octet-stream")}, data=fields
    ).json()
    assert (body["backend"], body["status"], list(body["results"]["a"])) == (
        "hybrid-engine",
        "completed",
        ["md_content"],
    )
    assert PROSE in body["results"]["a"]["md_content"] and body["version"]


def test_a_client_that_sends_no_header_has_the_key_in_its_address(start):
    address = start(api_key="a/b").base_url
    files = {"files": ("a.pdf", ONE)}
    reply = httpx.post(f"http://any:a%2Fb@{address.host}:{address.port}/file_parse", files=files, timeout=60)
    assert PROSE in reply.json()["results"]["a"]["md_content"]


def test_a_task_of_two_files_with_one_name(client):
    health = client.get("/health").json()
    assert (health["status"], health["protocol_version"], health["max_concurrent_requests"] > 0) == (
        "healthy",
        2,
        True,
    )
    fields = {
        "response_format_zip": "true",
        "return_original_file": "true",
        "return_middle_json": "true",
        "start_page_id": 1,
    }
    reply = client.post(
        "/tasks",
        files=[("files", (name, prose_pdf(2).tobytes())) for name in ("a.pdf", "A.pdf")],
        data=fields,
    )
    task = reply.json()
    assert (reply.status_code, task["file_names"], task["queued_ahead"]) == (202, ["a", "A_2"], 0)
    wait_until(lambda: client.get(task["status_url"]).json()["status"] == "completed")
    archive = zipfile.ZipFile(io.BytesIO(client.get(task["result_url"]).content))
    (page,) = pymupdf.open("pdf", archive.read("A_2/hybrid_auto/A_2_origin.pdf"))
    (described,) = json.loads(archive.read("a/hybrid_auto/a_middle.json"))["pdf_info"]
    assert ("sheet 2" in page.get_text(), described["page_idx"], described["page_size"]) == (
        True,
        0,
        [595, 842],
    )
    assert "sheet 2" in described["para_blocks"][0]["lines"][0]["spans"][0]["content"]


def test_errors(client):
    def status(content=ONE, **fields):
        return client.post(
            "/file_parse", files=[("files", ("a.pdf", ONE)), ("files", ("b", content))], data=fields
        ).status_code

    assert [
        status(b"notes"),
        status(backend="fast"),
        status(start_page_id=-1),
        status(return_md="maybe"),
    ] == [400, 400, 400, 422]
    assert client.get("/health").json()["completed_tasks"] == 0
    assert client.get("/tasks/x").json() == {"detail": "Task not found", "code": "job_not_found"}
    scan = client.post("/file_parse", files={"files": ("a.pdf", PDF)}, data={"start_page_id": 2})
    assert (scan.status_code, scan.json()["message"]) == (409, "Task execution failed")
    assert scan.json()["code"] == "no_page_read"
    locked = client.post("/file_parse", files={"files": ("a.pdf", LOCKED)})
    assert (locked.status_code, locked.json()["code"]) == (400, "password_required")
    assert "decrypted copy" in locked.json()["detail"]


def test_the_pages_to_review_are_in_the_header_and_by_file_in_the_body(client):
    reply = client.post("/file_parse", files=[("files", ("a.pdf", ONE)), ("files", ("b.pdf", PDF))])
    assert reply.headers["x-pagelift-needs-review"] == "3"
    assert reply.json()["needs_review"] == {"a": [], "b": [3]}


@pytest.mark.skipif("MINERU_COMMAND" not in os.environ, reason="scripts/test-mineru-client installs MinerU")
@pytest.mark.parametrize(
    "flags", [[], ["-b", "pipeline"], ["-b", "vlm-engine", "--client-side-output-generation", "true"]]
)
def test_minerus_own_client_converts_through_us_and_draws_its_layout(client, tmp_path, flags):
    command = [
        os.environ["MINERU_COMMAND"],
        "-p",
        SAMPLE,
        "-o",
        tmp_path,
        "-e",
        "1",
        "--api-url",
        str(client.base_url),
    ]
    subprocess.run([*command, *flags], check=True, timeout=300)
    (markdown,), (layout,) = (tmp_path.glob(f"sample/*/sample{end}") for end in (".md", "_layout.pdf"))
    assert "Evaporation from Garden Ponds" in markdown.read_text()
    assert len(pymupdf.open(layout)[0].get_drawings()) > len(pymupdf.open(SAMPLE)[0].get_drawings()) + 10


def test_our_command_as_a_client(client, tmp_path):
    arguments = [
        "mineru",
        "-p",
        SAMPLE,
        "-o",
        tmp_path,
        "-e",
        "0",
        "-t",
        "false",
        "--api-url",
        client.base_url,
    ]
    assert CliRunner().invoke(build_cli(), list(map(str, arguments))).exit_code == 0
    markdown = (tmp_path / "sample/hybrid_auto/sample.md").read_text()
    assert "Windy" not in markdown
    assert all(
        (tmp_path / "sample/hybrid_auto" / path).exists() for path in re.findall(r"images/\w+.jpg", markdown)
    )


def test_a_file_without_pages_to_draw_gives_every_file_but_the_pdfs(client):
    picture = base64.b64encode(png(Image.new("RGBA", (9, 7), "red"))).decode()
    page = "<html><h1>Fees</h1><table><tr><th>Item<th>Fee<tr><td>Wool<td>3</table>"
    page += f'<img src="data:image/png;base64,{picture}">'
    fields = {f"return_{name}": "True" for name in (*RETURNS, "original_file")}
    reply = client.post(
        "/file_parse",
        files={"files": ("a.html", page.encode())},
        data=fields | {"response_format_zip": "True"},
    )
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    heading, table, image = json.loads(archive.read("a/hybrid_auto/a_content_list.json"))
    assert (heading["text"], heading["bbox"], table["img_path"]) == ("Fees", [0, 0, 0, 0], "")
    assert "<td>Wool</td>" in table["table_body"]
    assert Image.open(archive.open(f"a/hybrid_auto/{image['img_path']}")).size == (9, 7)
    assert not [name for name in archive.namelist() if name.endswith(".pdf")]
