import io
import json
import zipfile

from tests.fixtures import wait_until
from tests.web.test_parse_api import post


def test_options_count_in_a_form_in_a_query_and_for_a_job(client):
    assert post(client, "/parse", page_markers="true").text.startswith("<!-- page 1 -->")
    assert post(client, "/parse?page_markers=true").text.startswith("<!-- page 1 -->")
    job = post(client, "/jobs", format="chunks", chunk_size="100").headers["location"]
    wait_until(lambda: client.get(job).json()["status"] == "done")

    def longest(query=""):
        lines = client.get(f"{job}/result{query}").text.splitlines()
        return max(len(json.loads(line)["text"]) for line in lines)

    assert longest() <= 100 < longest("?chunk_size=2000")
    assert client.get(f"{job}/result?chunk_overlap=100").status_code == 422
    assert client.get(f"{job}/result?chunk_tokenizer=tokenizer.json").status_code == 422


def test_a_bad_option_is_refused_before_any_work(start, tmp_path):
    client = start(tokenizers="one, two")
    for fields in ({"tables": "x"}, {"chunk_size": "5"}, {"images": "no"}, {"chunk_tokenizer": "three"}):
        for route in ("/parse", "/jobs"):
            reply = post(client, route, **fields)
            assert (reply.status_code, reply.json()["code"]) == (422, "invalid_field")
            assert next(iter(fields)) in reply.text
    assert list((tmp_path / "data/jobs").iterdir()) == []
    assert post(client, "/jobs", chunk_tokenizer="two").status_code == 202


def test_tables_come_as_a_workbook_or_as_an_archive_of_csv_files(client):
    page = b"<!DOCTYPE html><html><body><table><tr><th>a<th>b<tr><td>1<td>-2</table>"
    archive = zipfile.ZipFile(io.BytesIO(post(client, "/parse", page, "a.html", format="csv").content))
    assert archive.read("a.table-1.csv").decode() == '"a","b"\n"1","-2"\n'
    reply = post(client, "/parse", page, "a.html", format="xlsx")
    assert "a.xlsx" in reply.headers["content-disposition"]
    assert "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(reply.content)).namelist()
