"""Finding a page's tables, and the grid of each."""
