"""Running jobs on this machine, many at a time, so that small files share the engine's batches."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from typing import TypeVar

from ...pipeline import Progress
from ...pipeline.parser import window_for
from .converter import Converter, Outcome
from .jobs import Job
from .options import RunOptions
from .places import STANDARD

Result = TypeVar("Result")


def convert_locally(
    jobs: list[Job], options: RunOptions, progress: Progress
) -> Generator[Outcome, None, None]:
    """Files are written as they finish, but printed in the order given."""
    with closing(Converter(options, progress)) as converter:
        at_once = window_for(options.mode, options.settings)
        yield from map_in_threads(converter.convert, jobs, at_once, in_order=options.output == STANDARD)


def map_in_threads(
    work: Callable[[Job], Result], jobs: Iterable[Job], at_once: int, in_order: bool = False
) -> Generator[Result, None, None]:
    """Yield each job's result. Unlike `Executor.map`, it submits only `at_once` jobs at a time."""
    unstarted = iter(jobs)
    running: list[Future[Result]] = []
    threads = ThreadPoolExecutor(at_once)
    try:
        while True:
            running += [threads.submit(work, job) for job in islice(unstarted, at_once - len(running))]
            if not running:
                return
            ended = running[0] if in_order else wait(running, return_when=FIRST_COMPLETED).done.pop()
            running.remove(ended)
            yield ended.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
