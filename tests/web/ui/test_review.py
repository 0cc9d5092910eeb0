"""Review, Search and the downloads, in one visit."""

import json
import zipfile

from playwright.sync_api import expect

from pagelift.web.ui.visitors import COOKIE
from tests.web.ui.doubted import MISREAD, doubted_job
from tests.web.ui.driving import check_access, shoot

TYPED = "<img src=x> *Gusty*"


def downloaded(page, name):
    page.locator("#formats summary").click()
    with page.expect_download() as download:
        page.locator("#formats").get_by_role("button", name=name).click()
    return download.value


def test_a_document_is_reviewed_by_keys_alone_then_searched_and_downloaded(visit, site):
    _, queue = site
    doubted_job(queue, "reviewer")
    job_id = doubted_job(queue, "reviewer")
    cookie = {"name": COOKIE, "value": "reviewer", "domain": "127.0.0.1", "path": "/"}
    page = visit(storage_state={"cookies": [cookie]})
    press = page.keyboard.press
    paragraph, table = (page.locator("#findings .entry").nth(at) for at in (0, 1))

    page.get_by_role("tab", name="Review").click()
    expect(page.locator("#progress")).to_have_text("2 of 2 left")
    expect(paragraph.locator(".reading")).to_have_text(MISREAD)
    expect(page.locator("#findings mark")).to_have_text(["18", "Windy"])
    expect(paragraph.locator(".other")).to_have_text("18 → 13")
    page.wait_for_function("document.querySelector('.crop img').naturalWidth > 1000")
    press("ArrowDown")
    expect(page.locator("#sheet .spot")).to_be_visible()
    shoot(page, "review-open")
    press("o")
    expect(paragraph.locator("textarea")).to_have_value(MISREAD.replace("18", "13"))
    press("Enter")
    expect(table).to_be_focused()
    expect(paragraph.locator(".resolution")).to_contain_text("corrected")
    press("a")
    expect(page.locator("#progress")).to_have_text("All 2 settled")
    expect(page.locator("#jobs li").first).not_to_contain_text("needs review")
    press("u")
    expect(page.locator("#count")).to_have_text("1")
    press("c")
    press("Escape")
    expect(table).to_be_focused()
    press("c")
    page.keyboard.insert_text(TYPED)
    check_access(page)
    shoot(page, "review-editing")
    press("Enter")
    expect(table.locator("td.corrected")).to_have_text(TYPED)
    expect(table).to_be_focused()
    expect(page.locator("[data-panel=result]")).to_contain_text(TYPED)

    press("/")
    page.keyboard.insert_text("13 LITRES")
    press("Enter")
    expect(page.locator("#hits mark")).to_have_text("13 litres")
    expect(page.locator("#hits .entry")).to_be_focused()
    check_access(page)
    shoot(page, "search")
    press("c")
    page.keyboard.insert_text("13 gallons")
    press("Enter")
    expect(page.locator("#found")).to_have_text("Blocks found: 0")
    expect(page.locator("#right")).to_be_focused()

    csv = downloaded(page, "Table 1, page 1")
    assert (csv.suggested_filename, TYPED in csv.path().read_text()) == ("pond.table-1.csv", True)
    assert "A pond loses 13 gallons a day." in downloaded(page, "Plain text").path().read_text()
    batch = zipfile.ZipFile(downloaded(page, "All 2 jobs").path())
    assert [job["needs_review"] for job in json.loads(batch.read("index.json"))] == [[1], []]
    assert batch.read("pond-2/pond-2.md").decode() == queue.document(job_id).markdown
