from tests.conftest import LONGEST_PATHS, MARKED_PATHS, TESTS


def test_every_marked_path_exists():
    """A file that has moved would silently lose its marker, or its early start."""
    for paths in (*MARKED_PATHS.values(), LONGEST_PATHS):
        assert [path for path in paths if not (TESTS / path).exists()] == []
