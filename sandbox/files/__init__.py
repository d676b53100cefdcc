"""Reading and writing scenes, gestures, records, surfaces, settings and tracks."""
