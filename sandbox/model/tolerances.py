"""The constants that more than one package must agree on, each with its unit and its reason."""

GRAVITY = 9806.65
"""mm/s². Standard gravity."""

STEP = 1 / 480
"""s. The fixed physics step: the frame rate never changes a result."""

TOUCH = 0.3
"""mm. Two coins touch when the gap between their rims is at most this."""

OVERLAP = 0.05
"""mm. How far a scene's coins may overlap, or a path cut into a coin: typed numbers are rounded."""

FINGER_RADIUS = 6.0
"""mm. The pad of a fingertip that pushes."""
