"""Structure that Evidence holds beyond pairs: brackets, word forms, frames, classes, senses and a taxonomy."""
