"""The window. It draws state and turns input into gestures, and decides nothing."""
