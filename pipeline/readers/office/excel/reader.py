"""A workbook, with a page for each sheet."""

from collections import Counter, deque
from collections.abc import Iterator

from .....layout.regions import Kind
from ....document.errors import ErrorCode, ReadError
from ....document.file_info import FileInfo
from ....document.findings import FindingCode
from ....document.schema import Block, Span
from ...detection import Input
from ...flowing.content import PageContent
from ...interface import FlowingPage
from ..package import Package, Part
from .areas import Area, cell_name
from .blocks import SheetBlocks
from .cells import Cells
from .drawings import Drawings, Floating
from .regions import Region, regions_of
from .sheet import Sheet
from .workbook import Workbook


class ExcelReader:
    def __init__(self, source: Input) -> None:
        self._limits = source.limits
        self._package = Package(source.path, source.limits)
        self._workbook = Workbook(self._package.main)

    def describe(self) -> FileInfo:
        if not self._workbook.tabs:
            raise ReadError(ErrorCode.FILE_DAMAGED, "the workbook has no sheets; get a new copy")
        return FileInfo(len(self._workbook.tabs), self._package.title)

    def read_page(self, number: int) -> FlowingPage:
        tab = self._workbook.tabs[number - 1]
        content = PageContent("xlsx", number)
        if tab.is_hidden:
            content.report(FindingCode.HIDDEN_TEXT, f'the hidden sheet "{tab.name}" was left out')
            return content.finish([], tab.name)
        if not (part := self._workbook.part.related(tab.id)):
            raise ReadError(ErrorCode.FILE_DAMAGED, f'the sheet "{tab.name}" is missing; get a new copy')
        heading = content.text([Span(text=tab.name)], Kind.HEADING)
        return content.finish([heading, *self._blocks(part, content)], tab.name)

    def _blocks(self, part: Part, content: PageContent) -> Iterator[Block]:
        """What floats over the sheet follows the tables that begin above it or beside it."""
        cells = Cells(part, self._workbook, self._limits)
        for place, picture in cells.pictures.items():
            if image := content.image(picture.content):
                cells.add_picture(place, image)
        floating = deque(_without_cell_pictures(Drawings(part, content, self._limits).floating(), cells))
        sheet = Sheet(part, self._workbook, cells)
        sheet.report(content)
        if part.every("oleObject") or part.every("package"):
            content.report(FindingCode.OBJECT_UNREAD, "a file that is embedded in the sheet was not read")
        blocks = SheetBlocks(sheet.tables, content, self._limits)
        for region in regions_of(sheet.rows, sheet.tables):
            while floating and _precedes(floating[0], region, sheet):
                yield from floating.popleft().blocks
            yield from blocks.of(region)
        for each in floating:
            yield from each.blocks
        for place, spans in sheet.loose_comments.items():
            yield content.text([Span(text=f"{cell_name(*place)}: "), *spans], Kind.FOOTNOTE)


def _precedes(floating: Floating, region: Region, sheet: Sheet) -> bool:
    top, left, bottom, _ = sheet.shown(
        Area(floating.row, floating.column, floating.last_row, floating.column)
    )
    is_beside = bottom >= region[0].number and left > region[0].right
    return top < region[0].number and not is_beside


def _without_cell_pictures(floating: list[Floating], cells: Cells) -> Iterator[Floating]:
    """Moves a column of small pictures, such as a catalogue has, into the rows that they lie on."""
    per_column = Counter(each.column for each in floating if _picture_in_row(each, cells))
    for each in floating:
        if per_column[each.column] > 1 and (image := _picture_in_row(each, cells)):
            cells.add_picture((each.row, each.column), image)
        else:
            yield each


def _picture_in_row(floating: Floating, cells: Cells) -> str | None:
    is_in_row = floating.last_row <= floating.row + 1 and len(cells.rows.get(floating.row, ())) > 1
    return floating.blocks[0].image if is_in_row and len(floating.blocks) == 1 else None
