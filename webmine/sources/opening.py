"""From what a user calls a source to the source itself. Each kind is imported only when it is used."""

import re
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from webmine.errors import WebmineError
from webmine.sources.base import Source
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions

ENTRY_POINTS = "webmine.sources"
KINDS = {
    "opensearch": "webmine.sources.opensearch:OpenSearch",
    "elasticsearch": "webmine.sources.opensearch:OpenSearch",
    "infinigram": "webmine.sources.infinigram:InfiniGram",
    "mediawiki": "webmine.sources.mediawiki:MediaWiki",
    "wikipedia": "webmine.sources.mediawiki:Wikipedia",
    "searxng": "webmine.sources.searxng:SearXNG",
    "serpapi": "webmine.sources.serpapi:SerpApi",
}
KIND = re.compile(r"[\w.-]*")


def open_source(spec: str | Path, options: SourceOptions = DEFAULT_OPTIONS) -> Source:
    """Open an index's path, a short name or KIND+URL. No socket is opened until something is asked."""
    if not is_service(spec):
        from webmine.sources.local import LocalSource

        return LocalSource(Path(spec))
    if factory := _factory(_kind(spec)):
        return factory(str(spec), options)
    raise WebmineError(
        f"{_kind(spec)!r} is not a kind of source. Write KIND+URL, as in opensearch+http://localhost:9200/docs; "
        f"the built-in kinds are {', '.join(KINDS)}."
    )


def is_service(spec: str | Path) -> bool:
    """Whether this names a service, as opposed to a path."""
    if not isinstance(spec, str):
        return False
    kind = _kind(spec)
    rest = spec[len(kind) :]
    if "://" in rest or (kind in KINDS and rest.startswith(("+", "?"))):
        return True
    if not Path(spec).exists():
        return rest[:1] in ("", "?") and _factory(kind) is not None
    if spec in KINDS:
        from webmine.corpus import is_index

        if is_index(Path(spec)):
            raise WebmineError(f"{spec} is both a service and an index here. Write ./{spec} for the index.")
    return spec in KINDS


def _kind(spec: str | Path) -> str:
    return KIND.findall(str(spec))[0]


def _factory(kind: str) -> Callable[[str, SourceOptions], Source] | None:
    if kind in KINDS:
        return resolve_name(KINDS[kind])
    from importlib.metadata import entry_points

    return next((point.load() for point in entry_points(group=ENTRY_POINTS, name=kind)), None)
