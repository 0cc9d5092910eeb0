"""What a visitor does in every browser test."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def shoot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(700)
        page.screenshot(path=Path(folder, f"{name}.png"))


def check_access(page):
    violations = Axe().run(page).response["violations"]
    assert [(rule["id"], node["target"]) for rule in violations for node in rule["nodes"]] == []


def drop(page, **files):
    payloads = [
        {"name": f"{name}.pdf", "mimeType": "application/pdf", "buffer": data} for name, data in files.items()
    ]
    page.locator("#files input[type=file]").set_input_files(payloads)
    expect(page.locator("#files .file-preview")).to_be_visible()


def convert(page):
    page.get_by_role("button", name="Convert").click()
