"""Measuring a real table: friction from filmed slides, a tilt test and a ruler."""
