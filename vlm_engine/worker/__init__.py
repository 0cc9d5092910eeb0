"""What runs inside an engine worker."""
