"""The parts of the free play screen."""
