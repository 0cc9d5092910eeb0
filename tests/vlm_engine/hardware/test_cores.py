import pytest

from pagelift.vlm_engine.hardware import cores


@pytest.mark.parametrize(
    ("quota", "budget"), [("max 100000", 64), ("250000 100000", 3), ("9000000 100000", 64)]
)
def test_a_containers_quota_bounds_the_threads(tmp_path, monkeypatch, quota, budget):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(cores, "QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(cores, "usable_cores", lambda: list(range(64)))
    assert cores.core_budget() == budget
