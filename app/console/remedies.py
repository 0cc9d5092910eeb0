"""What the command line tells a person to do about an error or a finding, by its code."""

from ...pipeline import ErrorCode, FindingCode, InputError
from ...pipeline.document.errors import Remedies, with_remedy

# An error and a finding with the same cause have the same code, so one row serves both.
REMEDIES: Remedies = {
    ErrorCode.PASSWORD_REQUIRED: "give it with --password",
    ErrorCode.WRONG_PASSWORD: "give the right one with --password",
    ErrorCode.FILE_TOO_LARGE: "split it, or raise --max-file-mb",
    ErrorCode.TOO_MANY_PAGES: "select fewer, or raise --max-pages",
    ErrorCode.IMAGE_TOO_LARGE: "scale it down, or raise --max-megapixels",
    ErrorCode.UNPACKED_TOO_LARGE: "split it, or raise --max-unpacked-mb",
    ErrorCode.TOO_MANY_CELLS: "split it, or raise --max-cells",
    ErrorCode.READER_TIMEOUT: "raise --page-seconds",
    ErrorCode.READER_OUT_OF_MEMORY: "raise --page-memory-mb",
    ErrorCode.READER_UNAVAILABLE: "run `pagelift doctor`",
    ErrorCode.INTERNAL_ERROR: "set the mode with --mode",
    FindingCode.NO_TEXT_LAYER: "read it with --mode auto",
    FindingCode.PICTURED_TEXT: "--mode auto reads it",
    FindingCode.OCR_LAYER_UNCHECKED: "--mode auto reads the scan",
    FindingCode.SCRIPT_UNREAD: "for another script, choose its recogniser with --ocr-language",
    FindingCode.PAGE_ILLEGIBLE: "set the model with --model",
}


def explain(error: InputError, remedies: Remedies = REMEDIES) -> str:
    """Its cause and remedy. Use this in place of `str(error)`, which names Python's arguments."""
    return with_remedy(error.cause, error.code, remedies)
