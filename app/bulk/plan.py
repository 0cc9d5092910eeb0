"""Sorting a run's files into those to convert, those that are finished, and those that will not be tried."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from loguru import logger

from ...pipeline import Document
from ...pipeline.saved import decoded
from .claims import Claims
from .jobs import Job, find_jobs
from .manifest import Entry, Manifest, result_file
from .names import ResultNames
from .options import RunOptions
from .places import REQUESTS_AT_ONCE, STANDARD, joined, read_bytes


class Plan(NamedTuple):
    jobs: list[Job]
    finished: dict[Job, Entry]  # by an earlier run
    untried: list[Entry]  # ignored, or failed while being listed
    manifest: Manifest | None = None  # None for standard output


def plan_run(inputs: list[str], options: RunOptions, claims: Claims) -> Plan:
    """Logs each input that cannot be listed, and writes nothing but the claims."""
    found = list(find_jobs(inputs, options.output, options.only))
    untried = [each for each in found if isinstance(each, Entry)]
    for entry in untried:
        if entry.status == "failed":
            logger.error("{}: {}", entry.input, entry.error)
    with claims.choosing() as claimed:
        manifest = None if options.output == STANDARD else Manifest(options.output)
        names = ResultNames(options.output, manifest.owners if manifest else {}, claimed)
        jobs = _named([each for each in found if isinstance(each, Job)], names, manifest)
        claims.publish({job.result: job.place for job in jobs})
    finished = _finished(jobs, manifest, options) if manifest and not options.force else {}
    finished = _with_review_pages(finished, options)
    return Plan([job for job in jobs if job not in finished], finished, untried, manifest)


def _named(jobs: list[Job], names: ResultNames, manifest: Manifest | None) -> list[Job]:
    """Give each job its result's name. A file that was given twice for one result is converted once."""
    by_source = {job.source: job for job in jobs}
    results = names.assign(sorted(by_source, key=lambda source: by_source[source].precedence))
    named = []
    for source, job in by_source.items():
        written = manifest.when_written(results[source]) if manifest else None
        named.append(job._replace(result=results[source], written=written))
    return named


def _finished(jobs: list[Job], manifest: Manifest, options: RunOptions) -> dict[Job, Entry]:
    """The jobs whose input and settings have not changed, and whose Markdown is still there."""
    digests = {options.digest(is_final=True), options.digest(is_final=False)}
    unchanged = {}
    for job in jobs:
        entry = manifest.get(job.result)
        if entry is None or not job.version:
            continue
        if entry.input == job.place and entry.version == job.version and entry.settings in digests:
            unchanged[job] = entry
    present = manifest.with_markdown([job.result for job in unchanged])
    return {job: entry for job, entry in unchanged.items() if job.result in present}


def _with_review_pages(finished: dict[Job, Entry], options: RunOptions) -> dict[Job, Entry]:
    """Fill in `needs_review`, which release 0.1.0 did not record, from the saved documents.

    A strict run leaves out a file whose saved document cannot be read, so that it is converted again.
    """
    known = {job: entry for job, entry in finished.items() if entry.needs_review is not None}
    unknown = [job for job in finished if job not in known]
    places = [joined(options.output, result_file(job.result, ".json")) for job in unknown]
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
        for job, pages in zip(unknown, threads.map(_saved_review_pages, places), strict=True):
            if pages is not None:
                known[job] = replace(finished[job], needs_review=pages)
            elif not options.strict:
                known[job] = finished[job]
    return known


def _saved_review_pages(place: str) -> list[int] | None:
    try:
        return Document.model_validate_json(decoded(read_bytes(place))).needs_review
    except (OSError, ValueError):
        return None
