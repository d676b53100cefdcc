"""From an experiment file to its variants."""
