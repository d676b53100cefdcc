"""Measuring a real table: tracks, films and photos, and the fit to them."""
