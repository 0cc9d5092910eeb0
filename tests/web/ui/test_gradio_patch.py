"""Canaries: if one fails after an upgrade of Gradio, review web/ui/gradio_patch.py."""

import fastapi
import gradio as gr
from fastapi.testclient import TestClient
from starlette.exceptions import HTTPException

from pagelift.web.ui.gradio_patch import CLOSED_ROUTES, add_error_codes, locale_module


def mounted():
    with gr.Blocks(analytics_enabled=False) as page:
        gr.File()
    return gr.mount_gradio_app(fastapi.FastAPI(), page, "/", ssr_mode=False)


def test_gradio_still_has_each_route_that_is_closed():
    paths = mounted().routes[-1].app.openapi()["paths"]
    for prefix in CLOSED_ROUTES:
        assert any(path.startswith(prefix) for path in paths), prefix


def test_gradio_still_serves_a_script_that_sets_the_language():
    assert "changeLocale" in TestClient(mounted()).get(locale_module()).text


def test_gradio_still_keeps_its_sessions_in_tokens():
    assert mounted().routes[-1].app.tokens == {}


def test_gradio_is_still_a_mounted_app_that_takes_error_handlers():
    app = mounted()
    handlers = app.routes[-1].app.exception_handlers
    own_handler = handlers[HTTPException]
    add_error_codes(app)
    assert handlers[HTTPException] is not own_handler
