"""The Gradio page: a form on the left, and the viewer beside it."""

import json
import secrets
from pathlib import Path
from typing import get_args

import fastapi
import gradio as gr
from fastapi.responses import RedirectResponse

from ...pipeline.limits import MEGA
from ...pipeline.options import Mode
from ..jobs.queue import JobQueue
from . import gradio_patch
from .form_routes import form_routes
from .routes import viewer_routes
from .user_jobs import UserJobs
from .visitors import VisitorCookie, new_cookie

STATIC = Path(__file__).with_name("static")
# In the order in which they build on one another.
SCRIPTS = (
    "words.js",
    "jobs.js",
    "settings.js",
    "form.js",
    "picture.js",
    "downloads.js",
    "entries.js",
    "review.js",
    "search.js",
    "viewer.js",
)
WORDS = gr.I18n(
    en={
        "reading": "Mode",
        "modes": "auto: the model only where needed. vlm: it reads everything. text: no model.",
        "which_pages": "Pages",
        "secret": "Password",
        "convert": "Convert",
        "try_example": "Try the example",
    },
    **{
        locale: {
            "reading": "模式",
            "modes": "auto：仅在需要时用模型。vlm：全部由模型识别。text：不用模型。",
            "which_pages": "页码",
            "secret": "密码",
            "convert": "转换",
            "try_example": "试试示例",
        }
        for locale in ("zh", "zh-CN")
    },
)
SIGN_IN_HINT = "Give any name, and the server's key as the password.<br>用户名任意，密码是服务器的密钥。"
# The machine's own fonts, since Gradio's come from the internet.
THEME = gr.themes.Base(
    primary_hue="indigo", font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
).set(  # darker than Gradio's, for a contrast of 4.5
    body_text_color_subdued="*neutral_600",
    block_info_text_color="*neutral_600",
    button_primary_background_fill="*primary_600",
    button_primary_background_fill_hover="*primary_700",
)


def mount_ui(app: fastapi.FastAPI, queue: JobQueue, engine: str | None, api_key: str | None = None) -> None:
    """Mount the UI at the root, after `app`'s own routes. The API key is the password for signing in."""
    user_jobs = UserJobs(queue)
    app.add_middleware(VisitorCookie)
    app.add_middleware(gradio_patch.ClosedRoutes)
    app.include_router(form_routes(user_jobs))
    app.include_router(viewer_routes(user_jobs))

    @app.get("/logout", include_in_schema=False)
    def sign_out(http: fastapi.Request) -> RedirectResponse:
        """Whoever signs in next at this browser is a new visitor. A link on another site does nothing."""
        response = RedirectResponse("./", 303)
        if http.headers.get("sec-fetch-site") != "cross-site" and gradio_patch.end_session(app, http):
            response.headers.append("Set-Cookie", new_cookie())
        return response

    def is_key(_: str, password: str) -> bool:
        return secrets.compare_digest(password.encode(), (api_key or "").encode())

    gr.mount_gradio_app(
        app,
        _page(queue.mode, _script(queue, engine, has_sign_in=bool(api_key))),
        "/",
        show_error=False,
        auth=is_key if api_key else None,
        auth_message=SIGN_IN_HINT,
        theme=THEME,
        css_paths=[STATIC / "viewer.css", STATIC / "review.css"],
        i18n=WORDS,
        footer_links=[],
        ssr_mode=False,
        enable_monitoring=False,
        run_history=False,
    )
    gradio_patch.add_error_codes(app)
    gradio_patch.accept_sign_in(app)


def _page(default: Mode, script: str) -> gr.Blocks:
    page = gr.Blocks(title="Pagelift", analytics_enabled=False, fill_width=True)
    with page, gr.Row(elem_id="frame"):
        with gr.Column(scale=0, min_width=270, elem_id="form"):
            _form(default)
        with gr.Column(scale=1, min_width=600):
            gr.HTML(html_template=_static("viewer.html"), js_on_load=script, apply_default_css=False)
    return page


def _form(default: Mode) -> None:
    """The drop zone is not `gr.File`, which takes no second drop, and refuses a batch for one large file."""
    gr.HTML(html_template=_static("form.html"), js_on_load=None, apply_default_css=False)
    modes = ["text"] if default == "text" else list(get_args(Mode))
    mode = gr.Radio(modes, value=default, label=WORDS("reading"), info=WORDS("modes"))
    with gr.Row():
        pages = gr.Textbox(label=WORDS("which_pages"), placeholder="1-5,8", max_lines=1, min_width=90)
        password = gr.Textbox(label=WORDS("secret"), type="password", min_width=90)
    convert = gr.Button(WORDS("convert"), variant="primary")
    example = gr.Button(WORDS("try_example"), size="md")
    gr.HTML("<div id='faults' role='alert'></div>", js_on_load=None)
    gr.on(
        triggers=[convert.click, pages.submit, password.submit],
        fn=None,
        js="(mode, pages, password) => pagelift.convertFiles(mode, pages, password)",
        inputs=[mode, pages, password],
        outputs=[pages, password],
    )
    example.click(None, inputs=mode, js="(mode) => pagelift.tryExample(mode)")


def _script(queue: JobQueue, engine: str | None, has_sign_in: bool) -> str:
    """The scripts share one scope, in which `SERVER` holds what they need to know of the server."""
    server = {
        "engine": engine,
        "has_sign_in": has_sign_in,
        "max_upload_mb": queue.limits.max_upload_mb,
        "max_upload_bytes": queue.limits.max_upload_mb * MEGA,
        "locale_module": gradio_patch.locale_module(),
        "chinese": json.loads(_static("codes.zh.json")),
    }
    return "\n".join([f"const SERVER = {json.dumps(server)};", *map(_static, SCRIPTS)])


def _static(name: str) -> str:
    return (STATIC / name).read_text("utf-8")
