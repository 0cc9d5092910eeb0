"""The UI in a real Chromium. Any console error, and any request that leaves loopback, fails the test.

With SCREENSHOTS set to a folder, each state is saved there.
"""

import re
import zipfile

import httpx
from playwright.sync_api import expect

from pagelift.web.service import create_service
from pagelift.web.ui.page import mount_ui
from tests.fixtures import PROSE, SAMPLE, new_pdf, sample_with_a_broken_formula, wait_until, write
from tests.web.servers import serving
from tests.web.test_parse_api import LOCKED, ONE
from tests.web.ui.driving import convert, drop, shoot

HOSTILE = (
    "<script>window.hacked = 1</script> ![x](http://127.0.0.2:1/a.png) <img src=//127.0.0.2:1/b onerror=1>"
)


def test_the_example_side_by_side_with_its_review_list_and_downloads(visit, parser):
    page, wanted = visit(), parser.parse(SAMPLE)
    expect(page.locator("#engine")).to_have_text("a-model in int8 on cpu")
    shoot(page, "empty")
    page.get_by_role("button", name="Try the example").click()
    expect(page.locator("#jobs .done")).to_contain_text("3 of 3 pages, needs review")
    expect(page.locator("#provisional")).to_be_hidden()
    result = page.locator("[data-panel=result]")
    expect(result.locator("h1")).to_have_text("Evaporation from Garden Ponds")
    for part in ("math", "table", "img"):
        expect(result.locator(part).first).to_be_attached()
    page.locator(".region[data-kind=table]").click()
    expect(result.locator(".chosen")).to_contain_text("Windy")
    expect(result.locator(".chosen header")).to_contain_text("text layer")
    shoot(page, "result")
    result.locator("[data-kind=title]").focus()
    expect(page.locator(".region.chosen")).to_have_attribute("data-kind", "title")
    expect(page.locator(".region.chosen")).to_have_text("1")

    page.keyboard.press("ArrowRight")
    expect(result).to_contain_text("def daily_loss")
    assert page.locator("#picture").get_attribute("src").endswith("/pages/2/picture")
    page.get_by_role("tab", name="Markdown").click()
    expect(page.locator("[data-panel=markdown]")).to_contain_text("```")
    page.get_by_role("button", name="Copy all").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == wanted.markdown
    page.get_by_role("tab", name="JSON").click()
    expect(page.locator("[data-panel=json]")).to_contain_text('"kind": "code"')

    page.get_by_role("tab", name="Review").click()
    page.get_by_role("button", name="Page 3 · Not read").click()
    expect(page.locator("#number")).to_have_value("3")
    shoot(page, "review")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download zip").click()
    assert zipfile.ZipFile(download.value.path()).read("sample/sample.md").decode() == wanted.markdown


def test_a_finding_leads_to_its_region(visit):
    page = visit()
    drop(page, broken=sample_with_a_broken_formula().tobytes())
    convert(page)
    expect(page.locator("#jobs .done")).to_contain_text("needs review")
    page.get_by_role("tab", name="Review").click()
    page.get_by_role("button", name="The formula was not read").click()
    expect(page.locator(".region.chosen")).to_have_attribute("data-kind", "formula")


def test_a_file_without_pages_to_draw_gets_the_whole_width(visit):
    page = visit()
    content = b"<html><h1>Fees</h1><p>&lt;img src=x&gt;"
    page.locator("#files input[type=file]").set_input_files(
        {"name": "a.html", "mimeType": "text/html", "buffer": content}
    )
    expect(page.locator("#files .file-preview")).to_be_visible()
    convert(page)
    expect(page.locator("[data-panel=result]")).to_contain_text("<img src=x>")
    expect(page.locator("#left")).to_be_hidden()


def test_a_long_job_shows_its_pages_early_survives_a_reload_and_can_be_cancelled(visit, site):
    pdf, page = new_pdf(), visit()
    for number in range(1, 501):
        write(pdf.new_page(), f"This is sheet {number}. {PROSE}", 72, 120)
    drop(page, long=pdf.tobytes())
    convert(page)
    expect(page.locator("[data-panel=result]")).to_contain_text("This is sheet 1.")
    page.reload()
    expect(page.locator("#jobs .running small")).to_contain_text(
        re.compile(r"\d+ of 500 pages, \d+ (s|min) left")
    )
    shoot(page, "running")
    page.locator("#number").fill("500")
    page.keyboard.press("Enter")
    expect(page.locator("[data-panel=result]")).to_contain_text("still being read")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#welcome")).to_be_visible()
    wait_until(lambda: not site[1].count("running"))


def test_errors_are_sentences_and_the_page_goes_on(visit):
    page = visit()
    convert(page)
    expect(page.locator("#faults")).to_contain_text("hoose a file first.")
    drop(page, locked=LOCKED, good=ONE)
    convert(page)
    expect(page.locator("#faults")).to_have_text(
        "locked.pdf: the PDF needs a password; type it under Password."
    )
    expect(page.locator("#jobs .done")).to_contain_text("good.pdf")
    shoot(page, "error")
    page.get_by_label("Password").fill("sesame")
    page.get_by_label("Pages").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#jobs .done:has([aria-current=true])")).to_contain_text("locked.pdf")
    expect(page.locator("#faults")).to_have_text("")
    page.wait_for_function("document.querySelector('#picture').naturalWidth > 1000")


