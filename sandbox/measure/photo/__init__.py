"""From a photo of a real table to a position."""
