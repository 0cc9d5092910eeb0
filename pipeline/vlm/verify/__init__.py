"""Checking the VLM's answers against the text layer and the ink."""
