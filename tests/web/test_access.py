"""Which routes need the key, and the ways to send it."""

import base64
import re

import httpx
import pytest

from pagelift.web.service import create_service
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
