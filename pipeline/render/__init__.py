"""From the typed document to text. A document's text is escaped, so it never becomes markup."""
