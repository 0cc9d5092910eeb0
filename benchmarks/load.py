"""The service under load: many clients, with bad files and cancelled jobs among the good ones.

    python benchmarks/load.py [PDF...] [--jobs 500] [--clients 16] [--mode text]

It starts a server of its own on loopback. It exits with 1 if a good job is lost or differs from what
`pagelift parse` writes, if a reply is a 5xx, or if memory or open files keep growing.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx
import psutil

PAGELIFT = [sys.executable, "-m", "pagelift.app"]
SAMPLE = Path(__file__).parent.parent / "examples" / "sample.pdf"
BAD_SHARE = 0.1
CANCELLED_SHARE = 0.1
MAX_GROWTH = 1.15  # from the run's second quarter to its last
POLL_SECONDS = 0.25


class Case(NamedTuple):
    content: bytes
    markdown: str


class Usage(NamedTuple):
    megabytes: float
    files: int


def cases(pdfs: list[Path], mode: str, folder: Path) -> list[Case]:
    subprocess.run(
        [*PAGELIFT, "parse", *pdfs, "--mode", mode, "--pages", "1", "-o", folder], capture_output=True
    )
    return [Case(pdf.read_bytes(), (folder / pdf.stem / f"{pdf.stem}.md").read_text("utf-8")) for pdf in pdfs]


def run_job(client: httpx.Client, case: Case, roll: float) -> str:
    """Run a job, which the random `roll` makes good, bad or cancelled. An outcome in capitals is a fault."""
    is_bad = roll < BAD_SHARE
    is_cancelled = roll > 1 - CANCELLED_SHARE
    content = case.content
    if is_bad:
        kept_share = roll / BAD_SHARE / 2  # cut off somewhere in the first half
        content = content[: int(kept_share * len(content))]
    reply = client.post("/jobs", files={"file": ("a.pdf", content)}, data={"pages": "1"})
    if reply.status_code != 202 or is_bad:
        return "refused" if is_bad and reply.status_code == 422 else f"UPLOAD {reply.status_code}"
    job = reply.headers["location"]
    if is_cancelled:
        time.sleep(10 * (1 - roll))
        statuses = client.delete(job).status_code, client.get(job).status_code
        return "cancelled" if statuses == (204, 404) else f"CANCEL {statuses}"
    while (reply := client.get(f"{job}/result")).status_code == 409:
        time.sleep(POLL_SECONDS)
    return "same as the CLI" if reply.text == case.markdown else f"RESULT {reply.status_code}"


def usage(server: psutil.Process) -> Usage:
    processes = [server, *server.children(recursive=True)]
    try:
        return Usage(sum(p.memory_info().rss for p in processes) / 2**20, sum(p.num_fds() for p in processes))
    except psutil.NoSuchProcess:  # a cancelled page's worker has just been replaced
        return usage(server)


def report(outcomes: list[str], samples: list[Usage], seconds: float) -> bool:
    print(f"{len(outcomes)} jobs in {seconds:.0f} s: {dict(Counter(outcomes))}")
    quarter = len(samples) // 4
    is_level = True
    for index, name in enumerate(("resident MB", "open files")):
        early = median(sample[index] for sample in samples[quarter : 2 * quarter])
        late = median(sample[index] for sample in samples[-quarter:])
        print(f"{name}, all processes: {early:.0f} in the second quarter, {late:.0f} in the last")
        if late > MAX_GROWTH * early:
            is_level = False
    return is_level and not any(outcome.split()[0].isupper() for outcome in outcomes)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument(
        "pdfs", type=Path, nargs="*", default=[SAMPLE], help="the first page of each is used"
    )
    arguments.add_argument("--jobs", type=int, default=500)
    arguments.add_argument("--clients", type=int, default=16)
    arguments.add_argument("--mode", default="text")
    options = arguments.parse_args()
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        known = cases(options.pdfs, options.mode, Path(folder, "cli"))
        work = [(chance.choice(known), chance.random()) for _ in range(options.jobs)]
        command = [*PAGELIFT, "serve", "--port", "0", "--mode", options.mode, "--data-dir", f"{folder}/data"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = next(line for line in server.stderr or () if "listening" in line).split()[-1]
                outcomes = []
                samples = []
                start = time.perf_counter()
                with (
                    httpx.Client(base_url=url, timeout=600) as client,
                    ThreadPoolExecutor(options.clients) as threads,
                ):
                    for outcome in threads.map(lambda job: run_job(client, *job), work):
                        outcomes.append(outcome)
                        samples.append(usage(psutil.Process(server.pid)))
            finally:
                server.terminate()
    sys.exit(0 if report(outcomes, samples, time.perf_counter() - start) else 1)


if __name__ == "__main__":
    main()
