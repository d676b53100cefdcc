"""The screens. One fills the window at a time."""
