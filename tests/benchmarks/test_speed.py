import json

from benchmarks.speed.table import Row, measure
from benchmarks.speed.timing import Timed

PROFILE = """\
3/4 files, 3 pages, 0.2 a second
Profile of 12.3 s. Stages run side by side, so they may add up to more.
     8.47 s   69%  engine: vision tower
1,204 cached tokens read, 13 tiles, 96 tokens of answers
a library's warning at exit
"""


def test_a_group_that_fails_loses_no_row_of_its_own_or_of_the_others(tmp_path):
    def failing():
        yield Row("First", "a peer", 1, 3, aim=2)
        raise OSError

    table = measure({"first": failing, "second": lambda: [Row("Second", "a peer", 40, 20, aim=1)]}, tmp_path)
    assert table.failed_groups == ["first"]
    assert [row["work"] for row in json.loads((tmp_path / "rows.json").read_text())] == ["First", "Second"]
    assert (tmp_path / "table.md").read_text().splitlines()[2:] == [
        "| First | a peer | 1.00 s | 3.00 s | 3.00 | 2 | yes |",
        "| Second | a peer | 40 s | 20 s | 0.50 | 1 | **no** |",
    ]


def test_a_profile_is_read_from_among_a_logs_other_lines():
    run = Timed(12.3, 1, PROFILE)
    assert run.stages == {"engine: vision tower": 8.47}
    assert run.counts == {"cached tokens read": 1204, "tiles": 13, "tokens of answers": 96}
