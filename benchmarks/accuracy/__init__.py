"""What a change does to the output: two versions convert the same documents, and are compared."""
