"""The glyphs of mathematical fonts, read from the fonts themselves: what each is, and where its ink lies."""
