from tests.conftest import MARKED_PATHS, TESTS


def test_every_marked_path_exists():
    """A file that has moved would silently lose its marker."""
    for paths in MARKED_PATHS.values():
        assert [path for path in paths if not (TESTS / path).exists()] == []
