"""Canaries: if one fails after an upgrade of Gradio, review web/ui/gradio_patch.py."""

import inspect

import fastapi
import gradio as gr
from gradio import processing_utils
from starlette.exceptions import HTTPException

from pagelift.web.ui.gradio_patch import CLOSED_ROUTES, add_error_codes


def mounted():
    with gr.Blocks(analytics_enabled=False) as page:
        gr.File()
    return gr.mount_gradio_app(fastapi.FastAPI(), page, "/", ssr_mode=False)


def test_gradio_still_has_each_route_that_is_closed():
    paths = mounted().routes[-1].app.openapi()["paths"]
    for prefix in CLOSED_ROUTES:
        assert any(path.startswith(prefix) for path in paths), prefix


def test_gradio_still_takes_files_through_the_method_that_is_patched():
    assert inspect.iscoroutinefunction(gr.File.async_move_resource_to_block_cache)
    assert "async_move_resource_to_block_cache" in inspect.getsource(
        processing_utils.async_move_files_to_cache
    )


def test_gradio_still_keeps_its_sessions_in_tokens():
    assert mounted().routes[-1].app.tokens == {}


def test_gradio_is_still_a_mounted_app_that_takes_error_handlers():
    app = mounted()
    handlers = app.routes[-1].app.exception_handlers
    own_handler = handlers[HTTPException]
    add_error_codes(app)
    assert handlers[HTTPException] is not own_handler