def test_a_documents_markup_stays_text_and_its_files_stay_its_owners(visit, site):
    pdf, page = new_pdf(), visit()
    write(pdf.new_page(), f"{PROSE} {HOSTILE}", 72, 120)
    drop(page, secret=pdf.tobytes())
    convert(page)
    expect(page.locator("[data-panel=result]")).to_contain_text(
        "<script>window.hacked = 1</script> ![x](http"
    )
    assert page.locator("#right :is(script, img)").count() == 0 and page.evaluate("window.hacked") is None
    address = f"{site[0]}/{page.locator('#picture').get_attribute('src')}"
    statuses = [
        httpx.get(address, cookies=cookies).status_code for cookies in ({}, {"pagelift_visitor": "other"})
    ]
    assert (page.request.get(address).status, statuses) == (200, [401, 404])
    assert httpx.get(f"{site[0]}/ui/jobs", cookies={"pagelift_visitor": "other"}).json() == []
    assert httpx.get(f"{site[0]}/gradio_api/file=secret.pdf").status_code == 404


def test_a_finding_that_needs_no_review_is_a_note_and_is_not_counted(visit):
    pdf, page = new_pdf(), visit()
    sheet = pdf.new_page()
    write(sheet, PROSE, 72, 120)
    sheet.insert_text((72, 500), "These words are invisible", render_mode=3)
    drop(page, hidden=pdf.tobytes())
    convert(page)
    page.get_by_role("tab", name="Review").click()
    expect(page.locator("[data-panel=review] .info")).to_contain_text("Page 1 · Note")
    expect(page.locator("#count")).to_be_empty()
    expect(page.locator("#jobs .done small")).to_have_text("1 of 1 pages")


def test_with_a_key_signing_in_opens_the_ui_and_not_the_api(browser, open_queue):
    expect.set_options(timeout=60_000)
    with open_queue() as queue:
        app = create_service(queue, "sesame")
        mount_ui(app, queue, None, "sesame")
        with serving(app) as url, browser.new_context(viewport={"width": 1280, "height": 680}) as context:
            for path in ("/ui/jobs", "/config", "/gradio_api/app_id", "/gradio_api/heartbeat/a"):
                assert httpx.get(url + path, cookies={"pagelift_visitor": "a"}).status_code == 401
            assert httpx.get(f"{url}/v1/health").status_code == 404
            context.route(lambda address: not address.startswith(url), lambda route: route.abort())
            page = context.new_page()
            refused = []
            page.on("response", lambda reply: reply.status == 401 and refused.append(reply.url))
            page.goto(url)
            page.locator("input[type=text]").fill("anyone")
            page.locator("input[type=password]").fill("sesame")
            page.get_by_role("button", name="Login").click()
            expect(page.locator("#welcome")).not_to_be_empty()
            drop(page, sample=SAMPLE.read_bytes())
            convert(page)
            expect(page.locator("#jobs .done")).to_contain_text("3 of 3 pages")
            page.wait_for_function("document.querySelector('#picture').naturalWidth > 1000")
            shoot(page, "signed-in")
            assert refused == []
            assert page.request.get(f"{url}/metrics").status == 401


def test_unknown_and_closed_routes_have_a_code_with_the_ui_mounted(site):
    for path in ("/v1/health", "/nowhere", "/gradio_api/file=a.pdf"):
        reply = httpx.get(site[0] + path)
        assert (reply.status_code, reply.json()["code"]) == (404, "route_not_found")


def test_chinese_in_the_dark(visit):
    page = visit(locale="zh-CN", color_scheme="dark")
    page.get_by_role("button", name="试试示例").click()
    expect(page.locator("#jobs .done")).to_contain_text("3 / 3 页, 需要核对")
    page.get_by_role("button", name="下一页").click()
    expect(page.locator("[data-panel=result]")).to_contain_text("小池塘")
    expect(page.locator("body")).to_have_class(re.compile("dark"))
    shoot(page, "chinese-dark")


def test_a_web_address_is_not_taken_for_an_upload(site, monkeypatch):
    fetched = []
    monkeypatch.setattr(
        "gradio.processing_utils.async_ssrf_protected_download", lambda *call, **_: fetched.append(call)
    )
    address = {"path": f"{site[0]}/health", "meta": {"_type": "gradio.FileData"}}
    call = {"data": [[address], "text", "", ""], "fn_index": 0, "session_hash": "a"}
    httpx.post(f"{site[0]}/gradio_api/queue/join", json=call).raise_for_status()
    said = httpx.get(f"{site[0]}/gradio_api/queue/data?session_hash=a", timeout=60).text
    assert (fetched, "fetches no address" in said) == ([], True)
