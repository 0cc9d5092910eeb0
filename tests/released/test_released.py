import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import httpx
import jsonschema

from pagelift.pipeline import Document
from pagelift.pipeline.inspector import Inspector
from pagelift.web.jobs.job import JobLimits
from pagelift.web.jobs.queue import JobQueue
from pagelift.web.jobs.store import JobStore
from pagelift.web.service import create_service
from tests.fixtures import PROSE, SAMPLE, wait_until
from tests.released.surface import RELEASED, SCHEMA, schema, surface
from tests.web.servers import serving

FORMAT_1 = Path(__file__).with_name("format-1")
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
        if kind != "manifest" and name != "mineru":
            assert word.replace("--no-", "--") in reference, line


def test_the_published_schema_is_current_and_holds_old_documents_and_new(text_parser):
    assert SCHEMA.read_text(encoding="utf-8") == schema(), UPDATE
    for text in (
        (FORMAT_1 / "document/document.json").read_text(encoding="utf-8"),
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


def test_a_job_store_of_format_1_opens_whole_and_its_waiting_job_runs(text_parser, tmp_path):
    ids = json.loads((FORMAT_1 / "ids.json").read_text())
    store = JobStore(shutil.copytree(FORMAT_1 / "store", tmp_path / "s"))
    with (
        closing(Inspector()) as inspector,
        closing(JobQueue(text_parser, inspector, "text", store, JobLimits(keep_hours=100_000))) as queue,
        serving(create_service(queue)) as url,
        httpx.Client(base_url=url, timeout=60) as client,
    ):
        wait_until(lambda: client.get(f"/jobs/{ids['waiting']}").json()["status"] == "done")
        for name in ("done", "waiting"):
            assert PROSE in client.get(f"/jobs/{ids[name]}/result").text
        assert "event: page" in client.get(f"/jobs/{ids['done']}/events").text
        assert client.get(f"/jobs/{ids['failed']}/result").status_code == 410
        assert PROSE in client.get(f"/tasks/{ids['task']}/result").json()["results"]["a"]["md_content"]
