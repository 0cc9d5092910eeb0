"""Opening files: one reader for each format."""
