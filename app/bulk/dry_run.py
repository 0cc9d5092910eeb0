"""`--dry-run`: how much there is to do. It writes nothing and loads no model."""

from collections import Counter
from contextlib import closing

from loguru import logger

from ...pipeline import InputError
from ...pipeline.inspector import Inspector
from ...pipeline.options import NO_OCR
from ...pipeline.parser import is_accelerated
from ...pipeline.readers.interface import VlmNeed
from ...pipeline.readers.ocr.weights import cached_weights
from ...pipeline.runtime.pool import MAX_WORKERS
from ..console.display import Display
from ..console.remedies import explain
from ..console.wording import counted
from .claims import Claims
from .converter import RunError
from .jobs import Job
from .local import map_in_threads
from .options import RunOptions
from .places import cause_of, on_disk
from .plan import plan_run


def dry_run(inputs: list[str], options: RunOptions, display: Display) -> bool:
    """Print the counts. Returns whether every file that the run needs can be opened."""
    try:
        plan = plan_run(inputs, options, Claims(options.output, is_dry_run=True))
    except OSError as error:
        raise RunError(f"cannot read {options.output} ({cause_of(error)}); check the --output") from None
    needs = Counter[VlmNeed]()
    opened = 0
    has_failure = False
    display.expect_files(len(plan.jobs))
    with closing(Inspector(options.limits, MAX_WORKERS)) as inspector:
        for job, forecast in map_in_threads(
            lambda job: (job, _forecast(job, options, inspector)), plan.jobs, MAX_WORKERS
        ):
            if forecast:
                needs += forecast
                opened += 1
            elif options.strict or not job.is_optional:
                has_failure = True
            display.file_done(forecast.total())
    print(f"{counted(opened, 'file')} to convert, with {counted(needs.total(), 'page')}")
    print(_model_line(needs, options))
    unlisted = [entry for entry in plan.untried if entry.status == "failed"]
    failed = len(plan.jobs) - opened + len(unlisted)
    if plan.finished or failed:
        print(f"{len(plan.finished):,} finished already, and {failed:,} that cannot be opened")
    return not (has_failure or unlisted)


def _forecast(job: Job, options: RunOptions, inspector: Inspector) -> Counter[VlmNeed]:
    """A file's pages, counted by their need for the model. Empty if it cannot be opened."""
    try:
        with on_disk(job.place, job.file_name, options.limits) as path:
            return inspector.forecast(path, options.pages, options.password)
    except InputError as error:
        logger.log("WARNING" if job.is_optional else "ERROR", "{}: {}", job.given, explain(error))
        return Counter()


def _model_line(needs: Counter[VlmNeed], options: RunOptions) -> str:
    if options.mode == "vlm":
        return "the model will read them all"
    whole = counted(needs[VlmNeed.WHOLE], "page")
    if options.mode == "text":
        return f"{whole} would need the OCR or the model, which --mode text does not run"
    partly = needs[VlmNeed.PERHAPS_PART]
    if options.ocr.ocr_model == NO_OCR or is_accelerated(options.settings):
        return f"the model will read {whole}, and perhaps formulas or pictures on {partly:,} more"
    line = f"the OCR will read {whole}, and the model perhaps parts of those and of {partly:,} more"
    if cached_weights(options.ocr, options.settings.model_source):
        return line
    return f"{line}; if the OCR's weights cannot be downloaded, the model reads in its place"
