"""`GET /jobs`."""

import pytest

from pagelift.web.jobs import listing
from pagelift.web.jobs.job import Job, now


@pytest.fixture
def keyed(start):
    client = start(api_key="key")
    client.headers["X-API-Key"] = "key"
    return client


def add(client, name, status="done", **fields):
    job = Job(file_name=name, mode="text", status=status, finished=now(), needs_review=[], **fields)
    client.queue.store.put(job)
    return job.id


def listed(client, **query):
    page = client.get("/jobs", params=query).raise_for_status().json()
    return "".join(job["file_name"] for job in page["jobs"]), page["next_cursor"]


def test_pages_skip_and_repeat_nothing_while_jobs_come_and_go(keyed, monkeypatch):
    monkeypatch.setattr(listing, "BATCH", 2)
    ids = {name: add(keyed, name) for name in "abcdef"}
    names, cursor = listed(keyed, limit=2)
    assert names == "fe"
    add(keyed, "g")
    keyed.delete(f"/jobs/{ids['e']}")
    names, cursor = listed(keyed, limit=2, cursor=cursor)
    assert names == "dc"
    assert listed(keyed, limit=2, cursor=cursor) == ("ba", None)


def test_a_status_selects_and_each_entry_is_the_jobs_own_status(keyed):
    ids = [add(keyed, name, status) for name, status in zip("abc", ["failed", "done", "failed"], strict=True)]
    assert listed(keyed, status="failed") == ("ca", None)
    assert listed(keyed, status="queued") == ("", None)
    assert keyed.get("/jobs?status=done").json()["jobs"] == [keyed.get(f"/jobs/{ids[1]}").json()]


def test_the_jobs_of_visitors_tasks_and_open_requests_are_not_listed(keyed):
    add(keyed, "a", group="visitor-1")
    add(keyed, "b", group="a-task", expires_with_group=True)
    add(keyed, "c", is_transient=True)
    add(keyed, "d")
    assert listed(keyed) == ("d", None)


def test_a_wrong_query_is_refused(keyed):
    for query in ("cursor=x", "cursor=" + "9" * 30, "limit=0", "limit=501", "status=lost"):
        assert keyed.get(f"/jobs?{query}").json()["code"] == "invalid_field"


@pytest.mark.parametrize("api_key", [None, ""])
def test_a_server_without_a_key_lists_nothing(start, api_key):
    reply = start(api_key=api_key).get("/jobs", headers={"X-API-Key": "any"})
    assert (reply.status_code, reply.json()["code"]) == (403, "key_not_configured")
