"""A job whose stored result has doubts of each kind, without the cost of a scan."""

import io

from pagelift.pipeline import Kind, Span
from pagelift.pipeline.document.doubts import Doubt
from pagelift.pipeline.document.findings import Finding, FindingCode
from pagelift.web.jobs.job import Job
from pagelift.web.ui.visitors import COOKIE, visitor_of
from tests.fixtures import SAMPLE, wait_until

MISREAD = "A pond loses 18 litres a day."


def doubted_job(queue, cookie):
    """The sample's first page, with a disputed paragraph and a less doubtful table."""
    job = Job(file_name="pond.pdf", mode="text", pages="1", group=visitor_of({COOKIE: cookie}))
    queue.submit(job, io.BytesIO(SAMPLE.read_bytes()))
    wait_until(lambda: queue.store.get(job.id).has_ended)
    document = queue.document(job.id)
    table = document.tables[0].block
    table.confidence = 0.95
    table.doubts = [Doubt(text="Windy", confidence=0.6)]
    paragraph = next(block for block in document.blocks if block.kind is Kind.PARAGRAPH)
    paragraph.spans = [Span(text=MISREAD)]
    paragraph.confidence = 0.9
    paragraph.doubts = [Doubt(text="18", other_reading="13")]
    document.pages[0].findings = [
        Finding.of(FindingCode.LOW_CONFIDENCE, "the table at {} is doubtful", table.bbox),
        Finding.of(FindingCode.TEXT_MISMATCH, "two readings of the text at {} disagree", paragraph.bbox),
    ]
    queue.store.save_document(job.id, document)
    queue.store.update_details(queue.store.get(job.id).model_copy(update={"needs_review": [1]}))
    return job.id
