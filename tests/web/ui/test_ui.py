"""The UI in a real Chromium. Any console error, and any request that leaves loopback, fails the test.

With SCREENSHOTS set to a folder, each state is saved there.
"""

import io
import re
import zipfile

import httpx
import pymupdf
import pytest
from playwright.sync_api import expect

from pagelift.web.jobs.job import Job
from pagelift.web.service import create_service
from pagelift.web.ui.page import mount_ui
from tests.fixtures import (
    PROSE,
    SAMPLE,
    add_scan,
    new_pdf,
    prose_pdf,
    sample_with_a_broken_formula,
    wait_until,
    write,
)
from tests.web.servers import serving
from tests.web.test_parse_api import LOCKED, ONE
from tests.web.ui.driving import check_access, convert, drop, shoot

HOSTILE = (
    "<script>window.hacked = 1</script> ![x](http://127.0.0.2:1/a.png) <img src=//127.0.0.2:1/b onerror=1>"
)
DROP = """([name, size]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(size)], name));
    dataTransfer.items.add(new File(["<html><p>Hello"], "good.html"));
    document.querySelector("#files").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def card(page, name):
    return page.locator("#jobs li", has_text=name)


def test_the_example_side_by_side_with_its_review_list_and_downloads(visit, parser):
    page, wanted = visit(), parser.parse(SAMPLE)
    expect(page.locator("#engine")).to_have_text("a-model in int8 on cpu")
    shoot(page, "empty")
    page.get_by_role("button", name="Try the example").click()
    expect(page.locator("#jobs .done")).to_contain_text("partial: 1 of 3 pages unread")
    expect(page.locator("#provisional")).to_be_hidden()
    result = page.locator("[data-panel=result]")
    expect(result.locator("h1")).to_have_text("Evaporation from Garden Ponds")
    for part in ("math", "table", "img"):
        expect(result.locator(part).first).to_be_attached()
    page.locator(".region[data-kind=table]").click()
    expect(result.locator(".chosen")).to_contain_text("Windy")
    expect(result.locator(".chosen header")).to_contain_text("text layer")
    shoot(page, "result")
    check_access(page)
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
    check_access(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download zip").click()
    assert zipfile.ZipFile(download.value.path()).read("sample/sample.md").decode() == wanted.markdown


def test_a_finding_leads_to_its_region(visit):
    page = visit()
    drop(page, broken=sample_with_a_broken_formula().tobytes())
    page.get_by_label("Pages").fill("1-2")
    convert(page)
    expect(page.locator("#jobs .done")).to_contain_text("pages 1-2 of 3, needs review")
    page.get_by_role("tab", name="Review").click()
    page.locator("#right").get_by_role("button", name="The formula was not read").click()
    expect(page.locator(".region.chosen")).to_have_attribute("data-kind", "formula")
    expect(page.locator("section.chosen")).to_be_focused()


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
    page.get_by_role("button", name="Cancel").dblclick()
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
    expect(page.get_by_label("Password")).to_have_value("")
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
            shoot(page, "sign-in")
            page.get_by_role("button", name="Login").click()
            expect(page.locator("#welcome")).not_to_be_empty()
            drop(page, sample=SAMPLE.read_bytes())
            convert(page)
            expect(page.locator("#jobs .done")).to_contain_text("partial: 1 of 3 pages unread")
            page.wait_for_function("document.querySelector('#picture').naturalWidth > 1000")
            shoot(page, "signed-in")
            assert refused == []
            assert page.request.get(f"{url}/metrics").status == 401

            session = {cookie["name"]: cookie["value"] for cookie in context.cookies()}
            httpx.get(f"{url}/logout", cookies=session, headers={"Sec-Fetch-Site": "cross-site"})
            assert len(httpx.get(f"{url}/ui/jobs", cookies=session).json()) == 1
            page.get_by_role("button", name="Settings").click()
            page.get_by_role("button", name="Sign out").click()
            expect(page.get_by_role("button", name="Login")).to_be_visible()
            assert httpx.get(f"{url}/ui/jobs", cookies=session).status_code == 401
            page.request.post(f"{url}/login", form={"username": "another", "password": "sesame"})
            assert page.request.get(f"{url}/ui/jobs").json() == []


def test_unknown_and_closed_routes_have_a_code_with_the_ui_mounted(site):
    for path in ("/v1/health", "/nowhere", "/gradio_api/file=a.pdf", "/gradio_api/upload"):
        reply = httpx.get(site[0] + path)
        assert (reply.status_code, reply.json()["code"]) == (404, "route_not_found")


def test_chinese_in_the_dark(visit):
    page = visit(locale="zh-CN", color_scheme="dark")
    page.get_by_role("button", name="试试示例").click()
    expect(page.locator("#jobs .done")).to_contain_text("部分完成：1/3 页未能读取")
    page.get_by_role("button", name="下一页").click()
    expect(page.locator("[data-panel=result]")).to_contain_text("小池塘")
    expect(page.locator("body")).to_have_class(re.compile("dark"))
    drop(page, locked=LOCKED)
    page.get_by_role("button", name="转换").click()
    expect(page.locator("#faults")).to_have_text("locked.pdf：文件已加密，请输入密码。")
    expect(page.locator("#verdict")).to_contain_text("改用 auto 模式可以识别。")
    shoot(page, "chinese-dark")
    check_access(page)

    page.set_viewport_size({"width": 390, "height": 1700})
    left, right = page.locator("#left").bounding_box(), page.locator("#right").bounding_box()
    assert left["width"] > 340 and right["y"] > left["y"] + left["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    shoot(page, "narrow")
    page.locator("#open-settings").focus()
    for _ in range(20):
        page.keyboard.press("Tab")
        assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"


def test_the_form_and_the_cards_lose_nothing_and_say_what_was_read(visit, site):
    page, scan, mixed = visit(), new_pdf(), prose_pdf(2)
    for pdf in (scan, mixed):
        add_scan(pdf, prose_pdf()[0])
    drop(page, seven=prose_pdf(7).tobytes())
    page.get_by_label("Pages").fill("1-2")
    convert(page)
    expect(card(page, "seven").locator("small")).to_have_text("pages 1-2 of 7")
    expect(page.get_by_label("Pages")).to_have_value("")

    drop(page, scan=scan.tobytes(deflate=True), mixed=mixed.tobytes(deflate=True), a=ONE, b=ONE)
    page.evaluate(DROP, ["huge.pdf", 6_000_000])
    expect(page.locator("#faults")).to_contain_text("huge.pdf: it is over this server's limit of 5 MB")
    expect(page.locator("#files li")).to_have_count(5)
    page.get_by_role("button", name="Convert").dblclick()
    expect(page.locator("#jobs .done")).to_have_count(6)
    expect(card(page, "scan").locator("small")).to_have_text("failed: no page was read")
    expect(card(page, "mixed").locator("small")).to_have_text("partial: 1 of 3 pages unread")
    expect(card(page, "mixed")).to_contain_text("Page 3: This page has no usable text layer")
    expect(page.locator("#name")).to_have_text("scan.pdf")
    expect(card(page, "scan")).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("button", name="Download zip")).to_be_disabled()

    card(page, "mixed").get_by_role("button", name="Remove").dblclick()
    expect(page.locator("#jobs .removed")).to_contain_text("mixed.pdf")
    shoot(page, "removed")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#name")).to_have_text("mixed.pdf")
    page.get_by_role("button", name="Next page").click()
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Language").select_option("zh-CN")
    page.get_by_label("外观").select_option("dark")
    expect(page.get_by_role("button", name="退出登录")).to_be_hidden()
    shoot(page, "settings")
    check_access(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="设置")).to_be_focused()

    card(page, "b.pdf").get_by_role("button", name="删除").click()
    page.reload()
    expect(page.get_by_role("button", name="试试示例")).to_be_visible()
    expect(page.locator("body")).to_have_class(re.compile("dark"))
    expect(page.locator("#jobs b")).to_have_text(["good.html", "a.pdf", "mixed.pdf", "scan.pdf", "seven.pdf"])
    expect(page.locator("#number")).to_have_value("2")


def wide_table_pdf():
    """Two pages. The first has a table that is wider than its pane."""
    pdf = prose_pdf(2)
    sheet = pdf[0]
    for row in range(3):
        for column in range(10):
            x, y = 40 + 52 * column, 600 + 20 * row
            sheet.draw_rect((x, y, x + 52, y + 20))
            sheet.insert_text((x + 3, y + 13), f"Measurement{row}{column}", fontsize=6)
    return pdf


def test_a_page_can_be_unlocked_zoomed_and_read_by_the_keyboard(visit, site):
    page, queue = visit(), site[1]
    with page.expect_response("**/example") as example:
        page.get_by_role("button", name="Try the example").click()
    job = Job(file_name="locked.pdf", mode="text", group=queue.view(example.value.json()).job.group)
    locked = wide_table_pdf().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    queue.submit(job, io.BytesIO(locked), "sesame")  # as after a restart, the UI lacks the password
    card(page, "locked").locator(".open").click()
    problem, region = page.locator("#no-picture"), page.locator(".region[data-kind=table]")
    expect(problem).to_contain_text("needs a password")
    expect(region).to_be_hidden()
    shoot(page, "locked")
    for password, seen in (("wrong", problem.get_by_text("type the right one")), ("sesame", region)):
        problem.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        expect(seen).to_be_visible()
    areas = page.locator(".region").evaluate_all("all => all.map(one => one.offsetWidth * one.offsetHeight)")
    assert len(areas) > 1 and areas == sorted(areas, reverse=True)

    table = page.locator("section[data-kind=table]")
    table.press("ArrowRight")
    page.wait_for_function("table => table.scrollLeft > 0", arg=table.element_handle())
    page.get_by_role("tab", name="Result").press("ArrowRight")
    expect(page.get_by_role("tab", name="Markdown", selected=True)).to_be_focused()
    expect(page.locator("#number")).to_have_value("1")

    left, fitted = page.locator("#left"), page.locator("#sheet").bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").dblclick()
    page.keyboard.press("+")
    assert page.locator("#sheet").bounding_box()["width"] == pytest.approx(fitted * 1.25**3, abs=2)
    before, pane = left.evaluate("pane => pane.scrollLeft"), left.bounding_box()
    page.mouse.move(pane["x"] + 200, pane["y"] + 200)
    page.mouse.down()
    page.mouse.move(pane["x"] + 120, pane["y"] + 200)
    page.mouse.up()
    assert left.evaluate("pane => pane.scrollLeft") == pytest.approx(before + 80, abs=1)
    shoot(page, "zoomed")
    page.keyboard.press("0")

    held, picture = [], "**/pages/2/picture"
    page.route(picture, lambda route: held.append(route))
    page.get_by_role("button", name="Next page").click()
    expect(left).to_have_attribute("data-state", "loading")
    expect(page.locator("[data-panel=result]")).to_contain_text("This is sheet 2.")
    expect(page.locator(".region").first).to_be_hidden()
    expect(left).to_be_focused()
    refusal = {"status": 409, "json": {"code": "reader_timeout", "detail": "drawing it took too long"}}
    page.route(picture, lambda route: route.fulfill(**refusal))
    wait_until(lambda: page.title() and held)  # Playwright runs a handler only during one of its calls
    held[0].fulfill(**refusal)
    expect(problem).to_contain_text("Drawing it took too long.")
    page.unroute(picture)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".region").first).to_be_visible()

    # The end of a job draws its page anew.
    running = [each | {"status": "running"} for each in page.request.get(f"{site[0]}/ui/jobs").json()]
    page.route("**/ui/jobs", lambda route: route.fulfill(json=running))
    page.get_by_role("tab", name="Result").click()
    with page.expect_response("**/pages/2"):
        page.evaluate("document.documentElement.lang = 'en'")  # which asks for the jobs at once
    expect(page.locator("#provisional")).to_be_visible()
    block = page.locator("[data-panel=result] section").first
    block.focus()
    provisional = block.element_handle()
    page.unroute("**/ui/jobs")
    page.wait_for_function("block => !block.isConnected", arg=provisional)
    expect(block).to_be_focused()
