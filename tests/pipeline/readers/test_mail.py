"""Emails, mailboxes and web archives, and the attachments of any container."""

import base64
import io
import tempfile
from contextlib import ExitStack, closing
from email.message import EmailMessage

import pymupdf
import pytest
from PIL import Image

from pagelift.pipeline import Kind, Limits, Parser
from pagelift.pipeline.assembly import assemble
from pagelift.pipeline.document.errors import ErrorCode, ReadError
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.inspector import Inspector
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.runtime.contents import MAX_DEPTH, Contents
from tests.fixtures import png, prose_pdf

HEAD = b"From: sales@example.com\nTo: office@example.com\n"
LOGO = png(Image.new("RGB", (8, 8), "teal"))


def in_process(operation, *arguments):
    return getattr(worker, operation)(*arguments)


@pytest.fixture
def read(tmp_path):
    def run(content, ask=in_process, **limits):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}"
        path.write_bytes(bytes(content))
        results = []
        with ExitStack() as folders:
            contents = Contents(identify(path, limits=Limits(**limits)), ask, folders)
            for number in range(1, contents.info.page_count + 1):
                analysis = worker.analyse(contents.source_of(number), number, ReadOptions("text", "rules"))
                for finding in contents.findings_on(number):
                    analysis.page.add_finding(finding)
                results.append(extract_page(analysis, None))
        images = {name: image for result in results for name, image in result.images.items()}
        return assemble(path, contents.info, results, images, "")

    return run


def mail(subject="Offer", text="See the files.", **files):
    message = EmailMessage()
    message["From"] = "sales@example.com"
    message["Subject"] = subject
    message.set_content(text)
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    return message


def codes(document):
    return [finding.code for page in document.pages for finding in page.findings]


def texts(document):
    return [block.text for block in document.blocks]


def test_a_message_has_its_subject_its_envelope_and_one_body(read):
    message = mail("Größe", "plain words")
    message["Date"] = "Fri, 26 Nov 2010 19:57:53 +0000"
    message.add_alternative('<p>rich words</p><img src="cid:logo@x" alt="Logo">', "html")
    message.get_payload()[1].add_related(LOGO, "image", "png", cid="<logo@x>")
    document = read(message)
    envelope = "From: sales@example.com\nDate: Fri, 26 Nov 2010 19:57:53 +0000"
    assert texts(document) == ["Größe", envelope, "rich words", "Logo"]
    assert (document.title, list(document.images.values()), codes(document)) == ("Größe", [LOGO], [])


def test_an_empty_alternative_is_passed_over(read):
    message = mail(text="plain words")
    message.add_alternative("<style>p {}</style><p>&nbsp;</p>", "html")
    assert texts(read(message))[2:] == ["plain words"]


@pytest.mark.parametrize(
    ("subject", "charset", "wanted"),
    [
        (b"=?utf-8?q?caf=C3?=\n =?utf-8?q?=A9?= au lait", "us-ascii", "café au lait"),
        ("Voilà 全部".encode(), "us-ascii", "Voilà 全部"),
        ("Счёт".encode("koi8-r"), "koi8-r", "Счёт"),
        (b"=?gb2312?B?%s?=" % base64.b64encode("镕基".encode("gbk")), "utf-8", "镕基"),
        ("見積書".encode("iso2022_jp"), "iso-2022-jp", "見積書"),
        (b"=?utf-7?Q?caf+AOk-?=", "utf-8", "café"),
    ],
)
def test_subjects_are_decoded(read, subject, charset, wanted):
    document = read(
        HEAD + b"Subject: %s\nContent-Type: text/plain; charset=%s\n\nx" % (subject, charset.encode())
    )
    assert (document.title, codes(document)) == (wanted, [])


@pytest.mark.parametrize("declared", [b"", b"; charset=us-ascii", b"; charset=utf-8"])
def test_a_guessed_charset_is_reported(read, declared):
    words = "Добрый день, высылаем вам счёт на оплату за прошлый месяц."
    document = read(HEAD + b"Content-Type: text/plain%s\n\n%s" % (declared, words.encode("cp1251")))
    assert (texts(document)[-1], codes(document)) == (words, ["encoding_doubtful"])


def test_plain_text_keeps_its_shape(read):
    body = (
        "The delivery that was promised for the first week of March will now\narrive in April.\n\n"
        "> Is it late?\n>> It left.\nYes:\n1. bolts\n   - long\n2. nuts\n\n"
        "Part    Count\nBolt    4\n\nSales\nDock 4\n"
    )
    blocks = read(HEAD + b"\n" + body.encode()).blocks[1:]
    assert [(block.kind, block.level, block.text) for block in blocks] == [
        (Kind.PARAGRAPH, None, body[: body.index("\n\n")].replace("\n", " ")),
        (Kind.PARAGRAPH, None, "> Is it late?"),
        (Kind.PARAGRAPH, None, ">> It left."),
        (Kind.PARAGRAPH, None, "Yes:"),
        (Kind.LIST_ITEM, 1, "bolts"),
        (Kind.LIST_ITEM, 2, "long"),
        (Kind.LIST_ITEM, 1, "nuts"),
        (Kind.CODE, None, "Part    Count\nBolt    4"),
        (Kind.PARAGRAPH, None, "Sales\nDock 4"),
    ]


