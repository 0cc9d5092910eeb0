class ComparisonError(Exception):
    """The comparison cannot be made. The message says why."""
