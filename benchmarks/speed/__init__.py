"""Pagelift beside its peers, in one run. `scripts/benchmark` sets it up."""
