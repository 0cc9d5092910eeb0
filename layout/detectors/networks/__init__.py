"""PyMuPDF's three layout networks, run as PyMuPDF runs them, less the work whose result is never read."""
