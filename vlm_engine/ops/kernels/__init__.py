"""Fused CPU kernels. Numba compiles them for the CPU at hand on first use, and caches the result.

`ops/plain.py` and `ops/layers.py` are the reference for what each computes. No kernel checks bounds.
"""
