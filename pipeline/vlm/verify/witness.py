"""Holding the VLM's reading of a page against a second witness: the blocks of its text layer or of its OCR.

Blocks of the two that overlap form a group. In each, the VLM's words are confirmed, corrected from a witness
that is sure, replaced by the witness's blocks, or flagged.
"""

from collections import Counter
from typing import NamedTuple

from ....layout.geometry import Box
from ....layout.regions import Kind
from ...builders.placing import place_among
from ...document.findings import FindingCode
from ...document.schema import MIN_CONFIDENCE, Block, BlockState
from ...text.numbering import EQUATION_NUMBER
from ..session import VlmSession
from .alignment import MATH, Gap
from .confidence import DISPUTED_CONFIDENCE
from .correction import Comparison, Text
from .formulas import is_borne_out
from .other_readings import with_other_readings
from .tables import checked_table
from .withholding import has_low_confidence

MIN_OVERLAP = 0.3  # of the smaller box; the VLM's boxes are off by up to half a line
MIN_AGREEMENT = 0.5  # under it, the VLM has misread or invented the text
MIN_INVENTED_CHARACTERS = 20
MIN_PREFERRED_CONFIDENCE = 0.8  # of a witness, for it to be believed then


class _Group(NamedTuple):
    read: list[Block]
    witness: list[Block]

    @property
    def box(self) -> Box:
        return Box.around(block.bbox for block in self.read + self.witness)

    @property
    def has_ocr_witness(self) -> bool:
        return any(block.reader == "ocr" for block in self.witness)

    @property
    def witness_confidence(self) -> float:
        return min(block.confidence for block in self.witness)


def with_witness(blocks: list[Block], session: VlmSession) -> list[Block]:
    witness = [block for block in session.work.witness if block.text]
    witness = _without_equation_numbers(witness, [block for block in blocks if block.is_latex])
    figures = [block.bbox for block in blocks if block.kind is Kind.FIGURE]
    result = list(blocks)
    for group in _groups([block for block in blocks if block.kind is not Kind.FIGURE], witness):
        if group.read:
            at = result.index(group.read[0])
            result = [block for block in result if block not in group.read]
            result[at:at] = held_against(group.read, group.witness, session)
            continue
        for missed in group.witness:
            if missed.kind is not Kind.FIGURE or not any(_overlap(missed.bbox, box) for box in figures):
                result.insert(place_among(result, missed.bbox), missed)
    return result


def _without_equation_numbers(witness: list[Block], formulas: list[Block]) -> list[Block]:
    """The VLM leaves those out. Each becomes the label of the formula beside it, which is mutated."""
    kept = []
    for block in witness:
        is_number = bool(EQUATION_NUMBER.fullmatch(block.text))
        number = block.text if is_number else block.label or _trailing_number(block, formulas)
        beside = [each for each in formulas if each.bbox.y0 <= block.bbox.centre[1] <= each.bbox.y1]
        formula = min(beside, key=lambda each: abs(each.bbox.centre[0] - block.bbox.centre[0]), default=None)
        if number and formula and not "".join(formula.text.split()).endswith(number):
            formula.label = formula.label or number
        if not (is_number and formula and formula.label in (None, number)):
            kept.append(block)
    return kept


def _trailing_number(block: Block, formulas: list[Block]) -> str | None:
    """Of a formula that the witness took for a line of text."""
    word = block.text.rpartition(" ")[2]
    is_formula = any(block.bbox.contains_centre(formula.bbox) for formula in formulas)
    return word if is_formula and EQUATION_NUMBER.fullmatch(word) else None


def _groups(read: list[Block], witness: list[Block]) -> list[_Group]:
    """The connected parts of the graph of overlaps, with each side in its own order."""
    parts = [({index}, set[int]()) for index in range(len(read))]
    for index, block in enumerate(witness):
        touched = {at for at, other in enumerate(read) if _overlap(block.bbox, other.bbox)}
        joined = [part for part in parts if part[0] & touched]
        parts = [part for part in parts if not part[0] & touched]
        parts.append(
            (touched.union(*(part[0] for part in joined)), {index}.union(*(part[1] for part in joined)))
        )
    groups = [
        _Group([read[i] for i in sorted(ours)], [witness[i] for i in sorted(theirs)])
        for ours, theirs in parts
    ]
    return sorted(groups, key=lambda group: not group.read)


def _overlap(first: Box, second: Box) -> bool:
    return first.mutual_overlap(second) >= MIN_OVERLAP


