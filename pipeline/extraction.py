"""From a page's survey to its blocks, asking the model only for what the survey could not give."""

import time
from dataclasses import dataclass, field

from ..layout.rotation import Turn
from ..vlm_engine.runtime import profiling
from .document.schema import Block, Page
from .figures import cut_figures
from .routing.analysis import Survey, is_garbled, needs_eyes
from .runtime.scheduling import Errand
from .vlm.formulas_and_tables import with_structure
from .vlm.lazy_engine import LazyEngine
from .vlm.patches import with_patches
from .vlm.scan import read_scan
from .vlm.session import Eyes
from .vlm.verify import ink_checks
from .vlm.verify.coverage import layer_coverage


@dataclass
class PageResult:
    """Provisional: the whole-document passes have yet to run over it."""

    page: Page
    turn: Turn
    blocks: list[Block]
    images: dict[str, bytes] = field(default_factory=dict)


@profiling.stage("crops, checks and figures", time.thread_time)
def extract_page(survey: Survey, engine: LazyEngine, errand: Errand | None = None) -> PageResult:
    eyes = Eyes(survey, engine, errand or Errand()) if survey.ink else None
    if eyes and survey.read_whole:
        eyes, blocks = read_scan(eyes)
        survey = eyes.survey  # it may have been turned again
        survey.page.coverage = ink_checks.ink_coverage(blocks, eyes.ink)
    else:
        blocks = _from_layer(survey, eyes)
    _warn_of_doubt(survey, blocks)
    images = cut_figures(blocks, survey.raster) if survey.raster else {}
    return PageResult(survey.page, survey.turn, blocks, images)


def _from_layer(survey: Survey, eyes: Eyes | None) -> list[Block]:
    blocks, pictured, remedy = survey.blocks, survey.pictured, "--mode auto reads it"
    if eyes:
        remedy = "the model could not read it"
        blocks, pictured = with_patches(with_structure(blocks, eyes), eyes)
    for patch in pictured:
        survey.warn(f"the text at {{}} is only a picture; {remedy}", patch.box)
    if blocks or survey.page.status == "blank":
        # What the model read in place of garbled letters cannot be held against them.
        lost = "".join(b.text for b in survey.blocks if is_garbled(b) and b not in blocks)
        unread = sum(patch.characters for patch in pictured)
        survey.page.coverage = layer_coverage(blocks, survey.layer_text, lost, unread)
    return blocks


def _warn_of_doubt(survey: Survey, blocks: list[Block]) -> None:
    for block in blocks:
        name = block.kind.replace("_", " ")
        if needs_eyes(block):
            survey.warn(
                f"the {name} at {{}} was not read; its picture and its bare text stand in", block.bbox
            )
        elif is_garbled(block):
            survey.warn(f"the font of the {name} at {{}} does not name all its letters rightly", block.bbox)
        elif block.is_doubtful and not survey.has_warned_of(block.bbox):
            survey.warn(f"the {name} at {{}} is doubtful; compare it with the page", block.bbox)
