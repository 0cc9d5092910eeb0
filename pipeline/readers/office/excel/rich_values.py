"""What a cell shows in place of its stored value: a picture, or the name of a stock or a place."""

from collections.abc import Iterator

from ..markup import Element, qn
from ..package import Part
from .styles import value_of

RichValue = Part | str

_PICTURE = "_rvRel:LocalImageIdentifier"
_NAME = "_DisplayString"


def rich_values(workbook: Part) -> dict[str, RichValue]:
    """By a cell's `vm`, or by the name that WPS Office gives a picture in its `DISPIMG` formula."""
    return dict(_of_excel(workbook)) | dict(_of_wps(workbook))


def _of_excel(workbook: Part) -> Iterator[tuple[str, RichValue]]:
    """Each list gives an index into the next."""
    metadata = workbook.first("sheetMetadata")
    pictures = workbook.first("richValueRel")
    references = _listed(metadata, "{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")
    values = _listed(workbook.first("rdRichValue"), "{*}rv")
    structures = _listed(workbook.first("rdRichValueStructure"), "{*}s")
    relationships = _listed(pictures, "{*}rel")
    for number, record in enumerate(_listed(metadata, "{*}valueMetadata/{*}bk").values(), 1):
        try:
            value = values[references[value_of(record, "rc", "v")].get("i", "")]
            keys = [key.get("n") for key in structures[value.get("s", "")]]
            fields = dict(zip(keys, (field.text or "" for field in value.iterfind("{*}v")), strict=False))
            if _PICTURE not in fields:
                yield str(number), fields[_NAME]
            elif pictures and (picture := pictures.related(relationships[fields[_PICTURE]].get(qn("r:id")))):
                yield str(number), picture
        except KeyError:  # it is of another kind, and the stored error stays
            continue


def _listed(part: Part | None, path: str) -> dict[str, Element]:
    return {str(index): element for index, element in enumerate(part.xml.iterfind(path))} if part else {}


def _of_wps(workbook: Part) -> Iterator[tuple[str, RichValue]]:
    for listing in workbook.every("cellImage"):
        for shape in listing.xml.iter("{*}pic"):
            if picture := picture_of(shape, listing):
                yield value_of(shape[0], "cNvPr", "name"), picture


def picture_of(shape: Element, drawing: Part) -> Part | None:
    blip = shape.find(qn(".//a:blip"))
    return None if blip is None else drawing.related(blip.get(qn("r:embed")))
