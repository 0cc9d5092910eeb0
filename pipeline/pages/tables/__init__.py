"""Tables on a page with a text layer."""

from .cells import cells_from
from .regions import with_tables

__all__ = ["cells_from", "with_tables"]
