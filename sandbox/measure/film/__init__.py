"""From a phone's film of a sliding coin to the table's friction. Start at `measuring.py`."""
