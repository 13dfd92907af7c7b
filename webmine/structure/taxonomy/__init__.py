"""The taxonomy: concepts and the links between them, built from the stored verdicts, and read as a graph."""
