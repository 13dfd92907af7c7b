"""What the verdicts say together: the senses of each term, and classes of senses."""
