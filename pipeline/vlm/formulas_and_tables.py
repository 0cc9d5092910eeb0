"""Step two for a page with a text layer: its stacked formulas, and tables in which no grid was found."""

from ...layout.regions import Kind
from ..document.schema import Block, Span
from ..routing.analysis import PageAnalysis, needs_structure
from .session import VlmSession
from .verify.layer_checks import checked_formula, checked_table


def with_structure(blocks: list[Block], session: VlmSession) -> list[Block]:
    readings = iter(
        session.read_crops([(block.bbox, block.kind) for block in blocks if needs_structure(block)])
    )
    completed: list[Block] = []
    for block in blocks:
        read = next(readings) if needs_structure(block) else None
        completed += _checked(read, block, session.analysis) if read else [block]
    return completed


def _checked(read: Block, layer: Block, analysis: PageAnalysis) -> list[Block]:
    read.locations = layer.locations
    if read.kind is Kind.FORMULA:
        formula, difference = checked_formula(read, layer)
        if difference:
            analysis.warn(f"beside the text layer, the formula at {{}} {difference}", layer.bbox)
        return [formula]
    if not (checked := checked_table(read, layer)):
        return [layer]
    table, strays = checked
    if not strays:
        return [table]
    analysis.warn("some words of the table at {} found no cell, and follow it", layer.bbox)
    return [table, layer.model_copy(update={"kind": Kind.PARAGRAPH, "spans": [Span(text=" ".join(strays))]})]
