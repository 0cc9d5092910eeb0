"""Excel's number formats, which charts use too: a stored value as it is displayed."""

from .display import NumberFormat, displayed, number_format

__all__ = ["NumberFormat", "displayed", "number_format"]
