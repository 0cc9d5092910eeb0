import json
import pickle
import re
from pathlib import Path

import pytest

from pagelift.pipeline import BlockState, Box, Document, ErrorCode, Finding, FindingCode, InputError, Kind
from tests.fixtures import block, pages, prose_pdf, sample_with_a_broken_formula, saved

DOCS = (Path(__file__).parents[2] / "docs" / "findings.md").read_text(encoding="utf-8")


def document_of(own_pages, blocks=()):
    return Document(file_name="a.pdf", sha256="", pages=own_pages, blocks=list(blocks))


def test_the_docs_list_every_code_with_its_severity():
    findings, errors = DOCS.partition("## Findings\n")[2].split("## Errors")
    listed = dict(re.findall(r"^\| `(\w+)` \| `(\w+)`", findings, re.MULTILINE))
    assert listed == {code: code.severity for code in FindingCode}
    assert set(ErrorCode) <= set(re.findall(r"`(\w+)`", errors))


def test_warnings_are_the_messages_and_only_review_and_loss_need_review():
    own = pages(4)
    codes = FindingCode.HIDDEN_TEXT, FindingCode.LOW_CONFIDENCE, FindingCode.TEXT_UNREAD
    for page, code in zip(own, codes, strict=False):
        page.add_finding(Finding.of(code, "the text at {} is odd", Box(1, 2.499, 30.126, 40)))
    stored = json.loads(document_of(own).to_json())
    assert stored["needs_review"] == [2, 3]
    message = "the text at [1, 2, 30, 40] is odd"
    assert stored["pages"][2]["warnings"] == [message]
    assert stored["pages"][2]["findings"] == [
        {"code": "text_unread", "severity": "loss", "message": message, "bbox": [1, 2.5, 30.13, 40]}
    ]
    assert Document.model_validate(stored).pages[2].findings[0].summary == "the text is odd"


@pytest.mark.parametrize(
    ("warning", "code", "bbox"),
    [
        ("text that is invisible or covered was left out", "hidden_text", None),
        ("the text at [1, 2, 3, 4] is only a picture; --mode auto reads it", "pictured_text", (1, 2, 3, 4)),
        (
            "the text at [1, 2, 3, 4] is only a picture; the model could not read it",
            "text_unread",
            (1, 2, 3, 4),
        ),
        (
            "the table at [-1, 2, 3, 4] was not read; its picture and its bare text stand in",
            "structure_unread",
            (-1, 2, 3, 4),
        ),
        ("the page reader ran for over 60 s; raise --page-seconds", "reader_timeout", None),
        ("a note of the user's own", "unclassified", None),
    ],
)
def test_a_stored_sentence_becomes_a_finding(warning, code, bbox):
    page = {"number": 1, "width": 1, "height": 1, "warnings": [warning]}
    (loaded,) = Document.model_validate({"file_name": "a", "sha256": "", "pages": [page], "blocks": []}).pages
    assert [(each.code, each.message, each.bbox) for each in loaded.findings] == [(code, warning, bbox)]
    assert loaded.warnings == [warning]


@pytest.mark.parametrize(
    ("kind", "source", "confidence", "state", "reader"),
    [
        (Kind.PARAGRAPH, "text_layer", 1, "read", "pdf"),
        (Kind.PARAGRAPH, "text_layer", 0.99, "garbled", "pdf"),
        (Kind.TABLE, "text_layer", 1, "needs_structure", "pdf"),
        (Kind.PARAGRAPH, "model", 0.7, "read", "vlm"),
        (Kind.FIGURE, "model", 0, "unread", "vlm"),
    ],
)
def test_a_stored_block_gets_its_state_from_its_confidence(kind, source, confidence, state, reader):
    stored = block("a", kind, source=source).model_dump(exclude={"state", "reader"}) | {
        "confidence": confidence
    }
    (loaded,) = document_of(pages(1), [stored]).blocks
    assert (loaded.state, loaded.reader) == (state, reader)


def test_a_low_score_alone_does_not_make_a_new_block_garbled():
    unsure = block("a", reader="pdf").model_copy(update={"confidence": 0.8})
    assert document_of(pages(1), [unsure]).blocks[0].state is BlockState.READ


def test_a_formula_that_was_not_read_has_a_state_and_a_finding(text_parser, tmp_path):
    document = text_parser.parse(saved(sample_with_a_broken_formula(), tmp_path / "a.pdf"))
    (formula,) = [each for each in document.blocks if each.state is BlockState.NEEDS_STRUCTURE]
    (finding,) = document.pages[formula.page - 1].findings
    assert finding.code == "structure_unread" and formula.page in document.needs_review
    assert finding.bbox == pytest.approx(formula.bbox, abs=0.01)


@pytest.mark.parametrize(("password", "code"), [(None, "password_required"), ("no", "wrong_password")])
def test_a_python_caller_is_told_of_the_argument_and_not_of_a_flag(text_parser, tmp_path, password, code):
    path = saved(prose_pdf(), tmp_path / "a.pdf", encryption=5, user_pw="yes")
    with pytest.raises(InputError) as raised:
        text_parser.parse(path, password=password)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.code == code
    assert "`password`" in str(error) and "--" not in str(error).replace(str(path), "")
