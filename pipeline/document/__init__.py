"""The typed parts of a document."""
