"""From the typed document to text. Whatever a page says stays text in what is rendered."""
