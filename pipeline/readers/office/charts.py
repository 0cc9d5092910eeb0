"""A chart as a table of the data that is stored with it, under its title."""

from collections.abc import Iterator
from typing import NamedTuple

from ....layout.regions import Kind
from ...document.errors import ReadError
from ...document.findings import FindingCode
from ...document.schema import Block, Cell, Span
from ...limits import Limits
from ..flowing.content import PageContent
from ..flowing.tables import check_cells
from .drawing_text import body_spans, integer, is_set
from .markup import Element, local_name, qn
from .number_formats import displayed
from .package import Part


class Column(NamedTuple):
    name: str
    texts: dict[int, str]  # by the index of their point


class Series(NamedTuple):
    keys: list[Column]  # its categories, from the outermost level, or its x values
    values: list[Column]


def read_chart(reference: Element, owner: Part, page: PageContent, limits: Limits) -> list[Block]:
    """`reference` is a `c:chart` or a `cx:chart` in `owner`."""
    try:
        if part := owner.related(reference.get(qn("r:id"))):
            return list(_blocks(part, page, limits))
        cause = "it is missing from the file"
    except ReadError as error:  # the rest of the page can be read without it
        cause = str(error)
    page.report(FindingCode.OBJECT_UNREAD, f"a chart was not read: {cause}")
    return []


def _blocks(part: Part, page: PageContent, limits: Limits) -> Iterator[Block]:
    chart = _Chart(part.xml)
    yield page.text([Span(text=chart.caption())], Kind.CAPTION)
    tables: dict[object, list[Column]] = {}  # series with the same keys share one
    for keys, values in chart.series():
        if any(column.texts for column in values):
            tables.setdefault(tuple(tuple(key.texts.items()) for key in keys), list(keys)).extend(values)
        else:
            page.report(FindingCode.OBJECT_UNREAD, "the values of a chart's series are not stored with it")
    yield from (page.table(_cells(columns, limits)) for columns in tables.values())
    for drawing in part.every("chartUserShapes"):
        yield from (page.text(body_spans(shape, drawing)) for shape in drawing.xml)


def _cells(columns: list[Column], limits: Limits) -> list[Cell]:
    points = sorted({point for column in columns for point in column.texts})
    check_cells(len(columns) * (len(points) + 1), limits)
    rows = [[column.name for column in columns]]
    rows += ([column.texts.get(point, "") for column in columns] for point in points)
    return [
        Cell(row=row, column=column, header=row == 0, spans=[Span(text=text)] if text else [])
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    ]


