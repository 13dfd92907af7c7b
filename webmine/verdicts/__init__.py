"""Candidate pairs, their features, and the one model that judges them."""

from webmine.verdicts.candidates import propose
from webmine.verdicts.selection import findings
from webmine.verdicts.verdicts import STATUSES, Verdicts, judge

__all__ = ["STATUSES", "Verdicts", "findings", "judge", "propose"]
