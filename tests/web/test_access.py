"""Which routes need the key, and the ways to send it."""

import base64
import re
from unittest.mock import MagicMock

import httpx
import openai
import pytest

from pagelift.vlm_engine.engines.remote import KEY_VARIABLE
from pagelift.web.openai.api import create_engine_app
from pagelift.web.service import create_service
from tests.released.surface import commands
from tests.web.servers import serving

KEY = "se:same"


def basic(credentials):
    return {"Authorization": "Basic " + base64.b64encode(credentials.encode()).decode()}


def test_every_route_needs_the_key_but_the_open_ones_and_so_does_a_new_route(open_queue):
    with open_queue() as queue:
        app = create_service(queue, KEY)
        app.get("/added-later")(lambda: "secret")
        with serving(app) as url, httpx.Client(base_url=url, timeout=60) as client:
            paths = client.get("/openapi.json").json()["paths"]
            unguarded = [
                path
                for path, methods in paths.items()
                for method in methods
                if client.request(method, re.sub(r"\{\w+\}", "x", path)).status_code != 401
            ]
            assert "/added-later" in paths
            assert unguarded == ["/health"]
            probes = {"/health": 200, "/docs": 200, "/v1/health": 404, "/healthy": 401, "/": 401}
            assert {path: client.get(path).status_code for path in probes} == probes


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": f"Bearer {KEY}"}, 200),
        ({"X-API-Key": KEY}, 200),
        (basic(f"anyone:{KEY}"), 200),
        (basic(f":{KEY}"), 200),
        (basic("proxy:its-own") | {"X-API-Key": KEY}, 200),
        ({"Authorization": "Bearer wrong"}, 401),
        (basic("anyone:wrong"), 401),
        (basic("anyone:"), 401),
        ({"Authorization": "Basic not-base64"}, 401),
        ({"Authorization": b"Basic \xff"}, 401),
    ],
)
def test_the_ways_to_send_the_key(start, headers, status):
    assert start(api_key=KEY).get("/metrics", headers=headers).status_code == status


def test_the_docs_page_takes_its_files_from_the_server_without_the_key(start):
    client = start(api_key=KEY)
    page = client.get("/docs").text
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "://" not in page
    assert [client.get(file).status_code for file in files] == [200, 200, 200]
    assert client.get("/docs/static/%2e%2e/%2e%2e/metrics").status_code == 404


def test_an_engine_with_a_key_refuses_in_openais_form_and_keeps_its_health_open():
    engine = MagicMock(context=100, model_type="idefics3")
    engine.name = "tiny"
    engine.status().ready_replicas = 1
    with serving(create_engine_app(engine, KEY)) as url:
        assert httpx.get(f"{url}/health").status_code == 200
        assert httpx.get(f"{url}/metrics").status_code == 401
        assert httpx.post(f"{url}/v1/chat/completions", json={}).status_code == 401
        client = openai.OpenAI(base_url=f"{url}/v1", api_key=KEY)
        assert [model.id for model in client.models.list()] == ["tiny"]
        with pytest.raises(openai.AuthenticationError) as refused:
            client.with_options(api_key="wrong").models.list()
    assert "needs its key" in refused.value.body["message"]


def test_the_engine_reads_the_variable_that_its_clients_send_and_not_the_services():
    assert [each.envvar for each in commands()["engine"] if each.name == "api_key"] == [KEY_VARIABLE]
