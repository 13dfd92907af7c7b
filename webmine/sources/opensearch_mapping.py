"""What an OpenSearch index's mapping says about the searches that it can answer."""

from typing import Any, NamedTuple

# An index that webmine loads has a document for each sentence, searched by webmine's own tokens.
TOKENS_FIELD = "tokens"
LOADED_MAPPING = {
    "dynamic": "strict",
    "_source": {"excludes": [TOKENS_FIELD]},
    "properties": {
        TOKENS_FIELD: {"type": "text", "analyzer": "whitespace", "norms": False},
        **{name: {"type": "text", "index": False} for name in ("text", "title", "url")},
    },
}


class Layout(NamedTuple):
    loaded: bool  # by webmine
    fingerprint: str = ""
    analysers: frozenset[str] = frozenset()  # other than the standard one


class Unsearchable(Exception):
    """Searching this index would give false zeros. The message says why."""


def mark(mapping: dict[str, Any]) -> dict[str, str] | None:
    """What the loader noted in an index of its own. It holds a fingerprint once the load is complete."""
    return mapping.get("_meta", {}).get("webmine")


def read_layout(indices: dict[str, Any], field: str) -> Layout:
    """Judge the reply to `_mapping`, which has an entry for each index that the name matches."""
    mappings = [index["mappings"] for _, index in sorted(indices.items())]
    if not mappings:
        raise Unsearchable("no index matches that name.")
    marks = [found for mapping in mappings if (found := mark(mapping)) is not None]
    if not all("fingerprint" in found for found in marks):
        raise Unsearchable("its loading has not finished.")
    if len(marks) == len(mappings):
        return Layout(True, "+".join(found["fingerprint"] for found in marks))

    analysers = set()
    for mapping in mappings:
        fields = _fields(mapping)
        usable = [name for name, spec in fields.items() if _takes_phrases(spec)]
        if field not in usable:
            problem = (
                f"the field {field!r} cannot be searched for phrases" if field in fields else f"no field {field!r}"
            )
            raise Unsearchable(f"{problem}. Choose one with --text-field: {', '.join(usable) or 'there is none'}.")
        analysers |= {fields[field].get(name, "standard") for name in ("analyzer", "search_analyzer")}
    return Layout(False, analysers=frozenset(analysers - {"standard", "default"}))


def _fields(spec: dict[str, Any], prefix: str = "") -> dict[str, dict[str, Any]]:
    """Every field by its dotted name, but for those inside nested documents, which a plain query misses."""
    fields = {}
    for name, child in (spec.get("properties", {}) | spec.get("fields", {})).items():
        fields[prefix + name] = child
        if child.get("type") != "nested":
            fields |= _fields(child, f"{prefix}{name}.")
    return fields


def _takes_phrases(spec: dict[str, Any]) -> bool:
    positions = spec.get("type") == "text" and spec.get("index_options") not in ("docs", "freqs")
    return (positions or spec.get("type") == "match_only_text") and spec.get("index", True)
