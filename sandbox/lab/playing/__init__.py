"""Playing one game of an experiment, and counting what happened in it."""
