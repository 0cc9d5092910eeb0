"""The reader of each format. Only page workers open one."""

from pkgutil import resolve_name

from .detection import Input
from .formats import Format, PlainFormat
from .interface import Reader

# By name, so that a worker imports only the libraries of the formats that it meets.
READERS: dict[Format | PlainFormat, str] = {
    Format.PDF: "pdf.reader:PdfReader",
    Format.IMAGE: "image:ImageReader",
    Format.HEIC: "image:ImageReader",
    Format.DOCX: "office.word.reader:WordReader",
    Format.PPTX: "office.powerpoint.reader:PowerPointReader",
    Format.XLSX: "office.excel.reader:ExcelReader",
    Format.HTML: "html.reader:HtmlReader",
    Format.EPUB: "epub.reader:EpubReader",
    Format.EML: "mail.reader:MailReader",
    PlainFormat.TEXT: "mail.plain_text:PlainTextReader",
    PlainFormat.LISTING: "mail.plain_text:PlainTextReader",
}


def reader_module(format: Format | PlainFormat) -> str:
    return f"{__package__}.{READERS[format].partition(':')[0]}"


def open_reader(source: Input) -> Reader:
    reader: Reader = resolve_name(f"{__package__}.{READERS[source.format]}")(source)
    return reader
