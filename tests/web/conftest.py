from contextlib import ExitStack, closing

import httpx
import pytest

from pagelift.pipeline.inspector import Inspector
from pagelift.web.jobs.job import JobLimits
from pagelift.web.jobs.queue import JobQueue
from pagelift.web.jobs.store import JobStore
from pagelift.web.service import create_service
from tests.web.servers import serving


@pytest.fixture(scope="package")
def parser(text_parser):
    return text_parser


@pytest.fixture(scope="package")
def inspector():
    with closing(Inspector()) as inspector:
        yield inspector


@pytest.fixture
def open_queue(parser, inspector, tmp_path):
    def opened(parser=parser, **limits):
        return closing(JobQueue(parser, inspector, "text", JobStore(tmp_path / "data"), JobLimits(**limits)))

    return opened


@pytest.fixture
def start(open_queue):
    """Gives a client of a new service, which has the queue as `queue`."""
    with ExitStack() as stack:

        def started(api_key=None, **options):
            queue = stack.enter_context(open_queue(**options))
            url = stack.enter_context(serving(create_service(queue, api_key)))
            client = stack.enter_context(httpx.Client(base_url=url, timeout=60))
            client.queue = queue
            return client

        yield started


@pytest.fixture
def client(start):
    return start()
