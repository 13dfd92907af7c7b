"""A session's results in the formats of other tools, and the way back for an edited table."""