def test_flowed_lines_are_joined(read):
    document = read(
        HEAD + b"Content-Type: text/plain; format=flowed; delsp=yes\n\nOne  \nlo \nng\n-- \nSales"
    )
    assert texts(document)[-1] == "One long\n--\nSales"


def test_a_mailbox_gives_every_message(read):
    postmark = b"From sales@example.com Mon Jan  1 10:00:00 2024\n"
    first = bytes(mail("One", "From here on:\nNote: none"))
    document = read(postmark + first + b"\n" + postmark + bytes(mail("Two", a_zip=b"\x00")))
    assert [(block.page, block.text) for block in document.blocks if block.level] == [(1, "One"), (2, "Two")]
    assert document.needs_review == [2]


def test_a_web_archive_is_its_page(read):
    document = read(
        b"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n"
        b"--b\nContent-Type: text/html\nContent-Location: https://example.com/a/\n\n"
        b'<link rel="stylesheet" href="s.css"><h1>Tides</h1><p class="x">unseen</p><img src="../i.png">\n'
        b"--b\nContent-Type: text/css\nContent-Location: https://example.com/a/s.css\n\n.x {display: none}\n"
        b"--b\nContent-Type: image/png\nContent-Location: https://example.com/i.png\n"
        b"Content-Transfer-Encoding: base64\n\n%s\n--b--\n" % base64.b64encode(LOGO)
    )
    assert (document.markdown, document.needs_review) == ("# Tides\n\n![](images/page-1-1.png)\n", [])


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG",
        b"Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nVersion: 1\n--b--",
        b"\n-----BEGIN PGP MESSAGE-----\nhQEM",
    ],
)
def test_an_encrypted_message_is_not_complete(read, rest):
    document = read(HEAD + rest)
    assert document.status != "complete" and codes(document) == ["message_encrypted"]


@pytest.mark.parametrize(
    "parameters",
    [
        b"filename*=gbk''%B1%A8%B8%E6.txt",
        b"filename*0*=utf-8''%E6%8A; filename*1*=%A5%E5%91%8A.txt; filename*=utf-8''other.txt",
        b'filename="=?utf-8?b?5oql5ZGKLnR4dA==?="',
        'filename="报告.txt"'.encode(),
    ],
)
def test_file_names_are_decoded(read, parameters):
    document = read(HEAD + b"Content-Disposition: attachment; %s\n\nwords" % parameters)
    assert texts(document)[1:] == ["Attachment: 报告.txt", "words"]


def test_a_forwarded_message_may_be_in_base64(read):
    fields = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    document = read(HEAD + fields + base64.encodebytes(bytes(mail("Earlier", "Grüße"))))
    assert (texts(document)[1], texts(document)[-1]) == ("Attachment: Earlier", "Grüße")


def test_a_bounce_needs_no_review(read):
    document = read(
        HEAD + b"Content-Type: multipart/report; boundary=b\n\n"
        b"--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns\n\nStatus: 5.0.0\n"
        b"--b\nContent-Type: text/rfc822-headers\n\n%sContent-Type: multipart/mixed; boundary=c\n--b--" % HEAD
    )
    assert "Status: 5.0.0" in document.markdown and codes(document) == []


def test_a_message_that_is_cut_short_says_so(read):
    assert codes(read(bytes(mail(a_txt=b"words " * 99))[:-200])) == ["possible_damage"]


def test_signatures_cards_and_logos_need_no_review(read):
    message = mail(card_vcf=b"BEGIN:VCARD", smime_p7s=b"\x30\x80")
    message.add_attachment(LOGO, "image", "png", filename="logo.png")
    document = read(message)
    assert (len(document.pages), codes(document), len(document.images)) == (1, ["attachments"], 1)


