"""The page of findings, plots, tables and pictures."""
