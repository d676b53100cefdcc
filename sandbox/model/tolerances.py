"""The constants that more than one package must agree on, each with its unit and its reason."""

GRAVITY = 9806.65
"""mm/s². Standard gravity."""

STEP = 1 / 480
"""s. The fixed physics step: the frame rate never changes a result."""

TOUCH = 0.3
"""mm. Two coins touch when the gap between their rims is at most this."""

TYPED = 1e-9
"""mm. Allowed for rounding, so that a length typed as exactly a limit is within it."""

OVERLAP = 0.05
"""mm. How far a scene's coins may overlap, or a path cut into a coin: typed numbers are rounded."""

FINGER_RADIUS = 6.0
"""mm. The pad of a fingertip that pushes."""

HAIR = 0.01
"""mm. The gap at which a landed coin rests: as good as contact, yet never an overlap."""

DOUBT = 0.02
"""mm. No landing place has a gap this close to TOUCH, where a hand could not choose its side."""

PASSAGE = 0.15
"""mm. How much wider than the mover a passage must be: a careful hand keeps off both sides."""