def test_attachments_follow_under_their_names(read):
    noted = (
        b'<html><h1>Terms</h1><p>Net<a href="#n" role="doc-noteref">1</a><img src="data:image/png;base64,%s">'
    )
    noted = noted % base64.b64encode(LOGO) + b'<aside id="n" role="doc-footnote">30 days</aside>'
    message = mail(a_pdf=prose_pdf(2).tobytes(), b_html=noted, c_html=noted, d_csv=b"a,b\r\n1,2\r\n")
    message.add_attachment("Grüße", filename="../報告 .txt", charset="latin-1")
    message.add_attachment(mail("Earlier", e_txt=b"inner"))
    document = read(message)
    assert [(block.page, block.level, block.text) for block in document.blocks if block.kind.is_heading] == [
        (1, 1, "Offer"),
        (2, 2, "Attachment: a.pdf"),
        (4, 2, "Attachment: b.html"),
        (4, 3, "Terms"),
        (5, 2, "Attachment: c.html"),
        (5, 3, "Terms"),
        (6, 2, "Attachment: d.csv"),
        (7, 2, "Attachment: ../報告 .txt"),
        (8, 2, "Attachment: Earlier"),
        (8, 3, "Earlier"),
        (9, 4, "Attachment: e.txt"),
    ]
    assert {"a,b\n1,2", "Grüße", "inner"} <= set(texts(document))
    assert any(block.page == 3 and "sheet 2" in block.text for block in document.blocks)
    assert sorted(document.images) == ["images/page-4-1.png", "images/page-5-1.png"]
    assert document.markdown.count("[^a2-1]") == document.markdown.count("[^a3-1]") == 2
    assert (document.status, codes(document)) == ("complete", [])


def test_an_attachment_that_cannot_be_read_costs_nothing_else(read):
    locked = prose_pdf().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    files = {"a_bin": b"\x00\x01", "b_pdf": locked, "c_pdf": b"%PDF-1.7 cut", "d_txt": b"x" * 1_000_001}
    document = read(mail(**files, e_txt=b"kept"), max_unpacked_mb=1)
    causes = ["'a.bin' was not read", "password", "damaged", "over 1 MB"]
    assert all(cause in said for cause, said in zip(causes, document.pages[0].warnings, strict=True))
    assert (codes(document), texts(document)[-1]) == (["attachment_unread"] * 4, "kept")


def test_nor_does_one_that_kills_its_worker(read, tmp_path_factory, monkeypatch):
    def crashing(operation, source, *arguments):
        if source.format == "pdf":
            raise ReadError(ErrorCode.READER_CRASHED, "the page reader crashed")
        return in_process(operation, source, *arguments)

    folder = tmp_path_factory.mktemp("unpacked")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    document = read(mail(a_pdf=b"%PDF-", b_txt=b"kept"), crashing)
    assert (codes(document), texts(document)[-1], list(folder.iterdir())) == (["reader_crashed"], "kept", [])


def test_nesting_has_a_limit(read):
    message = mail()
    for _ in range(MAX_DEPTH + 1):
        inner, message = message, mail()
        message.add_attachment(inner)
    document = read(message)
    assert (len(document.pages), codes(document)) == (MAX_DEPTH + 1, ["nested_too_deep"])


def test_a_portfolios_files_are_attachments(read):
    pdf = prose_pdf()
    pdf.embfile_add("a.pdf", prose_pdf(2).tobytes())
    pdf.xref_set_key(pdf.pdf_catalog(), "Collection", "<</Type/Collection>>")
    document = read(pdf.tobytes())
    assert (len(document.pages), document.status, codes(document)) == (3, "complete", [])
    assert "## Attachment: a.pdf" in document.markdown
    pdf.embfile_add("b.txt", b"x" * 1_000_001)
    document = read(pdf.tobytes(deflate=True), max_unpacked_mb=1)
    assert (len(document.pages), document.status, codes(document)) == (3, "partial", ["portfolio_unread"])


def test_workers_read_and_draw_an_attachments_pages(tmp_path):
    path = tmp_path / "a.eml"
    path.write_bytes(bytes(mail(a_bin=b"\x00", b_pdf=prose_pdf(2).tobytes())))
    with Parser(mode="text", layout="rules") as parser:
        document = parser.parse(path, pages="1,3")
    assert "sheet 2" in document.markdown and codes(document) == ["attachment_unread"]
    inspector = Inspector(workers=1)
    try:
        assert max(inspector.picture(path, 3, 100).size) == 100
        excerpt = pymupdf.open("pdf", io.BytesIO(inspector.excerpt(path, [1, 3])))
    finally:
        inspector.close()
    assert ["sheet 2" in page.get_text() for page in excerpt] == [False, True]


def test_a_container_is_unpacked_once_for_its_pictures_and_leaves_nothing(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    path = tmp_path / "a.eml"
    path.write_bytes(bytes(mail(a_pdf=prose_pdf(2).tobytes())))
    with closing(Inspector(workers=1)) as inspector:
        inspector.picture(path, 2, 100)
        (unpacked,) = scratch.iterdir()
        inspector.picture(path, 3, 100)
        assert list(scratch.iterdir()) == [unpacked]
        path.write_bytes(bytes(mail(a_png=png(Image.new("RGB", (1000, 500))))))
        assert inspector.picture(path, 2, 100).size == (100, 50)
        assert not unpacked.exists()
    assert list(scratch.iterdir()) == []
