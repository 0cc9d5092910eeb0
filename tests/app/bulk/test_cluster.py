"""A real Ray cluster and a real S3 client, all on loopback."""

import inspect
import json
import os
import secrets
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import fsspec
import psutil
import pytest
from moto.server import ThreadedMotoServer

from pagelift.app.bulk.cluster import (
    LOOPBACK_ONLY,
    NO_USAGE_STATS,
    ActorPlan,
    _Dispatcher,
    lock_free_slot,
    plan_actors,
)
from pagelift.app.bulk.converter import Outcome, RunError
from pagelift.app.bulk.jobs import Job
from pagelift.app.bulk.manifest import Entry, RunErrorCode
from pagelift.app.bulk.options import RunOptions
from pagelift.app.bulk.ray_patch import without_dashboard
from pagelift.pipeline import EngineSettings
from tests.fixtures import COMMAND, SAMPLE, prose_pdf, saved, wait_until

RAY = Path(sys.executable).with_name("ray")
# `ray start` joins a cluster only when it may listen beyond loopback.
SECOND_NODE = """
import signal, sys
from ray._private.node import Node
from ray._private.parameter import RayParams
ports = dict.fromkeys(("min_worker_port", "max_worker_port", "dashboard_agent_listen_port"), 0)
sizes = {"num_cpus": 1, "object_store_memory": 10**8}
node = Node(RayParams(gcs_address=sys.argv[1], node_ip_address="127.0.0.1", **ports, **sizes))
print("Ray runtime started", flush=True)
signal.pause()
"""
# So that a dead node is noticed in seconds.
IMPATIENT = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 1000,
    "health_check_failure_threshold": 4,
}


@pytest.mark.parametrize(
    ("nodes", "options", "plan"),
    [
        ([{"CPU": 32}, {"CPU": 16}, {}], {}, ActorPlan(6, 8)),
        ([{"CPU": 1}, {"CPU": 4}, {"CPU": 4}], {}, ActorPlan(2, 4)),
        ([{"CPU": 64, "GPU": 8}, {"CPU": 8, "GPU": 2}, {"CPU": 4}], {}, ActorPlan(10, 4, "GPU")),
        ([{"CPU": 96, "NPU": 8}], {}, ActorPlan(8, 12, "NPU")),
        ([{"CPU": 16, "GPU": 1}], {"mode": "text"}, ActorPlan(2, 8)),
        ([{"CPU": 16, "GPU": 1}], {"settings": EngineSettings(devices="cpu")}, ActorPlan(2, 8)),
    ],
)
def test_a_parser_for_each_accelerator_or_share_of_the_cores(nodes, options, plan):
    assert plan_actors(nodes, RunOptions("out", **options)) == plan


def test_a_device_that_no_node_has_is_refused():
    with pytest.raises(RunError, match="no node"):
        plan_actors([{"CPU": 4}], RunOptions("out", settings=EngineSettings(devices="cuda")))


def test_each_actor_on_a_machine_gets_the_lowest_free_slot(tmp_path):
    first, first_lock = lock_free_slot(tmp_path)
    second, _second_lock = lock_free_slot(tmp_path)
    first_lock.release()
    third, _ = lock_free_slot(tmp_path)
    assert (first, second, third) == (0, 1, 0)


def test_canary_ray_still_starts_its_dashboard_through_the_patched_method(monkeypatch):
    from ray._private import node, services

    assert "self.start_api_server(" in inspect.getsource(node.Node.start_head_processes)
    original = node.Node.start_api_server
    launch = "services.start_api_server("
    assert inspect.getsource(node).count(launch) == inspect.getsource(original).count(launch) == 1
    monkeypatch.setattr(services, "start_api_server", Mock())
    with without_dashboard():
        node.Node.start_api_server(Mock(), include_dashboard=False, raise_on_failure=False)
    services.start_api_server.assert_not_called()
    assert node.Node.start_api_server is original


