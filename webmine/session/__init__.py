"""The session: one SQLite file with every answer, verdict and decision. Importing it loads no numba or scipy."""

from webmine.session.file import Session

__all__ = ["Session"]
