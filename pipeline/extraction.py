"""From a page's survey to its blocks, asking the model only for what the survey could not give."""

import time
from dataclasses import dataclass, field

from ..layout.rotation import Rotation
from ..vlm_engine.runtime import profiling
from .document.schema import Block, Page
from .figures import cut_figures
from .routing.analysis import PageAnalysis, is_garbled, needs_structure
from .runtime.scheduling import PageTask
from .vlm.formulas_and_tables import with_structure
from .vlm.lazy_engine import LazyEngine
from .vlm.patches import with_patches
from .vlm.scan import read_scan
from .vlm.session import VlmSession
from .vlm.verify import ink_checks
from .vlm.verify.coverage import layer_coverage


@dataclass
class PageResult:
    """Provisional: the whole-document passes have yet to run over it."""

    page: Page
    rotation: Rotation
    blocks: list[Block]
    images: dict[str, bytes] = field(default_factory=dict)


@profiling.stage("crops, checks and figures", time.thread_time)
def extract_page(analysis: PageAnalysis, engine: LazyEngine, task: PageTask | None = None) -> PageResult:
    session = VlmSession(analysis, engine, task or PageTask()) if analysis.ink else None
    if session and analysis.read_whole:
        session, blocks = read_scan(session)
        analysis = session.analysis  # it may have been turned again
        analysis.page.coverage = ink_checks.ink_coverage(blocks, session.ink)
    else:
        blocks = _from_layer(analysis, session)
    _warn_of_doubt(analysis, blocks)
    images = cut_figures(blocks, analysis.raster) if analysis.raster else {}
    return PageResult(analysis.page, analysis.rotation, blocks, images)


def _from_layer(analysis: PageAnalysis, session: VlmSession | None) -> list[Block]:
    blocks, pictured, remedy = analysis.blocks, analysis.pictured, "--mode auto reads it"
    if session:
        remedy = "the model could not read it"
        blocks, pictured = with_patches(with_structure(blocks, session), session)
    for patch in pictured:
        analysis.warn(f"the text at {{}} is only a picture; {remedy}", patch.box)
    if blocks or analysis.page.status == "blank":
        # What the model read in place of garbled letters cannot be held against them.
        lost = "".join(b.text for b in analysis.blocks if is_garbled(b) and b not in blocks)
        unread = sum(patch.characters for patch in pictured)
        analysis.page.coverage = layer_coverage(blocks, analysis.layer_text, lost, unread)
    return blocks


def _warn_of_doubt(analysis: PageAnalysis, blocks: list[Block]) -> None:
    for block in blocks:
        name = block.kind.replace("_", " ")
        if needs_structure(block):
            analysis.warn(
                f"the {name} at {{}} was not read; its picture and its bare text stand in", block.bbox
            )
        elif is_garbled(block):
            analysis.warn(f"the font of the {name} at {{}} does not name all its letters rightly", block.bbox)
        elif block.is_doubtful and not analysis.has_warned_of(block.bbox):
            analysis.warn(f"the {name} at {{}} is doubtful; compare it with the page", block.bbox)
