"""Cores and accelerators: finding them, and placing replicas on them."""
