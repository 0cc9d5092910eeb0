"""Small pages, since the OCR's time goes by their pixels and their text."""

from tests.fixtures import new_pdf, write

NOTICE = "The fee for a berth is 1,200 crowns a week. It is not returned to a ship that leaves early."


def small_page(height=120, width=320):
    return new_pdf().new_page(width=width, height=height)


def notice_page(text=NOTICE, font="helv"):
    page = small_page()
    write(page, text, 20, 30, width=280, font=font)
    return page


def html_page(html):
    """In any script, with MuPDF's own fonts."""
    page = small_page()
    page.insert_htmlbox((20, 20, 300, 110), html, css="* {font-size: 11px}")
    return page


def codes(document):
    return [finding.code for finding in document.pages[0].findings]
