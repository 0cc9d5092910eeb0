"""The operators that models are written in: a plain set, and a fused one for CPUs."""
