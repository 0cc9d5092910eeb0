"""Adapters for other tools. Each needs its extra, so none is imported here."""
