"""Putting a frame on the screen with OpenGL."""
