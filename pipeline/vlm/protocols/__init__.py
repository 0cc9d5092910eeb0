"""Each model's prompts and the grammar of its answers."""
