"""What the pipeline knows about text: numbering, LaTeX, and each language's patterns."""
