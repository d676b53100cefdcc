"""Track files: position against time, as video trackers and spreadsheets save it."""
