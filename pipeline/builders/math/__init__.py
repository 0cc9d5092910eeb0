"""Mathematics from positioned glyphs."""