class _Chart:
    """Office 2016's kinds, such as waterfalls and treemaps, have a schema of their own: chartEx."""

    def __init__(self, root: Element) -> None:
        self._root = root
        epoch = root.find(qn("c:date1904"))
        self._is_1904 = epoch is not None and epoch.get("val", "1") in ("1", "true")
        plotted = root.iterfind(qn("c:chart/c:plotArea/*"))
        self._axes = {_value(axis, "c:axId"): axis for axis in plotted if local_name(axis).endswith("Ax")}

    def caption(self) -> str:
        """Its title, then the titles of its axes. That of the categories heads their column."""
        title = _text(self._root.find("{*}chart/{*}title"))
        of_keys = [self._key_axis(plot) for plot in self._plots()]
        axes = [axis for axis in self._axes.values() if axis not in of_keys]
        axes += self._root.iter(qn("cx:axis"))
        names = "; ".join(dict.fromkeys(filter(None, (_text(axis.find("{*}title")) for axis in axes))))
        return f"{title} ({names})" if title and names else title or names

    def series(self) -> Iterator[Series]:
        for plot in self._plots():
            yield from self._series_of(plot)
        sources = {data.get("id"): data for data in self._root.iter(qn("cx:data"))}
        for series in self._root.iter(qn("cx:series")):
            if (data := sources.get(_value(series, "cx:dataId"))) is not None:
                keys = [Column("", self._points(level)) for level in data.iterfind(qn("cx:strDim/cx:lvl"))]
                name = _text(series.find(qn("cx:tx")))
                values = [Column(name, self._points(each)) for each in data.iterfind(qn("cx:numDim/cx:lvl"))]
                yield Series(keys[::-1], values)

    def _plots(self) -> list[Element]:
        """A combined chart has several."""
        return self._root.findall(qn("c:chart/c:plotArea/*[c:ser]"))

    def _key_axis(self, plot: Element) -> Element | None:
        return self._axes.get(_value(plot, "c:axId"))

    def _series_of(self, plot: Element) -> Iterator[Series]:
        axis = self._key_axis(plot)
        key_name = "" if axis is None else _text(axis.find(qn("c:title")))
        categories = self._keys(plot.find(qn("c:ser/c:cat")), key_name)  # the first serve for all
        for series in sorted(plot.iterfind(qn("c:ser")), key=lambda s: integer(s.find(qn("c:order")), "val")):
            name = _text(series.find(qn("c:tx")))
            source = next(series.iterchildren(qn("c:val"), qn("c:yVal")), None)
            texts = self._points(source, _label_format(series, plot))
            for point, label in _own_labels(series).items():
                if point in texts and label != texts[point]:
                    texts[point] += f" ({label})"
            values = [Column(name, texts)]
            if sizes := self._points(series.find(qn("c:bubbleSize"))):
                values.append(Column(f"{name} (size)".strip(), sizes))
            yield Series(self._keys(series.find(qn("c:xVal")), key_name) or categories, values)

    def _keys(self, source: Element | None, name: str) -> list[Column]:
        """An outer level names only the first point of each of its groups."""
        if source is None:
            return []
        inner, *outer = map(self._points, source.findall(qn(".//c:lvl")) or [source])
        columns = [Column(name, inner)] if inner else []
        for starts in outer:
            texts: dict[int, str] = {}
            group = ""
            for point in sorted(inner.keys() | starts.keys()):
                group = texts[point] = starts.get(point, group)
            columns.insert(0, Column("", texts))
        return columns

    def _points(self, source: Element | None, label_format: str | None = None) -> dict[int, str]:
        if source is None:
            return {}
        is_numeric = source.find(qn(".//c:numCache")) is not None or source.find(qn("c:numLit")) is not None
        stated = source.findtext(qn(".//c:formatCode")) or source.get("formatCode")
        texts = {}
        for point in source.iter("{*}pt"):
            text = _cached(point)
            if is_numeric or stated:
                text = self._number(text, label_format or point.get("formatCode") or stated or "General")
            if text:
                texts[integer(point, "idx")] = text
        return texts

    def _number(self, text: str, code: str) -> str:
        try:
            number = float(text)
        except ValueError:  # such as #N/A
            return text
        return displayed(number, code, self._is_1904) or displayed(number, "General")


def _label_format(series: Element, plot: Element) -> str | None:
    """That of the values that are printed on the chart, where it is not their cells' own."""
    for labels in (*series.iterfind(qn("c:dLbls")), *plot.iterfind(qn("c:dLbls")))[:1]:
        format = labels.find(qn("c:numFmt"))
        shows_share = is_set(labels.find(qn("c:showPercent")), "val")  # the format is then that of the share
        shows_value = is_set(labels.find(qn("c:showVal")), "val") and not shows_share
        if shows_value and format is not None and not is_set(format, "sourceLinked"):
            return format.get("formatCode")
    return None


def _own_labels(series: Element) -> dict[int, str]:
    """Text that was typed beside a point, or is taken from a range of cells."""
    cached = series.iterfind(".//{*}dlblRangeCache/{*}pt")
    labels = {integer(point, "idx"): _cached(point) for point in cached}
    for label in series.iterfind(qn("c:dLbls/c:dLbl")):
        if label.find(qn(".//a:fld")) is None and (text := _text(label.find(qn("c:tx")))):
            labels[integer(label.find(qn("c:idx")), "val")] = text
    return {point: text for point, text in labels.items() if text}


def _cached(point: Element) -> str:
    return " ".join((point.findtext("{*}v") or point.text or "").split())


def _text(element: Element | None) -> str:
    """Of a title or a name: typed in, or cached from cells."""
    if element is None:
        return ""
    lines = [value.text or "" for value in element.iter("{*}v")] or [
        "".join(piece.text or " " for piece in paragraph.iter(qn("a:t"), qn("a:br")))
        for paragraph in element.iter(qn("a:p"))
    ]
    return " ".join(" ".join(lines).split())


def _value(parent: Element, path: str) -> str | None:
    child = parent.find(qn(path))
    return None if child is None else child.get("val")
