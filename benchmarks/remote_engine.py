"""How many requests a second `--engine-url` can pass on, and what they cost this process.

    python benchmarks/remote_engine.py [--requests 1400] [--slots 128] [--seconds 0.25]

The server is a mock of vLLM's, on loopback and in a process of its own. It answers `--slots` requests at
once, each after about `--seconds`. A request is a crop of a paragraph, and an answer has 55 tokens.
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from PIL import Image, ImageDraw, ImageFont

from pagelift.vlm_engine import EngineSettings, Picture, Request, open_engine
from pagelift.vlm_engine.known_text import LINE

PAGE_THREADS = 16  # each encodes its own images, as in `parse`
CROP_SIZE = (700, 112)
TOKENS = [LINE, *[" ferry"] * 54]
MODELS = json.dumps({"data": [{"id": "MinerU2.5", "owned_by": "vllm", "max_model_len": 8192}]}).encode()
CHOICE = {
    "message": {"content": "".join(TOKENS)},
    "finish_reason": "stop",
    "logprobs": {"content": [{"token": token, "logprob": -0.01, "top_logprobs": []} for token in TOKENS]},
}
COMPLETION = json.dumps({"choices": [CHOICE]}).encode()


class MockServer:
    """Bare sockets, so that it takes little of the CPU from what is measured."""

    def __init__(self, slots: int, seconds: float) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._seconds = seconds
        self._random = random.Random(0)
        self._open = 0
        self._most_open = 0

    async def serve(self, parent: Connection) -> None:
        """Sends its port, and when it is told to stop, the most requests that it held at once."""
        server = await asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=1024)
        parent.send(server.sockets[0].getsockname()[1])
        await asyncio.to_thread(parent.recv)
        parent.send(self._most_open)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, asyncio.CancelledError):
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                body = MODELS
                if length := re.search(rb"(?i)content-length: (\d+)", head):
                    await reader.readexactly(int(length[1]))
                    await self._generate()
                    body = COMPLETION
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))

    async def _generate(self) -> None:
        self._open += 1
        self._most_open = max(self._most_open, self._open)
        async with self._slots:
            await asyncio.sleep(self._seconds * self._random.uniform(0.5, 1.5))
        self._open -= 1


def serve(parent: Connection, slots: int, seconds: float) -> None:
    asyncio.run(MockServer(slots, seconds).serve(parent))


def crop_request() -> Request:
    image = Image.new("RGB", CROP_SIZE, "white")
    ImageDraw.Draw(image).text((4, 4), f"{LINE} {LINE}\n" * 3, "black", ImageFont.load_default(28))
    return Request.about(Picture(image), "\nText Recognition:")


def measure(port: int, count: int) -> None:
    request = crop_request()
    with closing(open_engine(EngineSettings(engine_url=f"http://127.0.0.1:{port}"))) as engine:
        start = time.perf_counter()
        cpu_start = time.process_time()
        with ThreadPoolExecutor(PAGE_THREADS) as pages:
            for future in pages.map(engine.submit, [request] * count):
                future.result()
        seconds = time.perf_counter() - start
        cpu_seconds = time.process_time() - cpu_start
    print(f"{count} requests in {seconds:.1f} s: {count / seconds:.0f} a second")
    print(f"{cpu_seconds:.1f} CPU seconds: {count / cpu_seconds:.0f} for each")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--requests", type=int, default=1400)
    arguments.add_argument("--slots", type=int, default=128)
    arguments.add_argument("--seconds", type=float, default=0.25, help="that an answer takes")
    options = arguments.parse_args()
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs, options.slots, options.seconds), daemon=True).start()
    measure(ours.recv(), options.requests)
    ours.send("stop")
    print(f"the server held up to {ours.recv()} requests, for its {options.slots} slots")


if __name__ == "__main__":
    main()
