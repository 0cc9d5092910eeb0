"""What is compared with what. Every time is of a whole process, unless its row says that it is warm."""

import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

from pagelift.pipeline import EngineSettings, OcrSettings, Parser
from pagelift.pipeline.options import NO_OCR
from pagelift.vlm_engine.hardware.cores import usable_cores
from pagelift.vlm_engine.hardware.devices import plan
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from . import with_llama_cpp
from .inputs import Inputs
from .readings import markdown_of, similarity
from .timing import Timed, timed

MAX_LOSS = 0.01  # of similarity to the truth, for a quantisation to have kept the score
MEMORY_AIM = 3.0  # GB
OCR_MEMORY_AIM = 1.2  # GB
OCR_RUNS = 3  # the median counts
SHORT_RUNS = 5  # of what takes a second or two; the median counts
AVX2_ONLY = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+f16c,+bmi2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


class Row(NamedTuple):
    work: str
    against: str
    ours: float
    theirs: float
    aim: float | None = None  # for `ratio`, at least
    unit: str = "s"
    stages: dict[str, float] | None = None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def as_markdown(self) -> str:
        amounts = (
            f"{amount:.{0 if amount >= 20 else 2}f} {self.unit}" for amount in (self.ours, self.theirs)
        )
        verdict = (f"{self.aim:g}", "yes" if self.ratio >= self.aim else "**no**") if self.aim else ("", "")
        return f"| {' | '.join((self.work, self.against, *amounts, f'{self.ratio:.2f}', *verdict))} |"


class Tools(NamedTuple):
    """What some rows need. Those are left out without it."""

    llama_cpp: Path | None
    ocr_model: Path | None
    rapidocr_python: Path | None
    markitdown_python: Path | None
    office_files: Path | None


