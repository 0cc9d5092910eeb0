"""Checkpoints in llama.cpp's format. Each file is made once, and kept in llama.cpp's build folder."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pagelift.vlm_engine.loading.checkpoint import find_model


def decoder(source: Path, model: str, quantisation: str) -> Path:
    whole = _converted(source, model, "F16", "--outtype", "f16")
    quantiser = source / "build/bin/llama-quantize"
    return _cached(whole.with_stem(quantisation), lambda target: [quantiser, whole, target, quantisation])


def vision_tower(source: Path, model: str) -> Path:
    """Where the CPU has bfloat16, the tower is a third faster in that than in Q8_0."""
    kind = "bf16" if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else "q8_0"
    return _converted(source, model, f"mmproj-{kind}", "--outtype", kind, "--mmproj")


def _converted(source: Path, model: str, name: str, *flags: str) -> Path:
    checkpoint = find_model(model)  # a snapshot, named after its commit
    converter = [sys.executable, source / "convert_hf_to_gguf.py", checkpoint, *flags]
    path = source / "build/gguf" / checkpoint.name / f"{name}.gguf"
    return _cached(path, lambda target: [*converter, "--outfile", target])


def _cached(path: Path, command: Callable[[Path], Sequence[object]]) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_stem(f"{path.stem}-unfinished")
        with path.with_suffix(".log").open("w") as log:
            subprocess.run(list(map(str, command(unfinished))), check=True, stdout=log, stderr=log)
        unfinished.rename(path)
    return path
