"""The benchmarks. They time machine code, so here a cold cache is filled before a kernel runs."""

import os

os.environ.setdefault("COIN_CLUSTERS_COMPILE", "first")
