"""Finding, downloading and checking a model's files, without torch."""
