"""Two-step extraction: the model reads whole pages that need eyes, then crops of what is left."""
