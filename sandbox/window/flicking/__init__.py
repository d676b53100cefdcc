"""The parts of the screen of a flicking challenge."""
