"""The bench of the free table: its shots and their graphs, the sweep and the tilt test."""
