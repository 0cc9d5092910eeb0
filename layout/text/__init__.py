"""Positioned text as plain data: glyphs, words, lines and the page that holds them."""
