"""Which of a document's links may become links in what we write."""

import re

_SAFE = re.compile(r"(https?://|mailto:)[^\x00-\x1f\x7f]+", re.IGNORECASE)


def is_safe_link(address: str) -> bool:
    """Any other scheme could run a script or open a file on the reader's machine."""
    return bool(_SAFE.fullmatch(address))
