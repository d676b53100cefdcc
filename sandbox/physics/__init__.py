"""What happens on the table: friction, impacts and the finger. It knows no rules."""
