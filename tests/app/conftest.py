import subprocess

import pytest

from tests.fixtures import COMMAND


@pytest.fixture
def run(tmp_path):
    """The `pagelift` command, in the test's folder."""
    return lambda *arguments, **options: subprocess.run(
        [*COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True, **options
    )
