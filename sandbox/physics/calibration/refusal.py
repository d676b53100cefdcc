"""The error for motion from which no friction can be read."""

from sandbox.model.errors import InputError


class NoSlideError(InputError):
    """The motion is no free slide. The message says what it does instead."""
