"""The files of a PDF portfolio."""

from functools import partial

import pymupdf
from pymupdf import mupdf

from ...document.errors import ErrorCode, ReadError
from ...limits import MEGA, Limits
from ..attachments import Attachment, too_large
from .embedded import embedded_files, is_portfolio, name_of


def portfolio_files(pdf: pymupdf.Document, limits: Limits) -> list[Attachment]:
    files = embedded_files(pdf) if is_portfolio(pdf) else []
    return [Attachment(name_of(file), 1, partial(_content, file, limits)) for file in files]


def _content(specification: mupdf.PdfObj, limits: Limits) -> bytes:
    streams = (mupdf.pdf_dict_getp(specification, key) for key in ("EF/UF", "EF/F"))
    stream = next(filter(mupdf.pdf_is_stream, streams), None)
    if stream is None:
        raise ReadError(ErrorCode.FILE_DAMAGED, "the portfolio names it, and does not hold it")
    most = limits.max_unpacked_mb * MEGA
    try:
        if mupdf.fz_skip(mupdf.pdf_open_stream(stream), most + 1) > most:  # measured without being kept
            raise too_large(limits)
        return bytes(mupdf.pdf_load_stream(stream).fz_buffer_extract())
    except mupdf.FzErrorBase:
        raise ReadError(ErrorCode.FILE_DAMAGED, "it is damaged; get a new copy") from None
