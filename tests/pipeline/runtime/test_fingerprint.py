import pytest

from pagelift.pipeline import EngineSettings
from pagelift.pipeline.runtime.fingerprint import fingerprint


@pytest.mark.parametrize(
    ("setting", "decides"),
    [({"model": "other"}, True), ({"dtype": "float32"}, True), ({"max_num_seqs": 2}, False)],
)
def test_a_setting_counts_if_it_can_change_the_result(setting, decides):
    assert (fingerprint(EngineSettings(**setting)) != fingerprint(EngineSettings())) == decides
