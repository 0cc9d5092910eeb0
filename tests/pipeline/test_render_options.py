import inspect
from pathlib import Path
from typing import get_type_hints

import pytest

from pagelift.pipeline import Document
from pagelift.pipeline.options import RenderKeywords, RenderOptions
from tests.released.surface import commands

SAVED = Path(__file__).parents[1] / "released/format-1/document/document.json"


def test_every_option_is_offered_by_python_and_by_both_commands():
    fields = RenderOptions.model_fields
    assert get_type_hints(RenderKeywords) == {name: field.annotation for name, field in fields.items()}
    for method in (Document.render, Document.to_bytes, Document.save, Document.chunks):
        assert fields.keys() <= inspect.signature(method).parameters.keys()
    for command in ("parse", "render"):
        assert fields.keys() <= {parameter.name for parameter in commands()[command]}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"images": "none"}, ValueError, "images must be one of files, embed, omit, not 'none'"),
        ({"chunk_size": 5}, ValueError, "chunk_size must be at least 100, not 5"),
        ({"chunk_size": 100, "chunk_overlap": 100}, ValueError, "overlap must be less than its size"),
        ({"image": "omit"}, TypeError, "'image' is not an option"),
    ],
)
def test_a_bad_option_is_named(options, error, message):
    with pytest.raises(error, match=message):
        Document.load(SAVED).render(**options)
