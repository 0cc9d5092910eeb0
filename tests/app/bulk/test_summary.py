from loguru import logger

from pagelift.app.bulk.converter import Outcome
from pagelift.app.bulk.jobs import Job
from pagelift.app.bulk.manifest import Entry
from pagelift.app.bulk.plan import Plan
from pagelift.app.bulk.summary import MAX_NAMED_FILES, Summary
from pagelift.pipeline import ErrorCode

JOB = Job("a.pdf", "/a.pdf", "a")


def lines_of(summary):
    lines = []
    handler = logger.add(lines.append, format="{message}")
    summary.log()
    logger.remove(handler)
    return lines


def test_the_closing_lines_count_the_documents_and_name_the_pages_to_review():
    summary = Summary(Plan([], {}, [Entry("/notes.txt", "ignored")]))
    assert summary.is_flawless
    summary.add(JOB, Entry("/a.pdf", "complete", needs_review=[2, 3]))
    assert summary.has_succeeded and not summary.is_flawless
    summary.add(JOB, Outcome.failure(JOB, ErrorCode.FILE_EMPTY, "it is empty").entry)
    assert lines_of(summary) == [
        "2 documents: 1 complete, 1 failed; needs review: a.pdf, pages 2-3\n",
        "ignored: 1 file of other kinds\n",
    ]
    assert not summary.has_succeeded


def test_an_optional_file_fails_only_a_strict_run_or_one_that_read_nothing():
    summary = Summary(Plan([], {}, []))
    summary.add(JOB._replace(is_optional=True), Entry("/a.docx", "ignored"))
    assert not summary.has_succeeded
    summary.add(JOB, Entry("/a.pdf", "complete"))
    assert summary.has_succeeded and not summary.is_flawless
    summary.add(JOB._replace(is_optional=True), Entry("/a.docx", "failed", error_code="write_failed"))
    assert not summary.has_succeeded


def test_only_the_first_files_to_review_are_named():
    summary = Summary(Plan([], {}, []))
    for _ in range(MAX_NAMED_FILES + 2):
        summary.add(JOB, Entry("/a.pdf", "complete", needs_review=[1]))
    (line,) = lines_of(summary)
    assert line.count("a.pdf, page 1;") == MAX_NAMED_FILES
    assert line.endswith("; 2 more, which the manifest names\n")
