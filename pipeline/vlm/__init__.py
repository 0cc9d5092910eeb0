"""Two-step extraction: the VLM reads whole pages that have no usable text, then crops of what is left."""
