"""What is reached over HTTP. Nothing is yet."""