@pytest.fixture
def s3(monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    address = "http://{}:{}".format(*server.get_host_and_port())
    for name, value in {
        "ACCESS_KEY_ID": "test",
        "SECRET_ACCESS_KEY": "test",
        "EC2_METADATA_DISABLED": "true",
    }.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("AWS_ENDPOINT_URL", address)
    store = fsspec.filesystem("s3", endpoint_url=address, use_listings_cache=False)
    store.mkdir("bucket")
    yield store
    store.rm("bucket", recursive=True)
    server.stop()


@pytest.fixture
def cluster(s3, tmp_path, monkeypatch):
    """Its address, and the process of the node that is not its head."""
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")  # or the head calls cloud metadata addresses
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    variables = os.environ | NO_USAGE_STATS | LOOPBACK_ONLY | {"HOME": str(tmp_path)}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    head = [RAY, "start", "--head", "--block", f"--port={port}", f"--system-config={json.dumps(IMPATIENT)}"]
    head += ["--num-cpus=1", "--object-store-memory=100000000", "--include-dashboard=false"]
    head += ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
    nodes = []
    try:
        for command in (head, [sys.executable, "-c", SECOND_NODE, f"127.0.0.1:{port}"]):
            with (log := tmp_path / f"node-{len(nodes)}.log").open("w") as file:
                nodes.append(psutil.Popen(command, env=variables, stdout=file, stderr=file))
            wait_until(
                lambda log=log: "Ray runtime started" in log.read_text() or nodes[-1].poll() is not None
            )
            assert nodes[-1].poll() is None, log.read_text()
        yield f"127.0.0.1:{port}", nodes[1]
    finally:
        for node in nodes:
            kill(node)


def kill(node):
    if node.poll() is None:
        for process in [node, *node.children(recursive=True)]:
            if process.is_running():
                process.kill()
        node.wait()


def results(system, root):
    paths = (path for path in system.find(root) if not path.endswith("manifest.jsonl"))
    return {path.removeprefix(root): system.cat_file(path) for path in paths}


def statuses(text):
    return {line["result"]: line["status"] for line in map(json.loads, text.splitlines())}


def test_a_run_from_s3_to_s3_that_loses_a_node_matches_a_local_one(run, s3, cluster, tmp_path):
    (tmp_path / "in/深").mkdir(parents=True)
    for number in range(40):
        saved(prose_pdf(1 + number % 3), tmp_path / "in" / f"{'深/' * (number % 2)}file {number}.pdf")
    (tmp_path / "in/sample.pdf").write_bytes(SAMPLE.read_bytes())
    (tmp_path / "in/bad.pdf").write_text("<html>")
    s3.put(f"{tmp_path}/in/", "bucket/in", recursive=True)
    (address, node), flags = cluster, ["--mode", "text", "--layout", "rules"]
    command = [*COMMAND, "parse", "s3://bucket/in", "-o", "s3://bucket/out", *flags]

    def is_reading():
        return any("runtime.worker" in " ".join(child.cmdline()) for child in node.children(recursive=True))

    with subprocess.Popen(
        [*command, "--ray", address], env=os.environ | LOOPBACK_ONLY, stderr=subprocess.PIPE, text=True
    ) as driver:
        try:
            wait_until(is_reading)
            kill(node)
            log = driver.communicate(timeout=240)[1]
        finally:
            driver.kill()
    assert "2 parsers" in log and "42 documents: 40 complete, 1 failed, 1 partial" in log, log
    assert run("parse", "in", *flags).returncode == driver.returncode == 1
    assert results(s3, "bucket/out") == results(fsspec.filesystem("file"), f"{tmp_path}/out")
    assert statuses(s3.cat_file("bucket/out/manifest.jsonl")) == statuses(
        (tmp_path / "out/manifest.jsonl").read_text()
    )
    assert "41 had not changed" in subprocess.run(command, capture_output=True, text=True).stderr


def test_a_local_cluster_starts_and_ends_with_the_run(run, tmp_path):
    saved(prose_pdf(), tmp_path / "a.pdf")
    done = run("parse", "a.pdf", "--ray", "local", env=os.environ | {"HOME": str(tmp_path)})
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/a/a.md").read_text().startswith("This is sheet 1.")


def test_a_missing_object_and_a_missing_bucket_are_named(run, s3, tmp_path):
    assert (
        "s3://bucket/no.pdf: it cannot be listed (it is not there)"
        in run("parse", "s3://bucket/no.pdf").stderr
    )
    done = run("parse", SAMPLE, "-o", "nowhere://at/all")
    assert (done.returncode, "Protocol not known: nowhere" in done.stderr) == (1, True)


def test_a_parser_whose_engine_is_down_hands_its_files_to_the_others():
    def parser(is_down):
        return Mock(convert=Mock(remote=lambda job: (job, is_down)))

    def get(call):
        job, is_down = call
        if is_down:
            return Outcome.failure(job, RunErrorCode.ENGINE_UNAVAILABLE, "the engine did not start")
        return Outcome(job, Entry("", "complete"))

    ray = Mock(wait=lambda calls, timeout: (calls[:1], []), get=get)
    jobs = [Job("", "", str(n)) for n in range(9)]
    for downs, status in (((True, False), "complete"), ((True, True), "failed")):
        outcomes = list(_Dispatcher(ray, list(map(parser, downs)), jobs, 2).outcomes())
        assert sorted((each.job, each.entry.status) for each in outcomes) == [(job, status) for job in jobs]
