"""What to ask a source, and how: planned, within a budget, and through the session."""
