"""`pagelift render`: writing saved documents again, without parsing."""

from pathlib import Path

from loguru import logger

from ...pipeline import Document, InputError
from ...pipeline.runtime.original import OriginalFile
from ...pipeline.saved import content_of, inventory_of
from ..console.page_warnings import log_review
from ..console.remedies import explain
from ..console.standard_output import print_bytes
from ..console.wording import status_line
from ..rendering import Rendering
from .claims import Claims
from .converter import RunError
from .manifest import Manifest
from .names import ResultNames, Source, wanted_name
from .places import STANDARD, cause_of, joined
from .result_folder import OutputTaken, ResultFolder


def render_saved(
    paths: list[str],
    output: str,
    rendering: Rendering,
    strict: bool,
    original: Path | None = None,
    password: str | None = None,
) -> bool:
    """Returns whether every document was written and, if `strict`, no page needs review."""
    sources = {_source(Path(path).absolute()): path for path in paths}
    succeeded = True
    with Claims(output) as claims:
        results = _result_names(list(sources), output, claims)
        for source, path in sources.items():
            try:
                document = Document.load(source.place)
                file = OriginalFile(original, document.sha256, password) if original else None
                if output == STANDARD:
                    _print(path, document, rendering, file)
                elif not _save(path, document, joined(output, results[source]), rendering, file):
                    succeeded = False
            except InputError as error:
                logger.error("{}: {}", path, explain(error))
                succeeded = False
                continue
            if strict and document.needs_review:
                succeeded = False
    return succeeded


def _source(path: Path) -> Source:
    wanted = wanted_name(path.name)
    inventory = inventory_of(content_of(path))
    if inventory is None:
        return Source(str(path), path.name, wanted)
    return Source(str(path), inventory.file_name, wanted, inventory.sha256)


def _result_names(sources: list[Source], output: str, claims: Claims) -> dict[Source, str]:
    if output == STANDARD:
        return {}
    try:
        with claims.choosing() as claimed:
            results = ResultNames(output, Manifest(output).owners, claimed).assign(sources)
            claims.publish({name: source.place for source, name in results.items()})
    except OSError as error:
        raise RunError(f"cannot write to {output} ({cause_of(error)}); choose another --output") from None
    return results


def _print(path: str, document: Document, rendering: Rendering, original: OriginalFile | None) -> None:
    print_bytes(rendering.printed(document, original))
    if document.needs_review:
        log_review(path, document.needs_review)


def _save(
    path: str, document: Document, place: str, rendering: Rendering, original: OriginalFile | None
) -> bool:
    folder = ResultFolder(place)
    try:
        rendering.save(document, folder, original)
    except OutputTaken as error:
        logger.error("{}: {}", path, error)
        return False
    except OSError as error:
        logger.error("{}: cannot write {} ({}); choose another --output", path, place, cause_of(error))
        return False
    markdown = joined(place, f"{folder.stem}.md")
    logger.info("{}", status_line(path, document.status, document.needs_review, markdown))
    return True
