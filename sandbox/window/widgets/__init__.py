"""The few widgets that the window needs, laid out afresh for each frame."""
