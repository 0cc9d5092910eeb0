"""The tables that need torch agree with those that do not."""

from pagelift.vlm_engine.hardware.backends import KINDS
from pagelift.vlm_engine.hardware.platforms import PLATFORMS
from pagelift.vlm_engine.loading.families import FAMILIES
from pagelift.vlm_engine.models import ARCHITECTURES


def test_every_family_has_an_architecture():
    assert set(FAMILIES) == set(ARCHITECTURES)


def test_every_kind_of_device_has_a_platform():
    assert set(KINDS) == set(PLATFORMS)
