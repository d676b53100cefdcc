"""Experiments with many bot games, their statistics and the report."""
