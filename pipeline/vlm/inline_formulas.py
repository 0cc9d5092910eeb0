"""The inline formulas of a text layer that failed their check. The VLM reads each, with ours as its draft."""

from ...layout.text.glyphs import Style
from ..builders.math.failed_runs import FailedRun
from ..document.schema import Block
from .session import FormulaDraft, VlmSession
from .verify.formulas import held_against_attempt


def with_inline_formulas(blocks: list[Block], session: VlmSession) -> tuple[list[Block], list[FailedRun]]:
    """The blocks, and the formulas that still fail. Ours stands unless the VLM's has just its symbols."""
    runs = session.analysis.failed_runs
    readings = session.read_formulas([FormulaDraft(run.formula.box, run.formula.latex) for run in runs])
    blocks = list(blocks)
    failed = []
    for run, read in zip(runs, readings, strict=True):
        latex = read and held_against_attempt(read.text, run.formula.latex)
        if not (latex and _replace(blocks, run, latex)):
            failed.append(run)
    return blocks, failed


def _replace(blocks: list[Block], run: FailedRun, latex: str) -> bool:
    """In the list, and not in the block that it held. False if the formula is not there any more."""
    attempt = run.formula.latex
    for index, block in enumerate(blocks):
        if not run.is_in(block):
            continue
        mended = block.model_copy(deep=True, update={"source": "model", "reader": "vlm"})
        places = [
            (part.spans, at)
            for part in mended.parts
            for at, span in enumerate(part.spans)
            if Style.MATH in span.styles and attempt in span.text
        ]
        if places:
            spans, at = min(places, key=lambda place: len(place[0][place[1]].text))
            spans[at] = spans[at].with_text(spans[at].text.replace(attempt, latex, 1))
            blocks[index] = mended
            return True
    return False
