"""Running a command line's jobs, so that one bad file costs no other."""

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from loguru import logger

from ..pipeline import Document, EngineError, InputError, Parser
from ..pipeline.parser import WINDOW
from .delivery import Rendering, deliver, report_warnings
from .jobs import Job
from .summary import Summary


def convert(
    jobs: Iterable[Job | InputError],
    parser: Parser,
    pages: str | None,
    password: str | None,
    rendering: Rendering,
) -> bool:
    """Whether every document came out complete."""
    running: dict[Future[Document], Job] = {}
    summary = Summary()
    for job in jobs:
        if isinstance(job, InputError):
            logger.error("{}", job)
            summary.add_failure()
            continue
        running[parser.submit(job.path, pages=pages, password=password)] = job
        if len(running) >= WINDOW:
            _deliver_next(running, rendering, summary)
    while running:
        _deliver_next(running, rendering, summary)
    summary.log()
    return summary.all_complete


def render_saved(job: Job, rendering: Rendering) -> bool:
    """Whether the document that an earlier run saved could be read and written."""
    try:
        return deliver(job, Document.load(job.path), rendering)
    except InputError as error:
        logger.error("{}", error)
        return False


def _deliver_next(running: dict[Future[Document], Job], rendering: Rendering, summary: Summary) -> None:
    """Files are written as they finish, but printed in the order given."""
    future = next(iter(running))
    if running[future].folder:
        future = wait(running, return_when=FIRST_COMPLETED).done.pop()
    job = running.pop(future)
    try:
        document = future.result()
    except InputError as error:
        logger.error("{}", error)
    except EngineError as error:
        logger.error("{}: {}", job.path, error)
    except Exception as error:  # a fault of ours in one file must not cost the others
        logger.error(
            "{}: an internal error ({!r}); please report it, and try another --mode", job.path, error
        )
    else:
        report_warnings(job.path, document)
        if deliver(job, document, rendering):
            summary.add(job.path, document)
            return
    summary.add_failure()
