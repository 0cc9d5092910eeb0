import re

import pytest

from pagelift.app.console.remedies import REMEDIES
from pagelift.pipeline.document.errors import PYTHON_REMEDIES
from tests.released.surface import commands


def test_every_code_with_a_remedy_in_python_has_one_on_the_command_line():
    assert set(PYTHON_REMEDIES) <= set(REMEDIES)


@pytest.mark.parametrize("flag", sorted(set(re.findall(r"--[a-z-]+", " ".join(REMEDIES.values())))))
def test_a_flag_that_a_remedy_names_is_one_of_parse(flag):
    assert any(flag in parameter.opts for parameter in commands()["parse"])
