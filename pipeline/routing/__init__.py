"""Choosing how each page is read."""
