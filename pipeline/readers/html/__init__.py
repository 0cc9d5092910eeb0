"""HTML, as a web page or inside another format. `blocks.py` is the way in."""
