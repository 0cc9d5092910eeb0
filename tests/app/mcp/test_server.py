"""`pagelift mcp` through the SDK's own client, over standard input and output. It starts once."""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from tests.fixtures import add_scan, png, prose_pdf, saved

CORPUS = Path(__file__).parents[2] / "corpus/documents"
RED = base64.b64encode(png(Image.new("RGB", (3000, 1500), "red"))).decode()
PRICES = f"""<!doctype html><h1>Prices</h1>
<table><caption>Teas</caption><tr><th>Name<th>Price<tr><td>Green<td>320</table>
<img src="data:image/png;base64,{RED}">"""


class Agent:
    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder = portal, client, folder
        self.progress = []

    async def _on_progress(self, done, total, message):
        self.progress.append((done, total))

    def call(self, tool, **arguments):
        self.progress = []
        return self.portal.call(partial(self.client.call_tool, tool, arguments, 120, self._on_progress))

    def ask(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def look(self, **arguments):
        (content,) = self.call("look", **arguments).content
        return Image.open(io.BytesIO(base64.b64decode(content.data)))


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp") / "documents"
    folder.mkdir()
    shutil.copy(CORPUS / "contract-zh.pdf", folder / "合同.pdf")
    (folder / "prices.html").write_text(PRICES)
    (folder / "empty.pdf").touch()
    mixed = prose_pdf(2)
    add_scan(mixed, prose_pdf()[0])
    saved(mixed, folder / "mixed.pdf")
    (folder / "link.pdf").symlink_to(saved(prose_pdf(), folder.parent / "outside.pdf"))
    arguments = ["-m", "pagelift.app", "mcp", str(folder), "--mode", "text", "--layout", "rules", "--verbose"]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    strays = []

    async def on_message(message):
        if isinstance(message, Exception):  # a line of standard output that is not the protocol's
            strays.append(message)

    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(command, message_handler=on_message)) as client,
    ):
        yield Agent(portal, client, folder)
    assert strays == []


def test_the_tools_are_read_only_and_the_manual_names_each(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    manual = (Path(__file__).parents[3] / "docs/mcp.md").read_text()
    assert len(tools) == 7
    for tool in tools:
        assert tool.annotations.read_only_hint
        assert (
            f"| `{tool.name}` | {', '.join(f'`{name}`' for name in tool.input_schema['properties'])} |"
            in manual
        )


def test_an_agent_finds_a_clause_reads_its_section_and_looks_at_it(agent):
    (found,) = agent.ask("list_documents", contains="合同")["documents"]
    path = found["path"]
    assert "第二章 交付与验收" in [
        entry["title"] for entry in agent.ask("get_outline", path=path)["sections"]
    ]
    hit = agent.ask("search", path=path, query="迟延交付")["hits"][0]
    text = agent.ask("read", path=path, section=hit["section"])["markdown"]
    assert "包装破损" in text and "一式两份" not in text
    region = agent.look(path=path, page=1, bbox=hit["bbox"])
    assert region.width > 4 * region.height
    assert region.convert("L").getextrema()[0] < 100
    assert max(agent.look(path=path).size) == pytest.approx(1400, abs=1)


def test_a_file_without_pages_gives_its_table_and_its_figure(agent):
    (entry,) = agent.ask("list_tables", path="prices.html")["tables"]
    assert entry == {
        "table": 1,
        "caption": "Teas",
        "header": "Name | Price",
        "section": 1,
        "pages": "1",
        "rows": 1,
        "columns": 2,
    }
    assert "| Green | 320 |" in agent.ask("get_table", path="prices.html", table=1)["markdown"]
    assert "(images/page-1-1.png)" in agent.ask("read", path="prices.html")["markdown"]
    assert agent.look(path="prices.html", image="images/page-1-1.png").size == (1400, 700)
    assert "no pages to draw" in agent.error("look", path="prices.html")


def test_a_parse_reports_progress_once_and_replies_name_the_unread_page(agent):
    found = agent.ask("search", path="mixed.pdf", query="zeppelin")
    assert agent.progress[-1] == (3, 3)
    assert (found["total"], found["review"]["status"], found["review"]["unread_pages"]) == (0, "partial", "3")
    assert agent.ask("read", path="mixed.pdf", pages=1)["review"] == {"status": "partial"}
    assert agent.progress == []
    (finding,) = agent.ask("read", path="mixed.pdf", pages="3")["review"]["findings"]
    assert finding["code"] == "no_text_layer"


def test_a_changed_file_is_read_again(agent):
    for word in ("first", "second"):
        (agent.folder / "note.html").write_text(f"<p>The {word} draft")
        assert word in agent.ask("read", path="note.html")["markdown"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("read", {"path": "../outside.pdf"}, "leads out"),
        ("look", {"path": "link.pdf"}, "leads out"),
        ("read", {"path": "empty.pdf"}, "the file is empty"),
        ("read", {"pages": "9"}, "the last page is 1"),
        ("read", {"pages": "two"}, "no page or range"),
        ("read", {"section": 99}, "there is no section 99"),
        ("read", {"size": 10**6}, "40000"),
        ("search", {"query": " "}, "at least 1 character"),
        ("get_table", {"table": 9}, "there is no table 9"),
        ("look", {"page": 2}, "the last page is 1"),
        ("look", {"bbox": [900, 900, 999, 999]}, "holds nothing of the page"),
        ("look", {"image": "contents"}, "no such image"),
    ],
)
def test_an_error_names_its_cause(agent, tool, arguments, cause):
    assert cause in agent.error(tool, **{"path": "合同.pdf"} | arguments)


def test_other_commands_do_not_import_the_sdk():
    code = "import sys, pagelift.app.commands.registry as r; r.build_cli(); sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
