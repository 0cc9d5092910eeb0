"""granite-docling on llama.cpp's server, with a slot for each page."""

import argparse
import base64
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from pagelift.pipeline.vlm.protocols.granite.protocol import PAGE_TASK

from .readings import MAX_TOKENS, save_reading
from .servers import llama_server

SLOT_TOKENS = 4608


def _read(client: httpx.Client, image: Path, out: Path) -> None:
    url = f"data:image/{image.suffix[1:]};base64,{base64.b64encode(image.read_bytes()).decode()}"
    content = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": PAGE_TASK}]
    body = {"messages": [{"role": "user", "content": content}], "temperature": 0, "max_tokens": MAX_TOKENS}
    reply = client.post("/v1/chat/completions", json=body).raise_for_status().json()
    save_reading(reply["choices"][0]["message"]["content"], image, out)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("images", type=Path, nargs="+")
    for name in ("--source", "--weights", "--tower", "--out"):
        arguments.add_argument(name, type=Path, required=True)
    options = arguments.parse_args()
    flags = "--model", options.weights, "--mmproj", options.tower, "--special"
    slots = len(options.images)
    with (
        llama_server(options.source, flags, slots, SLOT_TOKENS) as client,
        ThreadPoolExecutor(slots) as threads,
    ):
        list(threads.map(lambda image: _read(client, image, options.out), options.images))


if __name__ == "__main__":
    main()
