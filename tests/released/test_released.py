import json
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

import httpx
import jsonschema
import pytest

from pagelift.app.bulk.manifest import Manifest
from pagelift.pipeline import Document
from pagelift.pipeline.inspector import Inspector
from pagelift.web.jobs.job import JobLimits
from pagelift.web.jobs.queue import JobQueue
from pagelift.web.jobs.store import JobStore
from pagelift.web.service import create_service
from tests.fixtures import COMMAND, PROSE, SAMPLE, wait_until
from tests.released.surface import RELEASED, SCHEMA, schema, surface
from tests.web.servers import serving

FORMAT_1 = Path(__file__).with_name("format-1")
# The same format number, with its later additions: findings, word boxes, receipts, decisions and journals.
WITH_FINDINGS = Path(__file__).with_name("format-1-findings")
UPDATE = "run `python -m tests.released.update`"


def test_all_that_was_released_is_still_there_and_what_is_new_is_listed():
    released, now = set(RELEASED.read_text().splitlines()), set(surface())
    assert released - now == set()
    assert now - released == set(), UPDATE


def test_the_reference_names_all_that_is_public():
    reference = set(re.findall(r"[-\w/{}]+", SCHEMA.with_name("reference.md").read_text()))
    for line in surface():
        kind, name, *rest = re.split(r"[ .(]", line)
        word = rest[-1] if rest and kind in ("command", "route") else name
        if kind not in ("engine", "manifest", "reply") and name != "mineru":
            assert word.replace("--no-", "--") in reference, line


def test_the_published_schema_is_current_and_holds_old_documents_and_new(text_parser):
    assert SCHEMA.read_text(encoding="utf-8") == schema(), UPDATE
    for text in (
        (FORMAT_1 / "document/document.json").read_text(encoding="utf-8"),
        (WITH_FINDINGS / "output/harbour/harbour.json").read_text(encoding="utf-8"),
        text_parser.parse(SAMPLE).to_json(),
    ):
        jsonschema.validate(json.loads(text), json.loads(schema()))


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_a_document_of_format_1_opens_whole():
    document = Document.load(path := FORMAT_1 / "document/document.json")
    stored = json.loads(path.read_text(encoding="utf-8"))
    assert holds(json.loads(document.to_json()), stored | {"schema_version": document.schema_version})
    assert set(document.images) == {block["image"] for block in stored["blocks"] if "image" in block} != set()
    assert "| Windy | 9.75 | 5.8 | 5.5 |" in document.markdown


def test_a_document_with_findings_fields_and_word_boxes_opens_whole():
    document = Document.load(path := WITH_FINDINGS / "output/harbour/harbour.json")
    stored = json.loads(path.read_text(encoding="utf-8"))
    assert holds(json.loads(document.to_json()), stored | {"schema_version": document.schema_version})
    codes = [[finding.code for finding in page.findings] for page in document.pages]
    assert codes == [["hidden_text"], ["no_text_layer"]]
    assert document.needs_review == [2]
    assert [field.value for field in document.fields] == ["On duty"]
    assert document.pages[0].lines[0].words[0].text == "Harbour"


def test_a_manifest_with_codes_and_pages_to_review_opens_whole():
    output = WITH_FINDINGS / "output"
    stored = list(map(json.loads, (output / "manifest.jsonl").read_text().splitlines()))
    manifest = Manifest(str(output))
    assert holds([asdict(manifest.get(line["result"])) for line in stored], stored)
    assert [line["error_code"] for line in stored] == ["file_empty", "no_text_layer"]


def test_a_stored_receipt_tells_a_results_own_files_from_an_edited_one(tmp_path):
    folder = shutil.copytree(WITH_FINDINGS / "output/harbour", tmp_path / "out/harbour")
    (folder / "harbour.txt").write_text("Edited.")
    command = [*COMMAND, "parse", WITH_FINDINGS / "documents/harbour.pdf", "-o", folder.parent]
    subprocess.run([*command, "--mode", "text", "--layout", "rules", "--pages", "1"], check=True)
    assert {path.name for path in folder.glob("*.*")} == {"harbour.json", "harbour.md", "harbour.txt"}
    assert (folder / "harbour.txt").read_text() == "Edited."


@pytest.fixture
def serving_store(text_parser, tmp_path):
    """Gives a client of a service on a copy of a sample's store, and the ids of its jobs."""

    @contextmanager
    def opened(sample):
        store = JobStore(shutil.copytree(sample / "store", tmp_path / "store"))
        with (
            closing(Inspector()) as inspector,
            closing(JobQueue(text_parser, inspector, "text", store, JobLimits(keep_hours=100_000))) as queue,
            serving(create_service(queue)) as url,
            httpx.Client(base_url=url, timeout=60) as client,
        ):
            yield client, json.loads((sample / "ids.json").read_text())

    return opened


def test_a_job_store_of_format_1_opens_whole_and_its_waiting_job_runs(serving_store):
    with serving_store(FORMAT_1) as (client, ids):
        wait_until(lambda: client.get(f"/jobs/{ids['waiting']}").json()["status"] == "done")
        for name in ("done", "waiting"):
            assert PROSE in client.get(f"/jobs/{ids[name]}/result").text
        assert "event: page" in client.get(f"/jobs/{ids['done']}/events").text
        assert client.get(f"/jobs/{ids['failed']}/result").status_code == 410
        assert PROSE in client.get(f"/tasks/{ids['task']}/result").json()["results"]["a"]["md_content"]


def test_stored_decisions_still_apply_and_a_half_read_job_ends_in_the_form_it_asked_for(serving_store):
    with serving_store(WITH_FINDINGS) as (client, ids):
        reviewed = f"/jobs/{ids['reviewed']}"
        markdown = client.get(f"{reviewed}/result").text
        for correction in ("A ship pays 13 crowns", "| South | 1 |", "Dues are paid in advance."):
            assert correction in markdown
        (page,) = client.get(f"{reviewed}/result?format=json").json()["pages"]
        resolutions = [finding.get("resolution") for finding in page["findings"]]
        assert resolutions == ["corrected", "corrected", "corrected", "accepted", None]
        assert client.get(reviewed).json()["needs_review"] == [1]

        half_read = f"/jobs/{ids['half_read']}"
        wait_until(lambda: client.get(half_read).json()["status"] == "done")
        markdown = client.get(f"{half_read}/result").text
        assert markdown.count(PROSE) == 2
        assert "<!-- page 2 -->" in markdown
