"""From a text to Evidence: words, boundaries, phrases, then each term's contexts and template hits."""

from webmine.evidence.evidence import Evidence, extend_evidence, read_evidence
from webmine.evidence.text import Sample, Text

__all__ = ["Evidence", "Sample", "Text", "extend_evidence", "read_evidence"]
