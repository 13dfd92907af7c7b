"""The local index: a suffix array over a corpus's tokens, in memory-mapped shards."""

from webmine.corpus.building import EmptyCorpus, build_index
from webmine.corpus.index import Index
from webmine.corpus.manifest import is_index

__all__ = ["EmptyCorpus", "Index", "build_index", "is_index"]
