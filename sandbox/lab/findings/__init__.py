"""The figures in plain words."""
