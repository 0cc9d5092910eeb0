"""A whole run: convert what is left to do, and record each file in the manifest."""

import contextlib
from collections.abc import Generator

from loguru import logger

from ..console.display import Display
from ..console.page_warnings import log_warnings
from ..console.standard_output import print_bytes
from ..console.wording import status_line
from .claims import Claims
from .converter import Outcome, RunError
from .jobs import Job
from .local import convert_locally
from .manifest import MANIFEST, Entry, Manifest, RunErrorCode, result_file
from .options import RunOptions
from .places import cause_of, is_url, joined
from .plan import Plan, plan_run
from .summary import Summary


def run(inputs: list[str], options: RunOptions, cluster: str | None, display: Display) -> bool:
    """Returns whether the run succeeded."""
    try:
        with Claims(options.output) as claims:
            summary = _carry_out(plan_run(inputs, options, claims), options, cluster, display)
    except OSError as error:
        raise RunError(
            f"cannot keep {joined(options.output, MANIFEST)} ({cause_of(error)}); "
            "check the --output and its free space, and the same command will go on from here"
        ) from None
    summary.log()
    return summary.is_flawless if options.strict else summary.has_succeeded


def _carry_out(plan: Plan, options: RunOptions, cluster: str | None, display: Display) -> Summary:
    manifest = plan.manifest
    summary = Summary(plan)
    if manifest:
        _record_plan(plan, manifest)
    display.expect_files(len(plan.jobs))
    try:
        with contextlib.closing(_outcomes(plan.jobs, options, cluster, display)) as outcomes:
            for outcome in outcomes:
                _record(outcome, options.output, manifest)
                summary.add(outcome.job, outcome.entry)
                display.file_done(outcome.entry.pages if cluster else 0)
    finally:
        if manifest:
            manifest.sync()
    return summary


def _record_plan(plan: Plan, manifest: Manifest) -> None:
    """Record the files that are not to be converted, and mark results that will be replaced as pending.

    Without that mark, a run that dies between a result and its entry would leave the old entry in force.
    """
    for entry in (*plan.untried, *plan.finished.values()):
        manifest.add(entry)
    for job in plan.jobs:
        earlier = manifest.get(job.result)
        if earlier and earlier.has_result:
            manifest.add(Entry(job.place, "pending", job.result))
    manifest.sync()


def _outcomes(
    jobs: list[Job], options: RunOptions, cluster: str | None, display: Display
) -> Generator[Outcome, None, None]:
    if not cluster or not jobs:
        return convert_locally(jobs, options, display)
    from .cluster import convert_on_cluster

    return convert_on_cluster(jobs, options, cluster)


def _record(outcome: Outcome, output: str, manifest: Manifest | None) -> None:
    job = outcome.job
    entry = outcome.entry
    log_warnings(job.given, outcome.warnings)
    if entry.status == "ignored":
        logger.warning("{}: ignored, as {}", job.given, entry.error)
    elif not entry.has_result:
        logger.error("{}: {}", job.given, entry.error)
        if outcome.traceback:
            logger.debug("{}", outcome.traceback)
    elif manifest:
        markdown = joined(output, result_file(job.result, ".md"))
        if not is_url(output) and not manifest.with_markdown([job.result]):
            raise RunError(
                f"a node wrote {markdown} on a disk of its own; give an --output that all nodes share"
            )
        logger.info("{}", status_line(job.given, entry.status, entry.needs_review, markdown))
    if manifest:
        manifest.add(entry)
    else:
        print_bytes(outcome.printed)
    if entry.error_code == RunErrorCode.DISK_FULL:
        raise RunError("the disk is full; make room, and the same command will go on from here")
