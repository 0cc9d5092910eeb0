"""From a page's text and regions to its blocks."""
