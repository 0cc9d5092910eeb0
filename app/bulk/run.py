"""A whole run: what is left to do, doing it, and keeping the record."""

import contextlib
from collections.abc import Generator
from pathlib import Path

from loguru import logger

from ..console.display import Display
from ..console.page_warnings import log_warnings
from ..rendering import print_text
from .converter import UNFINISHED, Outcome, RunError, RunOptions
from .jobs import Job, find_jobs
from .local import convert_locally
from .manifest import MANIFEST, Entry, Manifest, markdown_of
from .places import STANDARD, cause_of, is_url, joined
from .summary import Summary


def run(inputs: list[str], options: RunOptions, cluster: str | None, display: Display) -> bool:
    """Whether every document is complete."""
    summary = Summary()
    try:
        manifest = None if options.output == STANDARD else Manifest(options.output)
        jobs, refused = plan(inputs, options, manifest, summary)
        if manifest:
            _begin(manifest, jobs, refused)
        display.expect_files(len(jobs))
        try:
            with contextlib.closing(_outcomes(jobs, options, cluster, display)) as outcomes:
                for outcome in outcomes:
                    _record(outcome, options.output, manifest, summary)
                    display.file_done(outcome.entry.pages if cluster else 0)
        finally:
            if manifest:
                manifest.save()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RunError(
            f"cannot keep {joined(options.output, MANIFEST)} ({cause_of(error)}); "
            "check the --output and its free space, and the same command will go on from here"
        ) from None
    with contextlib.suppress(OSError):  # unless something is unfinished
        Path(options.output, UNFINISHED).rmdir()
    summary.log()
    return summary.all_complete


def plan(
    inputs: list[str], options: RunOptions, manifest: Manifest | None, summary: Summary
) -> tuple[list[Job], list[Entry]]:
    """The jobs that are left to do, and the entries of what will not be tried."""
    found = list(find_jobs(inputs, options.output))
    jobs, refused = [job for job in found if isinstance(job, Job)], [e for e in found if isinstance(e, Entry)]
    for entry in refused:
        summary.add_untried(entry)
        if entry.status == "failed":
            logger.error("{}: {}", entry.input, entry.error)
    finished = _finished(jobs, manifest, options) if manifest and not options.force else {}
    for entry in finished.values():
        summary.add_skipped(entry)
    return [job for job in jobs if job.result not in finished], refused


def _finished(jobs: list[Job], manifest: Manifest, options: RunOptions) -> dict[str, Entry]:
    digests = options.digest(is_final=True), options.digest(is_final=False)
    unchanged = {
        job.result: entry
        for job in jobs
        if job.version and (entry := manifest.about(job.result))
        if (entry.input, entry.version) == (job.place, job.version) and entry.settings in digests
    }
    return {result: unchanged[result] for result in manifest.with_markdown(list(unchanged))}


def _begin(manifest: Manifest, jobs: list[Job], refused: list[Entry]) -> None:
    """If this run dies between a result and its entry, the earlier entry must not vouch for that result."""
    for entry in refused:
        manifest.add(entry)
    for job in jobs:
        if (earlier := manifest.about(job.result)) and earlier.settings:
            if earlier.input != job.place:
                logger.warning("{}: its result will replace that of {}", job.given, earlier.input)
            manifest.add(Entry(job.place, "pending", job.result))
    manifest.save()


def _outcomes(
    jobs: list[Job], options: RunOptions, cluster: str | None, display: Display
) -> Generator[Outcome, None, None]:
    if not cluster or not jobs:
        return convert_locally(jobs, options, display)
    from .cluster import convert_on_cluster

    return convert_on_cluster(jobs, options, cluster)


def _record(outcome: Outcome, output: str, manifest: Manifest | None, summary: Summary) -> None:
    job, entry = outcome.job, outcome.entry
    log_warnings(job.given, outcome.warnings)
    if not entry.settings:
        logger.error("{}: {}", job.given, entry.error)
    elif manifest:
        markdown = joined(output, markdown_of(job.result))
        if not is_url(output) and not manifest.with_markdown([job.result]):
            raise RunError(
                f"a node wrote {markdown} on a disk of its own; give an --output that all nodes share"
            )
        logger.info("{}: {}, written to {}", job.given, entry.status, markdown)
    if manifest:
        manifest.add(entry)
    else:
        print_text(outcome.text)
    summary.add(outcome)
    if outcome.is_disk_full:
        raise RunError("the disk is full; make room, and the same command will go on from here")
