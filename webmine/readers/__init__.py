"""Users' files and URLs, read as documents, phrases, pairs or rows."""

from webmine.readers.documents import read_documents
from webmine.readers.lists import read_pairs, read_phrases, read_table
from webmine.readers.options import ReadOptions, ReadReport

__all__ = ["ReadOptions", "ReadReport", "read_documents", "read_pairs", "read_phrases", "read_table"]
