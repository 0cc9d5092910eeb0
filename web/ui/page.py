"""The Gradio page: a form on the left, and the viewer beside it."""

import html
import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, get_args

import fastapi
import gradio as gr

from ...pipeline.options import Mode
from ..errors import ApiError
from ..jobs.queue import JobQueue
from ..remedies import UI_REMEDIES
from . import gradio_patch
from .routes import viewer_routes
from .user_jobs import UserJobs
from .visitors import VisitorCookie, visitor_of

STATIC = Path(__file__).with_name("static")
# In the order in which they build on one another.
SCRIPTS = ("words.js", "jobs.js", "downloads.js", "entries.js", "review.js", "search.js", "viewer.js")
# Gradio keeps one copy of equal uploads for all visitors, so none can be removed as soon as it is used.
UPLOAD_SWEEP_SECONDS = 600
UPLOAD_KEEP_SECONDS = 3600
WORDS = gr.I18n(
    en={
        "files": "Documents or images",
        "reading": "Mode",
        "modes": "auto: the model only where needed. vlm: it reads everything. text: no model.",
        "which_pages": "Pages",
        "secret": "Password",
        "convert": "Convert",
        "try_example": "Try the example",
    },
    **{
        locale: {
            "files": "文档或图片",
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
# The machine's own fonts, since Gradio's come from the internet.
THEME = gr.themes.Base(
    primary_hue="indigo", font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
).set(body_text_color_subdued="*neutral_500", block_info_text_color="*neutral_500")


def mount_ui(app: fastapi.FastAPI, queue: JobQueue, engine: str | None, api_key: str | None = None) -> None:
    """Mount the UI at the root, after `app`'s own routes. The API key is the password for signing in."""
    user_jobs = UserJobs(queue)
    app.add_middleware(VisitorCookie)
    app.add_middleware(gradio_patch.ClosedRoutes)
    app.include_router(viewer_routes(user_jobs))

    def is_key(_: str, password: str) -> bool:
        return secrets.compare_digest(password.encode(), (api_key or "").encode())

    gr.mount_gradio_app(
        app,
        _page(user_jobs, engine),
        "/",
        show_error=False,
        auth=is_key if api_key else None,
        auth_message="Give any name, and the server's key as the password.",
        theme=THEME,
        css_paths=[STATIC / "viewer.css", STATIC / "review.css"],
        i18n=WORDS,
        footer_links=["settings"],  # for the language, and light or dark
        max_file_size=f"{queue.limits.max_upload_mb}mb",
        ssr_mode=False,
        enable_monitoring=False,
        run_history=False,
    )
    gradio_patch.add_error_codes(app)
    gradio_patch.accept_sign_in(app)


class _Form(NamedTuple):
    files: gr.File
    mode: gr.Radio
    pages: gr.Textbox
    password: gr.Textbox
    convert: gr.Button
    example: gr.Button
    errors: gr.HTML


def _page(user_jobs: UserJobs, engine: str | None) -> gr.Blocks:
    sweep = (UPLOAD_SWEEP_SECONDS, UPLOAD_KEEP_SECONDS)
    page = gr.Blocks(title="Pagelift", analytics_enabled=False, fill_width=True, delete_cache=sweep)
    with page, gr.Row(elem_id="frame"):
        with gr.Column(scale=0, min_width=270, elem_id="form"):
            _connect(_form(user_jobs.queue.mode, engine), user_jobs)
        with gr.Column(scale=1, min_width=600):
            template = (STATIC / "viewer.html").read_text("utf-8")
            gr.HTML(html_template=template, js_on_load=_script(), apply_default_css=False)
    return page


def _script() -> str:
    """The scripts share one scope, in which `SERVER` holds what they need to know of the server."""
    server = {"chinese": json.loads((STATIC / "codes.zh.json").read_text("utf-8"))}
    scripts = [(STATIC / name).read_text("utf-8") for name in SCRIPTS]
    return "\n".join([f"const SERVER = {json.dumps(server)};", *scripts])


def _form(default: Mode, engine: str | None) -> _Form:
    running = html.escape(engine or "text layer only, no model")
    gr.HTML(f"<h1>Pagelift</h1><p id='engine'>{running}</p>", js_on_load=None)
    files = gr.File(label=WORDS("files"), file_count="multiple", height=130, elem_id="files")
    gradio_patch.refuse_urls(files)
    modes = ["text"] if default == "text" else list(get_args(Mode))
    mode = gr.Radio(modes, value=default, label=WORDS("reading"), info=WORDS("modes"))
    with gr.Row():
        pages = gr.Textbox(label=WORDS("which_pages"), placeholder="1-5,8", max_lines=1, min_width=90)
        password = gr.Textbox(label=WORDS("secret"), type="password", min_width=90)
    convert = gr.Button(WORDS("convert"), variant="primary")
    example = gr.Button(WORDS("try_example"), size="md")
    errors = gr.HTML(elem_id="faults", js_on_load=None)
    return _Form(files, mode, pages, password, convert, example, errors)


def _connect(form: _Form, user_jobs: UserJobs) -> None:
    def convert(
        files: list[str] | None, mode: Mode, pages: str, password: str, http: gr.Request
    ) -> tuple[list[str] | None, str]:
        """A file that was refused stays in the form, for another try."""
        if not files:
            return None, _alerts(["Choose a file first"])
        paths = [Path(file) for file in files]
        errors = _submit(user_jobs, http, paths, mode, pages or "", password or "")
        refused = [str(path) for path in errors]
        return refused or None, _alerts(errors.values())

    def example(mode: Mode, http: gr.Request) -> str:
        errors = _submit(user_jobs, http, [STATIC / "sample.pdf"], mode, pages="", password="")
        return _alerts(errors.values())

    on_convert = gr.on(
        triggers=[form.convert.click, form.pages.submit, form.password.submit],
        fn=convert,
        inputs=[form.files, form.mode, form.pages, form.password],
        outputs=[form.files, form.errors],
        api_visibility="private",
        concurrency_limit=None,
    )
    on_example = form.example.click(
        example, form.mode, form.errors, api_visibility="private", show_progress="hidden"
    )
    for event in (on_convert, on_example):
        event.then(None, js="() => window.dispatchEvent(new Event('pagelift-submitted'))")


def _submit(
    user_jobs: UserJobs, http: gr.Request, files: list[Path], mode: Mode, pages: str, password: str
) -> dict[Path, str]:
    """Returns the error message of each file that was refused."""
    errors = {}
    for file in files:
        try:
            user_jobs.submit(visitor_of(dict(http.cookies)), file, mode, pages, password)
        except ApiError as error:
            errors[file] = error.message(UI_REMEDIES)
        except OSError:
            errors[file] = f"{file.name}: the upload has expired; remove it from the form, and drop it again"
    return errors


def _alerts(messages: Iterable[str]) -> str:
    return "".join(f"<p role='alert'>{html.escape(message)}.</p>" for message in messages)
