"""The service's codes, remedies, headers and default folder. No server is started."""

import re
from pathlib import Path

import platformdirs
import pytest
from platformdirs.macos import MacOS

from pagelift.pipeline.document.errors import PYTHON_REMEDIES
from pagelift.pipeline.page_ranges import parse_ranges, select_pages
from pagelift.web.errors import ServiceCode
from pagelift.web.jobs.job import default_data_dir
from pagelift.web.remedies import API_REMEDIES, MINERU_REMEDIES, UI_REMEDIES
from pagelift.web.results import MAX_REVIEW_HEADER_LENGTH, result_headers


def test_the_manual_lists_exactly_the_services_codes():
    manual = (Path(__file__).parents[2] / "docs/service.md").read_text()
    assert sorted(re.findall(r"^\| `(\w+)` \| \d{3} \|", manual, re.MULTILINE)) == sorted(ServiceCode)


def test_each_error_with_a_remedy_in_python_has_one_over_http_that_names_no_flag():
    assert set(PYTHON_REMEDIES) <= set(API_REMEDIES) & set(UI_REMEDIES)
    for remedies in (API_REMEDIES, MINERU_REMEDIES, UI_REMEDIES):
        assert [text for text in remedies.values() if "--" in text or "Limits." in text] == []


@pytest.mark.parametrize("period", [2, 3, 7])
def test_a_long_review_header_is_bounded_and_leaves_no_page_out(period):
    pages = [number for number in range(1, 20_000) if number % period]
    header = result_headers("partial", pages)["X-Pagelift-Needs-Review"]
    named = list(select_pages(parse_ranges(header), 30_000))
    assert len(header) <= MAX_REVIEW_HEADER_LENGTH
    assert set(pages) <= set(named)
    assert (named[:100], named[-1]) == (pages[:100], pages[-1])


def test_on_macos_the_data_folder_is_xdgs_or_else_the_released_one_or_else_the_systems(monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name: MacOS(name).user_data_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert default_data_dir() == tmp_path / "Library/Application Support/pagelift"
    (tmp_path / ".local/share/pagelift").mkdir(parents=True)
    assert default_data_dir() == tmp_path / ".local/share/pagelift"
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg"))
    assert default_data_dir() == tmp_path / "xdg/pagelift"
