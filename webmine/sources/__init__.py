"""Where counts and snippets come from: a local index or a search service, behind one protocol."""

from webmine.sources.base import Answer, Capabilities, Source
from webmine.sources.opening import is_service, open_source
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions

__all__ = ["DEFAULT_OPTIONS", "Answer", "Capabilities", "Source", "SourceOptions", "is_service", "open_source"]