class Bench:
    """Pagelift runs without its OCR unless a row gives it one, so that the VLM's rows measure the VLM."""

    GROUPS = ("text", "office", "ocr", "scans", "machine", "llama", "dense", "digital")

    def __init__(self, inputs: Inputs, out: Path, tools: Tools) -> None:
        self._inputs = inputs
        self._out = out
        self._tools = tools

    def text(self) -> Iterator[Row]:
        pdfs = self._inputs.pdfs
        short = [self._inputs.two_pages]
        peer = self._text_peer("pymupdf4llm", pdfs)
        for mode, aim in (("text", 1.5), ("auto", 0.5)):
            ours = self._ours(mode, pdfs, "--mode", mode, ocr=self._tools.ocr_model)
            yield Row(f"The PDFs, `{mode}`", "pymupdf4llm", ours.seconds, peer, aim, stages=ours.stages)
        pairs = [
            (self._ours("short", short, "--mode", "text").seconds, self._text_peer("pymupdf4llm", short))
            for _ in range(SHORT_RUNS)
        ]
        yield Row(
            "Two pages, `text`", "pymupdf4llm", median(p[0] for p in pairs), median(p[1] for p in pairs), 1
        )
        ours = self._ours("rules", pdfs, "--mode", "text", "--layout", "rules")
        peer = median(self._text_peer("liteparse", pdfs) for _ in range(SHORT_RUNS))
        yield Row("The PDFs, `text` by `rules`", "liteparse", ours.seconds, peer, 0.2, stages=ours.stages)

    def office(self) -> Iterator[Row]:
        if not self._tools.office_files or not self._tools.markitdown_python:
            return
        files = sorted(self._tools.office_files.iterdir())
        command = [f"{__package__}.with_text_parser", "markitdown", self._out / "markitdown", *files]
        log = self._out / "markitdown.log"
        peer = median(
            timed(command, log, python=self._tools.markitdown_python).seconds for _ in range(OCR_RUNS)
        )
        for mode in ("text", "auto"):
            runs = [
                self._ours("office", files, "--mode", mode, ocr=self._tools.ocr_model)
                for _ in range(OCR_RUNS)
            ]
            yield Row(f"Office files, `{mode}`", "markitdown", median(run.seconds for run in runs), peer, 1)

    def ocr(self) -> Iterator[Row]:
        if not self._tools.ocr_model or not self._tools.rapidocr_python:
            return
        scans = self._inputs.scans
        self._beside_rapidocr(scans[:1])  # untimed: each side's files come into the page cache
        runs = [self._beside_rapidocr(scans) for _ in range(OCR_RUNS)]
        ours, peer = (sorted(side)[OCR_RUNS // 2] for side in zip(*runs, strict=True))
        self._score("ocr")
        self._score("rapidocr")
        work = "Eight scans without mathematics"
        yield Row(work, "RapidOCR", ours.seconds, peer.seconds, 2, stages=ours.stages)
        peak = ours.peak_bytes / 1e9
        yield Row(f"{work}, peak memory", "RapidOCR", peak, peer.peak_bytes / 1e9, unit="GB")
        yield Row(f"{work}, peak memory", "the aim", peak, OCR_MEMORY_AIM, 1, "GB")

    def scans(self) -> Iterator[Row]:
        ours = self._our_scans
        peer = self._transformers("transformers", self._inputs.scans)
        self._score("transformers")
        yield Row("Eight scans", "transformers", ours.seconds, peer.seconds, 15, stages=ours.stages)

    def machine(self) -> Iterator[Row]:
        ours = self._our_scans
        placements = plan(EngineSettings()).placements
        is_cpu = placements[0].kind == "cpu"
        most = len(usable_cores()) if is_cpu else len(placements)
        for size in (size for size in (1, 2, 4, 8) if size <= most and size != len(placements)):
            split = self._ours(f"replicas-{size}", self._inputs.scans, "--data-parallel-size", size)
            yield Row(f"Eight scans, {size} replicas", "the default", split.seconds, ours.seconds)
        if is_cpu:
            from .limit import least_seconds  # imports torch

            yield Row("Eight scans", "the machine's limit", ours.seconds, least_seconds(ours.counts), 0.5)
            yield Row("Eight scans, peak memory", "the aim", ours.peak_bytes / 1e9, MEMORY_AIM, 1, "GB")
            self.warm_up(AVX2_ONLY)
            capped = self._ours("avx2", self._inputs.scans, variables=AVX2_ONLY)
            self._score("avx2")
            yield Row("Eight scans, AVX2 only", "the default", capped.seconds, ours.seconds)

    def llama(self) -> Iterator[Row]:
        source = self._tools.llama_cpp
        if not source:
            return
        ours = self._our_scans.seconds
        kept = dict[str, float]()
        with_llama_cpp.convert(source, self._out / "gguf")
        for name in with_llama_cpp.QUANTISATIONS:
            files = "--source", source, "--weights", self._out / "gguf" / f"{name}.gguf"
            seconds = self._peer(
                "llama_cpp", name, *self._inputs.scans, *files, "--out", self._out / name
            ).seconds
            if self._score(name) >= self._score("scans") - MAX_LOSS or not kept:
                kept[name] = seconds
        best = min(kept, key=kept.__getitem__)
        yield Row("Eight scans", f"llama.cpp, {best}", ours, kept[best], 2)

    def dense(self) -> Iterator[Row]:
        assert self._our_scans  # their Markdown tells which is densest
        *_, other, page = sorted(
            self._inputs.scans, key=lambda p: len(markdown_of(p.stem, self._out / "scans"))
        )
        with Parser(model=DEFAULT_MODEL, ocr=OcrSettings(ocr_model=NO_OCR)) as parser:
            parser.parse(other)
            start = time.perf_counter()
            parser.parse(page)
            ours = time.perf_counter() - start
        peer = float(self._transformers("transformers-dense", [page]).log.split()[-1])
        yield Row("The densest scan, warm", "transformers", ours, peer, 8)

    def digital(self) -> Iterator[Row]:
        ours = self._ours("vlm", [self._inputs.digital], "--mode", "vlm")
        peer = self._transformers("transformers-digital", self._inputs.digital_pictures).seconds
        yield Row("Eight digital pages, `vlm`", "transformers", ours.seconds, peer, 20, stages=ours.stages)

    @cached_property
    def _our_scans(self) -> Timed:
        ours = self._ours("scans", self._inputs.scans)
        self._score("scans")
        return ours

    @cached_property
    def _fastest_transformers(self) -> list[str]:
        return self._peer("transformers", "transformers-trial").log.split()[-2:]

    def warm_up(self, variables: dict[str, str] | None = None) -> None:
        """Untimed: the kernels' first compilation, and the model's self-check."""
        self._ours("warm-up", self._inputs.scans[:1], variables=variables)

    def _ours(
        self,
        name: str,
        files: Sequence[Path],
        *flags: object,
        ocr: Path | None = None,
        variables: dict[str, str] | None = None,
    ) -> Timed:
        shutil.rmtree(self._out / name, ignore_errors=True)
        command = ["pagelift.app", "parse", *files, "-o", self._out / name, "--model", DEFAULT_MODEL]
        command += ["--ocr-model", ocr or NO_OCR]
        return timed([*command, "--profile", *flags], self._out / f"{name}.log", variables)

    def _peer(self, module: str, name: str, *arguments: object) -> Timed:
        return timed([f"{__package__}.with_{module}", *arguments], self._out / f"{name}.log")

    def _beside_rapidocr(self, scans: list[Path]) -> tuple[Timed, Timed]:
        ours = self._ours("ocr", scans, "--devices", "cpu", ocr=self._tools.ocr_model)
        command = [f"{__package__}.with_rapidocr", self._out / "rapidocr", *scans]
        return ours, timed(command, self._out / "rapidocr.log", python=self._tools.rapidocr_python)

    def _text_peer(self, name: str, pdfs: list[Path]) -> float:
        return self._peer("text_parser", name, name, self._out / name, *pdfs).seconds

    def _transformers(self, name: str, images: list[Path]) -> Timed:
        dtype, batch = self._fastest_transformers
        return self._peer(
            "transformers", name, *images, "--dtype", dtype, "--batch", batch, "--out", self._out / name
        )

    def _score(self, name: str) -> float:
        score = similarity(self._out / name, self._inputs.truths) if self._inputs.truths else 1
        print(f"{name}: the generated scans are {score:.4f} like their truth", file=sys.stderr)
        return score
