"""The local index: a suffix array over a corpus's tokens, in memory-mapped shards."""

from webmine.corpus.building import LOCAL_THREADS, EmptyCorpus, build_index
from webmine.corpus.index import Index
from webmine.corpus.manifest import is_index

__all__ = ["LOCAL_THREADS", "EmptyCorpus", "Index", "build_index", "is_index"]
