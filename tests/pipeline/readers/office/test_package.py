import pytest

from pagelift.pipeline import Limits
from pagelift.pipeline.document.errors import ErrorCode, ReadError
from pagelift.pipeline.readers.office.markup import local_name, qn
from pagelift.pipeline.readers.office.package import Package
from tests.pipeline.readers.office.packages import XMLNS, relationships, write_package

MAIN = "word/main.xml"


@pytest.fixture
def package(tmp_path):
    return lambda parts: Package(write_package(tmp_path / "a.docx", MAIN, parts), Limits())


def test_parts_are_found_however_their_names_are_spelled(package):
    targets = relationships(("1", "image", "../Media/a%20b.png"), ("2", "image", "/media/a b.png"))
    types = '<Types><Default Extension="PNG" ContentType="image/png"/></Types>'
    parts = {"word/_rels/main.xml.rels": targets, "media\\a b.png": b"ink", "[Content_Types].xml": types}
    pictures = package({MAIN: "<a/>", **parts}).main.every("image")
    assert [(each.content, each.content_type) for each in pictures] == [(b"ink", "image/png")] * 2


def test_an_external_target_is_only_an_address(package, tmp_path):
    (tmp_path / "b.png").write_bytes(b"ink")
    address = (tmp_path / "b.png").as_uri()
    main = package({MAIN: "<a/>", "word/_rels/main.xml.rels": relationships(("1", "image", address))}).main
    assert (main.related("1"), main.address("1")) == (None, address)


def test_the_title_comes_from_the_properties(package):
    core = f"<core {XMLNS}><dc:title> Tide\ntables </dc:title></core>"
    assert package({"core.xml": core}).title == "Tide tables"
    assert package({"core.xml": "<core"}).title is None


def test_strict_names_become_transitional(package):
    strict = '<w:p xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"><w:r w:val="1"/></w:p>'
    assert package({MAIN: strict}).main.xml.find(qn("w:r")).get(qn("w:val")) == "1"


@pytest.mark.parametrize(("required", "chosen"), [("wps", "new"), ("wps v", "old")])
def test_one_alternative_is_kept(package, required, chosen):
    branches = f'<mc:Choice Requires="{required}"><new/></mc:Choice><mc:Fallback><old/></mc:Fallback>'
    content = f"<a {XMLNS}><mc:AlternateContent>{branches}</mc:AlternateContent><end/></a>"
    assert [local_name(each) for each in package({MAIN: content}).main.xml] == [chosen, "end"]


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({}, ErrorCode.FILE_DAMAGED),
        ({MAIN: "<a><b>"}, ErrorCode.FILE_DAMAGED),
        ({MAIN: "<a>" * 300 + "</a>" * 300}, ErrorCode.NESTED_TOO_DEEP),
    ],
)
def test_a_bad_part_is_named_as_the_cause(package, parts, code):
    with pytest.raises(ReadError) as raised:
        package(parts).main.xml  # noqa: B018
    assert raised.value.code is code


def test_an_entity_is_not_expanded_and_hides_no_text(package):
    content = '<!DOCTYPE a [<!ENTITY e "expanded">]><a>before &e;after</a>'
    assert package({MAIN: content}).main.xml.text == "before after"
