"""The job queue's figures for Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from ..jobs.job import Job
from ..jobs.queue import JobQueue
from ..openai.metrics import LATENCY_BUCKETS


class JobMetrics:
    def __init__(self, queue: JobQueue) -> None:
        registry = CollectorRegistry()
        self._registry = registry
        ProcessCollector(registry=registry)
        self._jobs = Counter("pagelift_jobs", "Jobs that have ended", ["outcome"], registry=registry)
        self._to_review = Counter(
            "pagelift_jobs_needing_review", "Jobs that ended with pages to check", registry=registry
        )
        self._pages = Counter("pagelift_pages", "Pages of jobs that are done", registry=registry)
        self._seconds = Histogram(
            "pagelift_job_seconds", "From upload to end", buckets=LATENCY_BUCKETS, registry=registry
        )
        queued = Gauge("pagelift_queued_jobs", "Jobs that wait", registry=registry)
        queued.set_function(lambda: queue.count("queued"))
        running = Gauge("pagelift_running_jobs", "Jobs at work", registry=registry)
        running.set_function(lambda: queue.count("running"))
        queue.on_end = self._record

    def exposition(self) -> bytes:
        return generate_latest(self._registry)

    def _record(self, job: Job) -> None:
        self._jobs.labels(job.document_status or "error").inc()
        if job.needs_review:
            self._to_review.inc()
        if job.status == "done":
            self._pages.inc(len(job.page_numbers))
        if job.finished:
            self._seconds.observe((job.finished - job.created).total_seconds())
