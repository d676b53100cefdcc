"""Sheets that open over a screen."""
