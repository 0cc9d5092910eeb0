"""Word documents. `reader.py` opens one, and `story.py` walks its paragraphs and tables."""
