"""The export formats, and what each can hold."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from webmine.errors import WebmineError
from webmine.records import DEFAULT_MIN_SCORE, RELATIONS

if TYPE_CHECKING:
    from webmine.exports.selection import Chosen, Selection

SAME_MEANING = ("equivalent", "variant")
ONE_WAY = ("broader", "narrower")
CONFIRMED = (*SAME_MEANING, *ONE_WAY, "sibling", "opposite")


class Format(NamedTuple):
    name: str
    module: str  # holds `write_<name>`, and is loaded only when it is needed
    suffixes: tuple[str, ...]
    unit: str = "rows"  # what its writer counts
    holds: tuple[str, ...] = RELATIONS
    default_relations: tuple[str, ...] = ()
    inferred_from: float | None = None  # the score from which it takes inferred pairs unasked
    default_score: float = DEFAULT_MIN_SCORE

    @property
    def write(self) -> Callable[["Chosen", TextIO], int]:
        return getattr(import_module(f"webmine.exports.{self.module}"), f"write_{self.name}")

    def fitted(self, selection: "Selection", one_way: bool) -> "Selection":
        """A selection with this format's defaults."""
        if one_way and self.name != "solr":
            raise WebmineError("--one-way is for --format solr.")
        if extra := [relation for relation in selection.relations if relation not in self.holds]:
            raise WebmineError(f"{self.name} cannot hold {extra[0]} pairs, only: {', '.join(self.holds)}.")
        relations = (selection.relations or self.default_relations) + ONE_WAY * one_way
        return replace(
            selection, relations=relations, inferred_from=self.inferred_from, default_score=self.default_score
        )


FORMATS = {
    format.name: format
    for format in (
        Format("tsv", "tables", (".tsv", ".tab", "")),
        Format("csv", "tables", (".csv",)),
        Format("jsonl", "tables", (".jsonl", ".ndjson")),
        Format(
            "solr",
            "solr",
            (".solr", ".txt"),
            "rules",
            SAME_MEANING + ONE_WAY,
            SAME_MEANING,
            inferred_from=0.8,
            default_score=0.5,
        ),
        Format("ppdb", "phrase_tables", (".ppdb",)),
        Format("moses", "phrase_tables", (".moses", ".pt"), default_relations=SAME_MEANING),
        Format("skos", "skos", (".ttl", ".skos"), "concepts", CONFIRMED, CONFIRMED),
        Format("graphml", "graphml", (".graphml",), "edges"),
    )
}


def choose_format(name: str | None, path: Path | None) -> Format:
    """The format of this name, or else the one that a path's extension stands for, or else TSV."""
    if name is not None:
        if name not in FORMATS:
            raise WebmineError(f"{name!r} is not an export format. Use one of: {', '.join(FORMATS)}.")
        return FORMATS[name]
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
    for format in FORMATS.values():
        if suffix in format.suffixes:
            return format
    raise WebmineError(f"The extension {suffix} names no format. Choose one with --format: {', '.join(FORMATS)}.")
