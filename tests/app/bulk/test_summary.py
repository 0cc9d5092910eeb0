from loguru import logger

from pagelift.app.bulk.converter import Outcome
from pagelift.app.bulk.jobs import Job
from pagelift.app.bulk.manifest import Entry
from pagelift.app.bulk.summary import Summary


def test_the_closing_lines_count_the_documents_and_name_the_doubtful_blocks():
    summary, lines, job = Summary(), [], Job("a.pdf", "/a.pdf", "a")
    summary.add(Outcome(job, Entry("/a.pdf", "complete"), doubtful_pages=[2, 3, 3]))
    summary.add_untried(Entry("/notes.txt", "ignored"))
    assert summary.all_complete
    summary.add(Outcome.failure(job, "it is empty"))
    handler = logger.add(lines.append, format="{message}")
    summary.log()
    logger.remove(handler)
    assert lines == [
        "2 documents: 1 complete, 1 failed\n",
        "ignored: 1 file without the suffix of a PDF or an image\n",
        "to check: a.pdf has 3 doubtful blocks, on pages 2-3\n",
    ]
    assert not summary.all_complete
