import pytest

from pagelift.pipeline import Document, Page


@pytest.mark.parametrize(
    ("statuses", "whole"),
    [
        ("read blank", "complete"),
        ("blank", "complete"),
        ("read unread", "partial"),
        ("blank unread", "failed"),
    ],
)
def test_a_blank_page_is_no_fault_and_no_success(statuses, whole):
    pages = [Page(number=n, width=1, height=1, status=each) for n, each in enumerate(statuses.split(), 1)]
    assert Document(file_name="a", sha256="", pages=pages, blocks=[]).status == whole
