"""The operators that models are written in: a plain PyTorch set, and faster sets for each device."""
