"""What is compared with what. Every time is of a whole process, unless its row says that it is warm."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pagelift.pipeline import EngineSettings, OcrSettings, Parser
from pagelift.pipeline.options import NO_OCR
from pagelift.vlm_engine.hardware.cores import usable_cores
from pagelift.vlm_engine.hardware.devices import plan
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from . import chat
from .inputs import Inputs
from .readings import markdown_of, similarity
from .sides import Sides, Tools
from .table import Row
from .timing import Timed, median_run

MAX_LOSS = 0.01  # of similarity to the truth, for Q4_0 to have kept the score
MEMORY_AIM = 3.0  # GB
OCR_MEMORY_AIM = 1.2  # GB
# Of several runs, the median counts. What takes longer than these is run once, unless the benchmark is full.
SHORT_RUNS = 5  # of what takes a second or two
MEDIUM_RUNS = 3  # of what takes about ten
AVX2_ONLY = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+f16c,+bmi2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


class Bench:
    """Each group of rows is the method of its name."""

    DEFAULT_GROUPS = ("text", "office", "ocr", "chat", "machine", "scans", "llama")
    GROUPS = (*DEFAULT_GROUPS, "dense", "digital")
    WITHOUT_VLM = frozenset({"text", "office", "ocr", "chat"})

    def __init__(self, inputs: Inputs, out: Path, tools: Tools, is_full: bool) -> None:
        self._inputs = inputs
        self._out = out
        self._tools = tools
        self._is_full = is_full
        self._sides = Sides(out, tools, tries_settings=is_full)
        self._long_runs = MEDIUM_RUNS if is_full else 1
        self._scans_name = f"{len(inputs.scans)} scans"

    def text(self) -> Iterator[Row]:
        # Two pages come first, and bring each side's files into the page cache.
        two_pages = [self._inputs.two_pages]
        ours, peer = _in_turn(
            SHORT_RUNS,
            lambda: self._sides.pagelift("short", two_pages, "--mode", "text"),
            lambda: self._sides.text_parser("pymupdf4llm", two_pages),
        )
        yield Row("Two pages, `text`, cold", "pymupdf4llm", ours.seconds, peer.seconds, 1)

        pdfs = self._inputs.pdfs
        ours, peer = _in_turn(
            self._long_runs,
            lambda: self._sides.pagelift("text", pdfs, "--mode", "text"),
            lambda: self._sides.text_parser("pymupdf4llm", pdfs),
        )
        yield Row("The PDFs, `text`", "pymupdf4llm", ours.seconds, peer.seconds, 3, stages=ours.stages)
        if self._is_full:
            ours = self._sides.pagelift("auto", pdfs)
            yield Row("The PDFs, `auto`", "pymupdf4llm", ours.seconds, peer.seconds, 0.5, stages=ours.stages)

        ours, peer = _in_turn(
            MEDIUM_RUNS,
            lambda: self._sides.pagelift("rules", pdfs, "--mode", "text", "--layout", "rules"),
            lambda: self._sides.text_parser("liteparse", pdfs),
        )
        yield Row(
            "The PDFs, `text` by `rules`", "liteparse", ours.seconds, peer.seconds, 0.2, stages=ours.stages
        )

    def office(self) -> Iterator[Row]:
        if not self._tools.office_files or not self._tools.markitdown_python:
            return
        files = sorted(self._tools.office_files.iterdir())
        text, auto, peer = _in_turn(
            MEDIUM_RUNS,
            lambda: self._sides.pagelift("office-text", files, "--mode", "text"),
            lambda: self._sides.pagelift("office-auto", files),
            lambda: self._sides.text_parser("markitdown", files),
        )
        yield Row("Office files, `text`", "markitdown", text.seconds, peer.seconds, 1)
        yield Row("Office files, `auto`", "markitdown", auto.seconds, peer.seconds, 1)

    def ocr(self) -> Iterator[Row]:
        if not self._tools.ocr_model or not self._tools.rapidocr_python:
            return
        # Untimed: each side's files come into the page cache.
        self._sides.pagelift("ocr", [self._inputs.strip], "--devices", "cpu")
        self._sides.rapidocr([self._inputs.strip])
        scans = self._inputs.prose_scans
        ours, peer = _in_turn(
            self._long_runs,
            lambda: self._sides.pagelift("ocr", scans, "--devices", "cpu"),
            lambda: self._sides.rapidocr(scans),
        )
        self._score("ocr", scans)
        self._score("rapidocr", scans)
        work = f"{len(scans)} scans without mathematics"
        yield Row(work, "RapidOCR", ours.seconds, peer.seconds, 2, stages=ours.stages)
        yield Row(f"{work}, peak memory", "RapidOCR", ours.peak_gb, peer.peak_gb, unit="GB")
        yield Row(f"{work}, peak memory", "the aim", ours.peak_gb, OCR_MEMORY_AIM, 1, "GB")

    def chat(self) -> Iterator[Row]:
        if self._tools.llama_cpp:
            ours, peer = chat.seconds_a_round(self._tools.llama_cpp, self._out / "chat.log")
            work = f"A chat model, {len(chat.TOPICS)} requests at once, warm"
            yield Row(work, f"llama.cpp, {chat.QUANTISATION}", ours, peer, 1.5)

    def machine(self) -> Iterator[Row]:
        ours = self._by_vlm
        work = f"{self._scans_name}, `vlm`"
        placements = plan(EngineSettings()).placements
        is_cpu = placements[0].kind == "cpu"
        if is_cpu:
            from .limit import least_seconds  # imports torch

            yield Row(work, "the machine's limit", ours.seconds, least_seconds(ours.counts), 0.5)
            yield Row(f"{work}, peak memory", "the aim", ours.peak_gb, MEMORY_AIM, 1, "GB")
        if not self._is_full:
            return
        most = len(usable_cores()) if is_cpu else len(placements)
        for size in (size for size in (1, 2, 4, 8) if size <= most and size != len(placements)):
            split = self._read_scans(f"replicas-{size}", "--mode", "vlm", "--data-parallel-size", size)
            yield Row(f"{work}, {size} replicas", "the default", split.seconds, ours.seconds)
        if is_cpu:
            self._warm_up(AVX2_ONLY)
            capped = self._read_scans("avx2", "--mode", "vlm", variables=AVX2_ONLY)
            yield Row(f"{work}, AVX2 only", "the default", capped.seconds, ours.seconds)

    def scans(self) -> Iterator[Row]:
        vlm = self._by_vlm
        auto = self._read_scans("scans-auto")
        peer = self._sides.transformers("transformers", self._inputs.scans).seconds
        self._score("transformers", self._inputs.scans)
        yield Row(f"{self._scans_name}, `auto`", "transformers", auto.seconds, peer, 50, stages=auto.stages)
        yield Row(f"{self._scans_name}, `vlm`", "transformers", vlm.seconds, peer, 15, stages=vlm.stages)

    def llama(self) -> Iterator[Row]:
        source = self._tools.llama_cpp
        if not source:
            return
        scans = self._inputs.scans
        ours = self._by_vlm.seconds
        best = "Q8_0"
        peer = self._sides.llama_cpp(source, best, scans).seconds
        score = self._score(best, scans)
        if self._is_full:
            coarser = self._sides.llama_cpp(source, "Q4_0", scans).seconds
            if self._score("Q4_0", scans) >= score - MAX_LOSS and coarser < peer:
                best, peer = "Q4_0", coarser
        yield Row(f"{self._scans_name}, `vlm`", f"llama.cpp, {best}", ours, peer, 5)

    def dense(self) -> Iterator[Row]:
        assert self._by_vlm  # its Markdown tells which scan is densest
        page = max(self._inputs.scans, key=lambda scan: len(markdown_of(scan.stem, self._out / "scans-vlm")))
        ocr = OcrSettings(ocr_model=str(self._tools.ocr_model or NO_OCR))
        with Parser(mode="vlm", model=DEFAULT_MODEL, ocr=ocr) as parser:
            parser.parse(self._inputs.strip)
            start = time.perf_counter()
            parser.parse(page)
            ours = time.perf_counter() - start
        peer = float(self._sides.transformers("transformers-dense", [page]).log.split()[-1])
        yield Row("The densest scan, `vlm`, warm", "transformers", ours, peer, 8)

    def digital(self) -> Iterator[Row]:
        pictures = self._inputs.digital_pictures
        self._warm_up()
        ours = self._sides.pagelift("digital", [self._inputs.digital], "--mode", "vlm")
        peer = self._sides.transformers("transformers-digital", pictures).seconds
        work = f"{len(pictures)} digital pages, `vlm`"
        yield Row(work, "transformers", ours.seconds, peer, 20, stages=ours.stages)

    def _warm_up(self, variables: dict[str, str] | None = None) -> None:
        """Untimed: the kernels' first compilation, and the model's self-check."""
        self._sides.pagelift("warm-up", [self._inputs.strip], "--mode", "vlm", variables=variables)

    @cached_property
    def _by_vlm(self) -> Timed:
        """The scans in `vlm` mode, with the OCR's drafts. Several groups share this run."""
        self._warm_up()
        return self._read_scans("scans-vlm", "--mode", "vlm")

    def _read_scans(self, name: str, *flags: object, variables: dict[str, str] | None = None) -> Timed:
        run = self._sides.pagelift(name, self._inputs.scans, *flags, variables=variables)
        self._score(name, self._inputs.scans)
        return run

    def _score(self, name: str, scans: Sequence[Path]) -> float:
        """Of the generated scans among these, since only their truth is known."""
        truths = {scan.stem: self._inputs.truths[scan] for scan in scans if scan in self._inputs.truths}
        if not truths:
            return 1
        score = similarity(self._out / name, truths)
        print(f"{name}: the generated scans are {score:.4f} like their truth", file=sys.stderr)
        return score


def _in_turn(times: int, *sides: Callable[[], Timed]) -> list[Timed]:
    """Each side's median run. They take turns, so that a drift in the machine's speed meets them all."""
    rounds = [[side() for side in sides] for _ in range(times)]
    return [median_run(runs) for runs in zip(*rounds, strict=True)]