def held_against(read: list[Block], witness: list[Block], session: VlmSession) -> list[Block]:
    """What stands of two readings of one place."""
    group = _Group(read, witness)
    if not group.witness:
        return [kept for block in group.read if (kept := _unwitnessed(block, session))]
    if any(block.state is BlockState.GARBLED for block in group.witness):
        return group.read
    is_known_script = all(session.protocol.reads(block.text) for block in group.witness)
    if not is_known_script or all(map(has_low_confidence, group.read)):
        return group.witness
    if all(block.kind is Kind.FORMULA for block in group.read):
        return group.read if is_borne_out(group.read, group.witness) else list(map(_disputed, group.read))
    has_table = any(block.cells for block in group.read)
    if has_table or any(block.kind is Kind.FIGURE for block in group.witness):
        return _settled_out_of_order(group, session)
    return _settled_prose(group, session)


def _unwitnessed(block: Block, session: VlmSession) -> Block | None:
    """A text layer lacks what is in pictures. Line OCR misses at most a few characters."""
    if session.work.has_ocr_witness and len(block.text) >= MIN_INVENTED_CHARACTERS and not block.is_latex:
        message = "the model wrote text at {} where the OCR saw none, and it was dropped"
        session.analysis.report(FindingCode.TEXT_MISMATCH, message, block.bbox)
        return None
    if block.kind.is_furniture or has_low_confidence(block):
        return block
    session.analysis.report(FindingCode.TEXT_MISMATCH, "only the model saw the text at {}", block.bbox)
    return _disputed(block)


def _settled_prose(group: _Group, session: VlmSession) -> list[Block]:
    comparison = Comparison(group.read, group.witness)

    def confirmed(blocks: list[Block]) -> list[Block]:
        return list(blocks if comparison.is_words_only else map(_confirmed, blocks))

    if not comparison.read.tokens:
        return group.witness
    if not comparison.differences:
        return confirmed(group.read)
    is_invented = comparison.agreement < MIN_AGREEMENT
    if group.witness_confidence >= (MIN_PREFERRED_CONFIDENCE if is_invented else MIN_CONFIDENCE):
        _report_correction(group, session)
        corrected = None if is_invented else comparison.corrected()
        if not is_invented and group.has_ocr_witness and (gap := comparison.conflict_of_numbers()):
            _report_dispute(comparison, gap, group.box, session)
            return with_other_readings(list(map(_disputed, corrected or group.witness)), group.read)
        return confirmed(corrected) if corrected else group.witness
    blocks = confirmed(group.read)
    first_gaps = {
        index: gap for gap in reversed(comparison.differences) for index in comparison.blocks_of(gap)
    }
    for index, gap in sorted(first_gaps.items()):
        blocks[index] = _disputed(group.read[index])
        if not blocks[index].kind.is_furniture:
            _report_dispute(comparison, gap, blocks[index].bbox, session)
    return with_other_readings(blocks, group.witness)


def _report_dispute(comparison: Comparison, gap: Gap, box: Box, session: VlmSession) -> None:
    quotes = f"{comparison.read.quote(gap.first)} against {comparison.witness.quote(gap.second)}"
    session.analysis.report(
        FindingCode.TEXT_MISMATCH, f"two readings of the text at {{}} disagree: {quotes}", box
    )


def _settled_out_of_order(group: _Group, session: VlmSession) -> list[Block]:
    """The two sides may take the words of a table or a figure in different orders."""
    is_sure = group.witness_confidence >= MIN_CONFIDENCE
    if is_sure and len(group.read) == 1 and group.read[0].cells:
        check = checked_table(group.read[0], " ".join(block.text for block in group.witness))
        if check and not check.strays and not check.has_moved_numbers:
            if check.table.text != group.read[0].text:
                _report_correction(group, session)
                if group.has_ocr_witness:  # either may have misread a value
                    return with_other_readings([_disputed(check.table)], group.read)
            return [check.table]
    ours = _keys(group.read)
    theirs = _keys(group.witness)
    labels = _keys([block for block in group.witness if block.kind is Kind.FIGURE])
    if not ours - theirs and not theirs - ours - labels:
        return group.read
    if is_sure and any(block.cells for block in group.witness):
        _report_correction(group, session)
        return group.witness
    session.analysis.report(FindingCode.TEXT_MISMATCH, "two readings of the text at {} disagree", group.box)
    return with_other_readings(list(map(_disputed, group.read)), group.witness)


def _keys(blocks: list[Block]) -> Counter[str]:
    return Counter(token.key for token in Text(blocks).tokens if token.key != MATH)


def _report_correction(group: _Group, session: VlmSession) -> None:
    message = "the model's reading of the text at {} was corrected from a second one"
    session.analysis.report(FindingCode.TEXT_CORRECTED, message, group.box)


def _confirmed(block: Block) -> Block:
    """The witness says nothing about a formula."""
    return block if block.kind is Kind.FORMULA else block.model_copy(update={"confidence": 1})


def _disputed(block: Block) -> Block:
    return block.model_copy(update={"confidence": min(block.confidence, DISPUTED_CONFIDENCE)})
