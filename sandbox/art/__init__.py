"""Pictures and sounds, made without a display."""
