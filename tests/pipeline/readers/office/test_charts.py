"""Charts and SmartArt, which documents, slides and sheets share."""

import pytest

from pagelift.pipeline.limits import Limits
from pagelift.pipeline.readers.flowing.content import PageContent
from pagelift.pipeline.readers.office.charts import read_chart
from pagelift.pipeline.readers.office.package import Package
from pagelift.pipeline.readers.office.smartart import read_smartart

from .packages import XMLNS, relationships, write_package


@pytest.fixture
def owner(tmp_path):
    def write(content):
        parts = {
            "main.xml": f'<reference {XMLNS} r:id="x" r:dm="x"/>',
            "_rels/main.xml.rels": relationships(("x", "chart", "object.xml")),
            "object.xml": f"<root {XMLNS}>{content}</root>",
        }
        return Package(write_package(tmp_path / "file.zip", "main.xml", parts), Limits()).main

    return write


@pytest.fixture
def read(owner):
    def texts_and_codes(content):
        part = owner(content)
        page = PageContent("pptx", 1)
        result = page.finish(read_chart(part.xml, part, page, Limits()))
        return [block.text for block in result.blocks], [finding.code for finding in result.findings]

    return texts_and_codes


def points(*values):
    return "".join(f'<c:pt idx="{at}"><c:v>{v}</c:v></c:pt>' for at, v in enumerate(values) if v is not None)


def words(tag, *values):
    return f"<c:{tag}><c:strRef><c:f>A1</c:f><c:strCache>{points(*values)}</c:strCache></c:strRef></c:{tag}>"


def numbers(tag, *values, code="General"):
    cache = f"<c:numCache><c:formatCode>{code}</c:formatCode>{points(*values)}</c:numCache>"
    return f"<c:{tag}><c:numRef>{cache}</c:numRef></c:{tag}>"


def series(name, *content):
    return f"<c:ser>{words('tx', name)}{''.join(content)}</c:ser>"


def paragraph(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def title(text):
    return f"<c:title><c:tx><c:rich>{paragraph(text)}</c:rich></c:tx></c:title>"


def chart(plots, heading=""):
    return f"<c:chart>{heading}<c:plotArea>{plots}</c:plotArea></c:chart>"


def test_a_combined_chart_is_one_table_of_displayed_values(read):
    days = numbers("cat", 45292, 45323, code="mmm yy")
    axes = '<c:axId val="1"/><c:axId val="2"/>'
    plots = (
        f"<c:barChart>{series('Sales', days, numbers('val', 1200, 4.4000000000000004))}{axes}</c:barChart>"
        f"<c:lineChart>{series('Margin', days, numbers('val', None, 0.25, code='0%'))}{axes}</c:lineChart>"
        f'<c:dateAx><c:axId val="1"/>{title("Month")}</c:dateAx>'
        f'<c:valAx><c:axId val="2"/>{title("Euros")}</c:valAx>'
    )
    table = "Month\tSales\tMargin\nJan 24\t1200\t\nFeb 24\t4.4\t25%"
    assert read(chart(plots, title("Trade"))) == (["Trade (Euros)", table], [])


def test_outer_categories_are_repeated_for_their_groups(read):
    levels = f"<c:lvl>{points('Q3', 'Q4', 'Q1')}</c:lvl><c:lvl>{points('2023', None, '2024')}</c:lvl>"
    plot = series("Sales", f"<c:cat>{levels}</c:cat>", numbers("val", 1, 2, 3))
    assert read(chart(f"<c:barChart>{plot}</c:barChart>"))[0] == [
        "\t\tSales\n2023\tQ3\t1\n2023\tQ4\t2\n2024\tQ1\t3"
    ]


def test_series_with_x_values_of_their_own_get_tables_of_their_own(read):
    first = series("A", numbers("xVal", 1), numbers("yVal", 2), numbers("bubbleSize", 9))
    second = series("B", numbers("xVal", 5), numbers("yVal", 6))
    assert read(chart(f"<c:bubbleChart>{first}{second}</c:bubbleChart>"))[0] == [
        "\tA\tA (size)\n1\t2\t9",
        "\tB\n5\t6",
    ]


def test_printed_labels_give_their_format_and_their_text(read):
    typed = f'<c:dLbl><c:idx val="1"/><c:tx><c:rich>{paragraph("record")}</c:rich></c:tx></c:dLbl>'
    labels = f'<c:dLbls>{typed}<c:numFmt formatCode="$0.0" sourceLinked="0"/><c:showVal val="1"/></c:dLbls>'
    plot = series("A", labels, words("cat", "01", "02"), numbers("val", 1, 2))
    assert read(chart(f"<c:barChart>{plot}</c:barChart>"))[0] == ["\tA\n01\t$1.0\n02\t$2.0 (record)"]


def test_a_waterfall_is_read_from_its_own_schema(read):
    data = (
        '<cx:data id="0"><cx:strDim><cx:lvl><cx:pt idx="0">Start</cx:pt></cx:lvl></cx:strDim>'
        '<cx:numDim><cx:lvl formatCode="0.0"><cx:pt idx="0">7</cx:pt></cx:lvl></cx:numDim></cx:data>'
    )
    plot = (
        '<cx:series><cx:tx><cx:txData><cx:v>Cash</cx:v></cx:txData></cx:tx><cx:dataId val="0"/></cx:series>'
    )
    assert read(data + plot) == (["\tCash\nStart\t7.0"], [])


@pytest.mark.parametrize("content", ["<broken", chart(f"<c:pieChart>{series('A')}</c:pieChart>")])
def test_a_chart_without_readable_data_is_a_finding(read, content):
    assert read(content) == ([], ["object_unread"])


def test_smartart_follows_its_connections_and_loses_no_point(owner):
    names = ("second", "child", "first", "loose")
    nodes = "".join(f'<dgm:pt modelId="{name}"><dgm:t>{paragraph(name)}</dgm:t></dgm:pt>' for name in names)
    links = [("root", "second", 1), ("root", "first", 0), ("first", "child", 0), ("child", "first", 0)]
    connections = "".join(f'<dgm:cxn srcId="{a}" destId="{b}" srcOrd="{at}"/>' for a, b, at in links)
    part = owner(f'{nodes}<dgm:pt modelId="root" type="doc"/>{connections}')
    items = [(block.text, block.level) for block in read_smartart(part.xml, part, PageContent("pptx", 1))]
    assert items == [("first", 1), ("child", 2), ("second", 1), ("loose", 1)]
