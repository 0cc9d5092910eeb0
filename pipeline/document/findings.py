"""Findings: what a page lost, what is in doubt, and what was left out on purpose."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel

from ...layout.geometry import Box
from .boxes import RoundedBox, rounded

# info: nothing to do. review: the result may be wrong. loss: something on the page is not in the result.
Severity = Literal["info", "review", "loss"]
Resolution = Literal["accepted", "corrected"]

PLACE = "{}"  # in a message, stands for the finding's box


class FindingCode(StrEnum):
    """docs/findings.md explains each."""

    HIDDEN_TEXT = "hidden_text"
    TEXT_OFF_PAGE = "text_off_page"
    RUBY_LEFT_OUT = "ruby_left_out"
    PICTURES_LEFT_OUT = "pictures_left_out"
    ATTACHMENTS = "attachments"
    TEXT_CORRECTED = "text_corrected"

    OCR_LAYER_UNCHECKED = "ocr_layer_unchecked"
    GARBLED_FONT = "garbled_font"
    ENCODING_DOUBTFUL = "encoding_doubtful"
    STRUCTURE_UNREAD = "structure_unread"
    LAYOUT_DOUBTFUL = "layout_doubtful"
    LOW_CONFIDENCE = "low_confidence"
    TEXT_MISMATCH = "text_mismatch"
    FORMULA_DOUBTFUL = "formula_doubtful"
    FORMULA_MISMATCH = "formula_mismatch"
    TABLE_MISMATCH = "table_mismatch"
    EQUATION_NUMBER_UNREAD = "equation_number_unread"
    LOW_COVERAGE = "low_coverage"
    MODEL_REFUSED = "model_refused"
    POSSIBLE_DAMAGE = "possible_damage"
    UNCLASSIFIED = "unclassified"

    NO_TEXT_LAYER = "no_text_layer"
    PICTURED_TEXT = "pictured_text"
    TEXT_UNREAD = "text_unread"
    SCRIPT_UNREAD = "script_unread"
    PAGE_ILLEGIBLE = "page_illegible"
    PAGE_DAMAGED = "page_damaged"
    PORTFOLIO_UNREAD = "portfolio_unread"
    ATTACHMENT_UNREAD = "attachment_unread"
    MESSAGE_ENCRYPTED = "message_encrypted"
    XFA_UNREAD = "xfa_unread"
    OBJECT_UNREAD = "object_unread"
    FORMULA_UNCALCULATED = "formula_uncalculated"
    CONTENT_ELSEWHERE = "content_elsewhere"
    IMAGE_TOO_LARGE = "image_too_large"
    TOO_MANY_CELLS = "too_many_cells"
    NESTED_TOO_DEEP = "nested_too_deep"
    READER_CRASHED = "reader_crashed"
    READER_TIMEOUT = "reader_timeout"
    READER_OUT_OF_MEMORY = "reader_out_of_memory"
    READER_UNAVAILABLE = "reader_unavailable"
    INTERNAL_ERROR = "internal_error"

    @property
    def severity(self) -> Severity:
        if self in _INFO:
            return "info"
        return "review" if self in _REVIEW else "loss"

    @property
    def is_retryable(self) -> bool:
        """Whether another try, perhaps under higher limits, could read more."""
        return self in _RETRYABLE

    @property
    def is_unmeasured_loss(self) -> bool:
        """Whether any share of the page may be missing. It then counts as unread, whatever it gave."""
        return self in _UNMEASURED_LOSS


_INFO = {
    FindingCode.HIDDEN_TEXT,
    FindingCode.TEXT_OFF_PAGE,
    FindingCode.RUBY_LEFT_OUT,
    FindingCode.PICTURES_LEFT_OUT,
    FindingCode.ATTACHMENTS,
    FindingCode.TEXT_CORRECTED,
}
_REVIEW = {
    FindingCode.OCR_LAYER_UNCHECKED,
    FindingCode.GARBLED_FONT,
    FindingCode.ENCODING_DOUBTFUL,
    FindingCode.STRUCTURE_UNREAD,
    FindingCode.LAYOUT_DOUBTFUL,
    FindingCode.LOW_CONFIDENCE,
    FindingCode.TEXT_MISMATCH,
    FindingCode.FORMULA_DOUBTFUL,
    FindingCode.FORMULA_MISMATCH,
    FindingCode.TABLE_MISMATCH,
    FindingCode.EQUATION_NUMBER_UNREAD,
    FindingCode.LOW_COVERAGE,
    FindingCode.MODEL_REFUSED,
    FindingCode.POSSIBLE_DAMAGE,
    FindingCode.UNCLASSIFIED,
}
_UNMEASURED_LOSS = {
    FindingCode.PAGE_DAMAGED,
    FindingCode.PORTFOLIO_UNREAD,
    FindingCode.MESSAGE_ENCRYPTED,
    FindingCode.XFA_UNREAD,
    FindingCode.CONTENT_ELSEWHERE,
    FindingCode.INTERNAL_ERROR,
}
_RETRYABLE = {
    FindingCode.READER_CRASHED,
    FindingCode.READER_TIMEOUT,
    FindingCode.READER_OUT_OF_MEMORY,
    FindingCode.READER_UNAVAILABLE,
}


class Finding(BaseModel, frozen=True):
    """`message` is for a person and names no option: each front end adds its own remedy, by `code`."""

    code: FindingCode
    severity: Severity
    message: str
    bbox: RoundedBox | None = None  # on the page as displayed
    resolution: Resolution | None = None  # how a person settled it

    @classmethod
    def of(cls, code: FindingCode, message: str, bbox: Box | None = None) -> Self:
        if bbox:
            bbox = rounded(bbox)
            message = message.replace(PLACE, str(bbox), 1)
        return cls(code=code, severity=code.severity, message=message, bbox=bbox)

    @property
    def needs_review(self) -> bool:
        return self.severity != "info" and not self.resolution

    @property
    def summary(self) -> str:
        """The message without its coordinates, for a front end that shows the box itself."""
        return self.message.replace(f" at {self.bbox}", "", 1)
