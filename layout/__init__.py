"""Geometry: regions, the detectors that find them, and their reading order."""
