"""Files are known by their content, and what is not read is refused by name."""

import struct
import zipfile

import pytest

from pagelift.pipeline import InputError
from pagelift.pipeline.readers.detection import identify

MAIL = b"Received: by a\r\n\tfor b\r\nFrom: a@example.org\r\nSubject: Fees\r\n\r\n%PDF-1.7"


def zipped(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def compound_file(stream):
    """The smallest one: a header, a table of sectors, and a directory with one empty stream."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE

    def entry(name, kind, child):
        coded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", coded, len(coded), kind, 1, free, free, child, end, 0)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    sectors = struct.pack("<II", 0xFFFFFFFD, end)
    directory = entry("Root Entry", 5, 1) + entry(stream, 2, free)
    return header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + directory.ljust(512, b"\0")


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("input", b"<!DOCTYPE html><p>Fees", "html"),
        ("input", "\n<!-- a > b --><html>".encode("utf-16"), "html"),
        ("export.xls", b"<table><tr><td>1", "html"),
        ("a.htm", b"Fees <b>rose</b>", "html"),
        ("input", MAIL, "eml"),
        ("input", b"From a@example.org Mon Jan 5\n" + MAIL, "eml"),
        ("a.pdf", b"<div>Notice</div>%PDF-1.7", "pdf"),
        ("a.pdf", MAIL, "pdf"),
        ("input", b"Date: today\nContent-Type: application/pdf\n\n%PDF-1.7", "pdf"),
        ("a.jpg", b"\0\0\0\x18ftypheic", "heic"),
    ],
)
def test_a_format_is_known_by_its_content(tmp_path, name, content, format):
    (tmp_path / name).write_bytes(content)
    assert identify(tmp_path / name).format == format


@pytest.mark.parametrize(("folder", "format"), [("word", "docx"), ("xl", "xlsx"), ("ppt", "pptx")])
def test_an_office_file_is_known_under_any_name(tmp_path, folder, format):
    path = zipped(tmp_path / "a.pdf", {"[Content_Types].xml": "", f"{folder}/a.xml": ""})
    assert identify(path).format == format


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (compound_file("WordDocument"), "old Word file .*save it as DOCX"),
        (compound_file("Workbook"), "old Excel file .*save it as XLSX"),
        (compound_file("EncryptedPackage"), "encrypted Office file; open it with its password"),
        (compound_file("WordDocument")[:600], "old Word, Excel or PowerPoint"),
        (b"{\\rtf1", "RTF"),
        (b"PK\x03\x04 and no more", "damaged or cut short"),
        (b"<html><h1>404", "an HTML page, perhaps an error"),
        ({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}, "ODF.*save it as XLSX"),
        ({"[Content_Types].xml": "", "xl/workbook.bin": ""}, "XLSB"),
        ({"word/list.txt": ""}, "zip archive; unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named_with_its_remedy(tmp_path, content, cause):
    path = tmp_path / "a.docx"
    if isinstance(content, dict):
        zipped(path, content)
    else:
        path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        identify(path)


def test_an_upload_is_judged_by_its_own_name(tmp_path):
    (tmp_path / "input").write_text("<html><h1>404")
    with pytest.raises(InputError, match="an HTML page"):
        identify(tmp_path / "input", name="report.pdf")
