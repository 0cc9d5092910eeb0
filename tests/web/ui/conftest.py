"""One server and one Chromium for all the browser tests."""

import os
import re
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from pagelift.web.jobs.job import JobLimits
from pagelift.web.jobs.queue import JobQueue
from pagelift.web.jobs.store import JobStore
from pagelift.web.service import create_service
from pagelift.web.ui.page import mount_ui
from tests.web.servers import serving

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Chromium logs these as errors, though they are how the UI learns that a file or a password was refused.
REFUSAL = re.compile(r"status of (409|422) .*/ui/jobs")


@pytest.fixture(scope="package")
def site(parser, inspector, tmp_path_factory):
    store = JobStore(tmp_path_factory.mktemp("ui"))
    with closing(JobQueue(parser, inspector, "text", store, JobLimits(max_upload_mb=5))) as queue:
        app = create_service(queue)
        mount_ui(app, queue, "a-model in int8 on cpu")
        with serving(app) as url:
            yield url, queue


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(
            executable_path=chromium, args=QUIET, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def visit(browser, site):
    expect.set_options(timeout=60_000)
    faults, contexts = [], []

    def local_only(route):
        if route.request.url.startswith(site[0]):
            return route.fallback()
        faults.append(route.request.url)
        return route.abort()

    def open_page(**options):
        small_laptop = {
            "viewport": {"width": 1280, "height": 680},
            "permissions": ["clipboard-read", "clipboard-write"],
        }
        contexts.append(browser.new_context(**small_laptop | options))
        contexts[-1].route(lambda url: not url.startswith(site[0]), local_only)
        page = contexts[-1].new_page()
        page.on(
            "console",
            lambda message: message.type == "error" and faults.append(f"{message.text} {message.location}"),
        )
        page.on("pageerror", faults.append)
        page.goto(site[0])
        expect(page.locator("#welcome")).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert [fault for fault in faults if not REFUSAL.search(str(fault))] == []
