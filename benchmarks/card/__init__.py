"""The engine's step loop on a simulated CUDA card, counting what needs no card."""
