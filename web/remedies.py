"""What each front end tells its user to do, by the code of an error or a finding.

A remedy names only what that user can change: a field of the request or of the form, never a server's flag.
"""

from ..pipeline.document.errors import ErrorCode, Remedies
from ..pipeline.document.findings import FindingCode

_SERVER_LIMITS: Remedies = {
    ErrorCode.FILE_TOO_LARGE: "that is this server's limit, so split the file",
    ErrorCode.IMAGE_TOO_LARGE: "that is this server's limit, so scale the image down",
    ErrorCode.UNPACKED_TOO_LARGE: "that is this server's limit, so split the file",
    ErrorCode.TOO_MANY_CELLS: "that is this server's limit, so split the table",
    ErrorCode.READER_TIMEOUT: "that is this server's limit, so try a copy printed to a new PDF",
    ErrorCode.READER_OUT_OF_MEMORY: "that is this server's limit, so try a copy printed to a new PDF",
}

API_REMEDIES: Remedies = {
    **_SERVER_LIMITS,
    ErrorCode.PASSWORD_REQUIRED: "send it in the field `password`",
    ErrorCode.WRONG_PASSWORD: "send the right one in the field `password`",
    ErrorCode.TOO_MANY_PAGES: "select fewer with the field `pages`",
}

# MinerU's form has no field for a password.
MINERU_REMEDIES: Remedies = {
    **_SERVER_LIMITS,
    ErrorCode.PASSWORD_REQUIRED: "send a decrypted copy, or post it to /parse with the field `password`",
    ErrorCode.TOO_MANY_PAGES: "select fewer with the fields `start_page_id` and `end_page_id`",
}

UI_REMEDIES: Remedies = {
    **_SERVER_LIMITS,
    ErrorCode.PASSWORD_REQUIRED: "type it under Password",
    ErrorCode.WRONG_PASSWORD: "type the right one under Password",
    ErrorCode.TOO_MANY_PAGES: "select fewer under Pages",
    FindingCode.NO_TEXT_LAYER: "the mode auto reads it",
    FindingCode.PICTURED_TEXT: "the mode auto reads it",
    FindingCode.OCR_LAYER_UNCHECKED: "the mode auto checks it",
    FindingCode.SCRIPT_UNREAD: "this server's operator chooses the script that its OCR reads",
}
