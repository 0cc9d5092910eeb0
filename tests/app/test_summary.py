from pathlib import Path

from loguru import logger

from pagelift.app.summary import Summary
from pagelift.pipeline import Document
from tests.fixtures import block, pages


def test_the_closing_lines_count_the_documents_and_name_the_doubtful_blocks():
    blocks = [block("a", page=page).model_copy(update={"confidence": 0.7}) for page in (2, 3, 3)]
    summary, lines = Summary(), []
    summary.add(
        Path("a.pdf"), Document(file_name="a", sha256="", pages=pages(3), blocks=[block("b"), *blocks])
    )
    assert summary.all_complete
    summary.add_failure()
    handler = logger.add(lines.append, format="{message}")
    summary.log()
    logger.remove(handler)
    assert lines == [
        "2 documents: 1 complete, 1 failed\n",
        "to check: a.pdf has 3 doubtful blocks, on pages 2-3\n",
    ]
    assert not summary.all_complete
