"""Pagelift's own HTTP API."""
