"""The parts of the panel that several screens share."""
