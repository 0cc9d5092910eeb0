"""The engine's rates on this machine's devices, on random weights of MinerU2.5's size.

    python benchmarks/engine.py [--pages 64] [--crops 20] [--tokens 55]

A page is one layout image and `--crops` crops, as in MinerU2.5's two steps. It needs no network, and of
Pagelift only `vlm_engine`. `PAGELIFT_*` variables set the engine. On CUDA it runs eagerly too.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from random_checkpoint import save_checkpoint

from pagelift.vlm_engine import EngineSettings, LocalEngine, Picture, Request, Sampling
from pagelift.vlm_engine.hardware.devices import backend_for

LAYOUT_SIZE = (1036, 1036)
CROP_SIZE = (700, 112)
LAYOUT_TOKENS_PER_CROP = 16
# Random weights would soon repeat themselves, and speculative decoding would then inflate the rate.
NO_LOOPS = Sampling(frequency_penalty=2.0)


def request(size: tuple[int, int], tokens: int) -> Request:
    pixels = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), dtype=np.uint8)
    return replace(Request.about(Picture(Image.fromarray(pixels)), "Read.", tokens), sampling=NO_LOOPS)


def measure(settings: EngineSettings, page: list[Request], pages: int) -> float:
    """Print the engine's rates, and return its pages a second."""
    with LocalEngine(settings) as engine:
        engine.submit(page[-1]).result()
        start = time.perf_counter()
        futures = [engine.submit(each) for each in page * pages]
        tokens = sum(len(future.result().tokens) for future in futures)
        seconds = time.perf_counter() - start
    eager = ", eager" if settings.enforce_eager else ""
    how = f"{engine.numerics}{eager} on {', '.join(engine.devices)}"
    print(f"{how}: {pages / seconds:.3f} pages and {tokens / seconds:.1f} tokens a second")
    if engine.left_out:
        print(f"left out after failing their checks: {', '.join(engine.left_out)}")
    return pages / seconds


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--pages", type=int, default=64)
    arguments.add_argument("--crops", type=int, default=20, help="of each page")
    arguments.add_argument("--tokens", type=int, default=55, help="of each crop's answer")
    options = arguments.parse_args()
    page = [request(LAYOUT_SIZE, LAYOUT_TOKENS_PER_CROP * options.crops)]
    page += [request(CROP_SIZE, options.tokens)] * options.crops
    with tempfile.TemporaryDirectory() as folder:
        save_checkpoint(Path(folder))
        settings = EngineSettings(model=folder, self_check=False)
        rate = measure(settings, page, options.pages)
        if backend_for(settings).kind == "cuda" and not settings.enforce_eager:
            eager = measure(settings.model_copy(update={"enforce_eager": True}), page, options.pages)
            print(f"graphs make it {rate / eager:.2f} times as fast")


if __name__ == "__main__":
    main()
