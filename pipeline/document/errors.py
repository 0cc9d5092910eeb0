"""Why a file, or one of its pages, cannot be read."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path


class ErrorCode(StrEnum):
    """docs/findings.md explains each. A cause that can also strike a single page has the finding's code."""

    FILE_NOT_FOUND = "file_not_found"
    FILE_UNREADABLE = "file_unreadable"
    FILE_EMPTY = "file_empty"
    FILE_DAMAGED = "file_damaged"
    UNSUPPORTED_FORMAT = "unsupported_format"
    PASSWORD_REQUIRED = "password_required"
    WRONG_PASSWORD = "wrong_password"
    NO_PAGES_SELECTED = "no_pages_selected"
    FILE_TOO_LARGE = "file_too_large"
    TOO_MANY_PAGES = "too_many_pages"
    IMAGE_TOO_LARGE = "image_too_large"
    UNPACKED_TOO_LARGE = "unpacked_too_large"
    TOO_MANY_CELLS = "too_many_cells"
    NESTED_TOO_DEEP = "nested_too_deep"
    READER_CRASHED = "reader_crashed"
    READER_TIMEOUT = "reader_timeout"
    READER_OUT_OF_MEMORY = "reader_out_of_memory"
    READER_UNAVAILABLE = "reader_unavailable"
    INTERNAL_ERROR = "internal_error"
    NOT_A_DOCUMENT = "not_a_document"
    SCHEMA_TOO_NEW = "schema_too_new"


# By the code of an error or a finding. Only a remedy that names an option differs between front ends.
Remedies = Mapping[str, str]

PYTHON_REMEDIES: Remedies = {
    ErrorCode.PASSWORD_REQUIRED: "give it as `password`",
    ErrorCode.WRONG_PASSWORD: "give the right one as `password`",
    ErrorCode.FILE_TOO_LARGE: "split it, or raise `Limits.max_file_mb`",
    ErrorCode.TOO_MANY_PAGES: "select fewer, or raise `Limits.max_pages`",
    ErrorCode.IMAGE_TOO_LARGE: "scale it down, or raise `Limits.max_megapixels`",
    ErrorCode.UNPACKED_TOO_LARGE: "split it, or raise `Limits.max_unpacked_mb`",
    ErrorCode.TOO_MANY_CELLS: "split it, or raise `Limits.max_cells`",
    ErrorCode.READER_TIMEOUT: "raise `Limits.page_seconds`",
    ErrorCode.READER_OUT_OF_MEMORY: "raise `Limits.page_memory_mb`",
}


def with_remedy(message: str, code: str, remedies: Remedies) -> str:
    return f"{message}; {remedies[code]}" if code in remedies else message


class InputError(Exception):
    """A file cannot be parsed. `cause` names no option; the whole message adds the remedy for Python."""

    def __init__(self, path: Path, cause: str, code: ErrorCode = ErrorCode.FILE_UNREADABLE) -> None:
        super().__init__(path, cause, code)
        self.path = path
        self.cause = cause
        self.code = code

    def __str__(self) -> str:
        return f"{self.path}: {with_remedy(self.cause, self.code, PYTHON_REMEDIES)}"


class ReadError(Exception):
    """A reader or its worker failed. It becomes an `InputError` for a file, and a finding for a page."""

    def __init__(self, code: ErrorCode, cause: str) -> None:
        super().__init__(code, cause)
        self.code = code
        self.cause = cause

    def __str__(self) -> str:
        return self.cause
