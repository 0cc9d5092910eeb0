"""The PDF reader, on PyMuPDF."""
