"""A Model Context Protocol server: an agent reads long documents a part at a time."""
