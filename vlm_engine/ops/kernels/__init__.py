"""Fused CPU kernels. Numba compiles them for the CPU at hand on first use, and caches the result.

`plain.py` and the models' own layers say what each must compute. Nothing here checks bounds.
"""
