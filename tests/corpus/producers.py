"""What makes a PDF from a source, by its suffix. Each producer is imported only when it is used."""

import runpy
import shutil


def typst(source, pdf):
    import typst

    typst.compile(str(source), output=str(pdf), timestamp=0)


def chromium(source, pdf):
    from playwright.sync_api import sync_playwright

    installed = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=installed).new_page()
        page.set_content(source.read_text(encoding="utf-8"))
        page.pdf(path=pdf, prefer_css_page_size=True, print_background=True)


def reportlab(source, pdf):
    runpy.run_path(str(source))["write"](pdf)


PRODUCERS = {".typ": typst, ".html": chromium, ".py": reportlab}
