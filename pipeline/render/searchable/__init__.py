"""Making a PDF searchable. Only page workers import this."""
