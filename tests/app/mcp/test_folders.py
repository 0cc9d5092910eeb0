import os

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from pagelift.app.mcp.folders import Folders


@pytest.fixture
def root(tmp_path):
    for name in ("in/a.pdf", "in/sub/b.docx", "in/.hidden/c.pdf", "in/~$b.docx", "in/d.txt", "in-2/a.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "in/out.pdf").symlink_to(tmp_path / "in-2/a.pdf")
    (tmp_path / "in/out").symlink_to(tmp_path / "in-2")
    (tmp_path / "in/same.pdf").symlink_to("a.pdf")
    (tmp_path / "in/loop").symlink_to("loop")
    os.mkfifo(tmp_path / "in/pipe.pdf")
    return tmp_path.resolve() / "in"


def names(folders):
    return [name for name, _ in folders.documents()]


def test_only_documents_inside_are_listed_and_each_name_opens(root):
    folders = Folders([root, root / "sub"])
    assert names(folders) == ["a.pdf", "same.pdf", "sub/b.docx"]
    for name in ("a.pdf", "same.pdf", "sub/../a.pdf", str(root / "a.pdf")):
        assert folders.file_named(name) == root / "a.pdf"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../in-2/a.pdf", "leads out"),
        ("../absent.pdf", "leads out"),
        ("{root}-2/a.pdf", "leads out"),
        ("out.pdf", "leads out"),
        ("out/a.pdf", "leads out"),
        ("a.pdf\0", "leads out"),
        ("loop/../out.pdf", "leads out|no such file"),
        ("loop/../out/a.pdf", "leads out|no such file"),
        ("%2e%2e/in-2/a.pdf", "no such file"),
        ("pipe.pdf", "no such file"),
        ("sub", "no such file"),
        pytest.param("x" * 300, "no such file", id="long"),
        ("file://{root}/a.pdf", "no URL"),
    ],
)
def test_anything_else_is_refused(root, name, cause):
    with pytest.raises(ToolError, match=cause):
        Folders([root]).file_named(name.format(root=root))


def test_with_several_folders_a_relative_name_must_be_in_one(root):
    folders = Folders([root, root.with_name("in-2")])
    assert names(folders)[-1] == f"{root}-2/a.pdf"
    assert folders.file_named("sub/b.docx") == root / "sub/b.docx"
    with pytest.raises(ToolError, match="several folders"):
        folders.file_named("a.pdf")


def test_a_name_that_is_not_utf8_is_listed_and_opens(tmp_path):
    path = tmp_path.resolve() / os.fsdecode("合同.pdf".encode("gbk"))
    path.write_text("x")
    folders = Folders([tmp_path])
    assert names(folders) == ["%BA%CF%CD%AC.pdf"]
    assert folders.file_named("%BA%CF%CD%AC.pdf") == path
