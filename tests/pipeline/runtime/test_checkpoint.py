from pagelift.layout.rotation import Rotation
from pagelift.pipeline.document.page_result import PageResult
from pagelift.pipeline.runtime.checkpoint import Checkpoint
from tests.fixtures import block, pages


def test_only_whole_lines_about_final_pages_of_the_same_work_come_back(tmp_path):
    read, unread = (PageResult(page, Rotation(600, 800), [block("a")], {"x": b"\xff"}) for page in pages(2))
    unread.page.status = "unread"
    journal = Checkpoint(path := tmp_path / "journal", "this")
    assert list(journal.restore()) == []
    for result in (read, unread):
        journal.keep(result)
    path.write_bytes(path.read_bytes() + b'[{"page": ')
    assert list(journal.restore()) == [read]
    journal.keep(read)
    assert list(journal.restore()) == [read, read]
    assert list(Checkpoint(path, "other").restore()) == []
