"""granite-docling on llama.cpp's server, with a slot for each page."""

import argparse
import base64
import contextlib
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from pagelift.pipeline.vlm.protocols.granite.protocol import PAGE_TASK
from pagelift.vlm_engine.hardware.cores import usable_cores
from pagelift.vlm_engine.loading.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from .readings import MAX_TOKENS, save_reading

QUANTISATIONS = ("Q8_0", "Q4_0")  # of the decoder
SLOT_TOKENS = 4608


def convert(source: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    converter = [sys.executable, source / "convert_hf_to_gguf.py", find_model(DEFAULT_MODEL)]
    commands = [
        [*converter, "--outtype", "f16", "--outfile", folder / "F16.gguf"],
        [*converter, "--outtype", _tower_type(), "--mmproj", "--outfile", folder / "mmproj.gguf"],
        *(
            [source / "build/bin/llama-quantize", folder / "F16.gguf", folder / f"{q}.gguf", q]
            for q in QUANTISATIONS
        ),
    ]
    for command in commands:
        subprocess.run(list(map(str, command)), check=True, capture_output=True)


def _tower_type() -> str:
    """Where the CPU has bfloat16, the tower is a third faster in that than in Q8_0."""
    return "bf16" if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else "q8_0"


def _start(source: Path, weights: Path, slots: int) -> tuple[subprocess.Popen[bytes], httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = (
        f"--host 127.0.0.1 --port {port} --offline --special --cache-ram 0 --threads {len(usable_cores())}"
    )
    flags += f" --parallel {slots} --ctx-size {slots * SLOT_TOKENS}"
    files = ["--model", weights, "--mmproj", weights.with_name("mmproj.gguf")]
    server = subprocess.Popen([source / "build/bin/llama-server", *map(str, files), *flags.split()])
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False)
    while server.poll() is None:
        with contextlib.suppress(httpx.TransportError):
            if client.get("/health").is_success:
                return server, client
        time.sleep(0.1)
    raise SystemExit("llama-server did not start")


def _read(client: httpx.Client, image: Path, out: Path) -> None:
    url = f"data:image/{image.suffix[1:]};base64,{base64.b64encode(image.read_bytes()).decode()}"
    content = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": PAGE_TASK}]
    body = {"messages": [{"role": "user", "content": content}], "temperature": 0, "max_tokens": MAX_TOKENS}
    reply = client.post("/v1/chat/completions", json=body).raise_for_status().json()
    save_reading(reply["choices"][0]["message"]["content"], image, out)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("images", type=Path, nargs="+")
    for name in ("--source", "--weights", "--out"):
        arguments.add_argument(name, type=Path, required=True)
    options = arguments.parse_args()
    server, client = _start(options.source, options.weights, len(options.images))
    try:
        with ThreadPoolExecutor(len(options.images)) as threads:
            list(threads.map(lambda image: _read(client, image, options.out), options.images))
    finally:
        server.kill()


if __name__ == "__main__":
    main()
