"""Constituents: a sentence's leaves, their chunks, the gaps between those, and the tree."""
