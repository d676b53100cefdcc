"""Compiling the kernels with numba, and caching them."""
