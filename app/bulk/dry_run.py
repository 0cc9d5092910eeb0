"""`--dry-run`: how much there is to do. It writes nothing and loads no model."""

from collections import Counter
from contextlib import closing

from loguru import logger

from ...pipeline import InputError
from ...pipeline.inspector import Inspector
from ...pipeline.readers.interface import VlmNeed
from ...pipeline.runtime.pool import MAX_WORKERS
from ..console.display import Display
from .converter import RunError, RunOptions
from .jobs import Job
from .local import map_in_threads
from .manifest import Manifest
from .places import STANDARD, cause_of, on_disk
from .run import plan
from .summary import Summary, counted


def dry_run(inputs: list[str], options: RunOptions, display: Display) -> bool:
    """Whether every file can be opened."""
    summary, needs, opened = Summary(), Counter[VlmNeed](), 0
    try:
        manifest = None if options.output == STANDARD else Manifest(options.output)
        jobs, refused = plan(inputs, options, manifest, summary)
    except OSError as error:
        raise RunError(f"cannot read {options.output} ({cause_of(error)}); check the --output") from None
    display.expect_files(len(jobs))
    with closing(Inspector(options.limits, MAX_WORKERS)) as inspector:
        for own in map_in_threads(lambda job: _forecast(job, options, inspector), jobs, MAX_WORKERS):
            needs, opened = needs + own, opened + bool(own)
            display.file_done(own.total())
    print(f"{counted(opened, 'file')} to convert, with {counted(needs.total(), 'page')}")
    print(_model_line(needs, options))
    failed = len(jobs) - opened + sum(entry.status == "failed" for entry in refused)
    if summary.skipped or failed:
        print(f"{summary.skipped:,} finished already, and {failed:,} that cannot be opened")
    return not failed


def _forecast(job: Job, options: RunOptions, inspector: Inspector) -> Counter[VlmNeed]:
    try:
        with on_disk(job.place, job.file_name, options.limits) as path:
            return inspector.forecast(path, options.pages, options.password)
    except InputError as error:
        logger.error("{}: {}", job.given, error.cause)
        return Counter()


def _model_line(needs: Counter[VlmNeed], options: RunOptions) -> str:
    if options.mode == "vlm":
        return "the model will read them all"
    whole = counted(needs[VlmNeed.WHOLE], "page")
    if options.mode == "text":
        return f"{whole} would need the model, which --mode text does not run"
    partly = needs[VlmNeed.PERHAPS_PART]
    return f"the model will read {whole}, and perhaps formulas or pictures on {partly:,} more"
