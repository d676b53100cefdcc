"""Lists of shapes, pictures and coins to draw. Nothing here needs OpenGL."""
