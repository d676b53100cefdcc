"""The table as the window shows it: the camera, marks, and slides in progress."""
