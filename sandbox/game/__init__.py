"""Turns, history and undo: the road from a gesture to a verdict."""
