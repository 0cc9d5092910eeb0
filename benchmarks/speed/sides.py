"""How each side is run. A run's name is that of its log, and of the folder that gets its Markdown."""

import shutil
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pagelift.pipeline.options import NO_OCR
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from . import gguf
from .timing import RunFailed, Timed, timed


class Tools(NamedTuple):
    """What some rows need. Those are left out without it."""

    llama_cpp: Path | None
    ocr_model: Path | None
    rapidocr_python: Path | None
    markitdown_python: Path | None
    office_files: Path | None


class Sides:
    def __init__(self, out: Path, tools: Tools, tries_settings: bool) -> None:
        self._out = out
        self._tools = tools
        self._tries_settings = tries_settings

    def pagelift(
        self, name: str, files: Sequence[Path], *flags: object, variables: dict[str, str] | None = None
    ) -> Timed:
        folder = self._emptied(name)
        command = ["pagelift.app", "parse", *files, "-o", folder, "--profile", "--model", DEFAULT_MODEL]
        command += ["--ocr-model", self._tools.ocr_model or NO_OCR, *flags]
        log = self._out / f"{name}.log"
        run = timed(command, log, variables)
        if len(list(folder.rglob("*.md"))) < len(files):
            raise RunFailed(f"Pagelift did not convert every file; see {log}")
        return run

    def text_parser(self, name: str, files: Sequence[Path]) -> Timed:
        python = self._tools.markitdown_python if name == "markitdown" else None
        return self._peer("text_parser", name, name, self._emptied(name), *files, python=python)

    def rapidocr(self, images: Sequence[Path]) -> Timed:
        folder = self._emptied("rapidocr")
        return self._peer("rapidocr", "rapidocr", folder, *images, python=self._tools.rapidocr_python)

    def transformers(self, name: str, images: Sequence[Path]) -> Timed:
        return self._peer(
            "transformers", name, *images, *self._fastest_settings, "--out", self._emptied(name)
        )

    def llama_cpp(self, source: Path, quantisation: str, images: Sequence[Path]) -> Timed:
        files = ["--source", source, "--weights", gguf.decoder(source, DEFAULT_MODEL, quantisation)]
        files += ["--tower", gguf.vision_tower(source, DEFAULT_MODEL), "--out", self._emptied(quantisation)]
        return self._peer("llama_cpp", quantisation, *images, *files)

    @cached_property
    def _fastest_settings(self) -> list[str]:
        """The flags for transformers that win a short trial. Its defaults are the usual winners."""
        if not self._tries_settings:
            return []
        dtype, batch = self._peer("transformers", "transformers-trial").log.split()[-2:]
        print(f"transformers: fastest in {dtype}, with batches of {batch}", file=sys.stderr)
        return ["--dtype", dtype, "--batch", batch]

    def _peer(self, module: str, name: str, *arguments: object, python: Path | None = None) -> Timed:
        return timed([f"{__package__}.with_{module}", *arguments], self._out / f"{name}.log", python=python)

    def _emptied(self, name: str) -> Path:
        shutil.rmtree(self._out / name, ignore_errors=True)
        return self._out / name
