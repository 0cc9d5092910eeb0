"""Running a command line's jobs, so that one bad file costs no other."""

import sys
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from loguru import logger

from ..pipeline import Document, EngineError, InputError, Parser
from ..pipeline.parser import WINDOW
from .jobs import Job


def convert(
    jobs: Iterable[Job | InputError], parser: Parser, pages: str | None, password: str | None
) -> bool:
    """Whether every document came out complete."""
    running: dict[Future[Document], Job] = {}
    all_complete = True
    for job in jobs:
        if isinstance(job, InputError):
            logger.error("{}", job)
            all_complete = False
            continue
        running[parser.submit(job.path, pages=pages, password=password)] = job
        if len(running) >= WINDOW:
            all_complete &= _deliver_next(running)
    while running:
        all_complete &= _deliver_next(running)
    return all_complete


def _deliver_next(running: dict[Future[Document], Job]) -> bool:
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
        return _deliver(job, document)
    return False


def _deliver(job: Job, document: Document) -> bool:
    for page in document.pages:
        for warning in page.warnings:
            logger.warning("{}, page {}: {}", job.path, page.number, warning)
    if job.folder is None:
        sys.stdout.buffer.write(document.markdown.encode())
        sys.stdout.buffer.flush()
        return document.status == "complete"
    try:
        written = document.save(job.folder)
    except OSError as error:
        logger.error(
            "{}: cannot write {} ({}); choose another --output", job.path, job.folder, error.strerror
        )
        return False
    logger.info("{}: {}, written to {}", job.path, document.status, written)
    return document.status == "complete"
