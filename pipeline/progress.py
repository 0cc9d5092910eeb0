"""How a parser reports what it is doing."""

from pathlib import Path


class Progress:
    """Override what you want to hear of. The methods are called from the parser's threads."""

    def model_download(self, done_bytes: int, total_bytes: int) -> None:
        """More of the model has arrived."""

    def pages_done(self, path: Path, done: int, total: int) -> None:
        """Called with 0 once the file is open, and again as each page ends."""
