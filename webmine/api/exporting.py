"""Exporting a session's results, and importing a review of them."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple, TextIO, overload

from webmine.errors import WebmineError
from webmine.exports.edits import Reviewed, import_edits
from webmine.exports.formats import choose_format
from webmine.exports.selection import Chosen, Selection
from webmine.exports.tables import TABLE_FORMATS, Row, rows_of, write_table
from webmine.exports.target import open_target
from webmine.session import Session
from webmine.session.meaning import TAXONOMY_TABLES

Names = str | Iterable[str]


class Exported(NamedTuple):
    format: str
    written: int
    unit: str  # what was counted: rows, rules, concepts or edges
    dropped: dict[str, list[str]]  # what the format could not hold, by reason


@overload
def export(
    session: str | Path,
    output: None = None,
    *,
    all: bool = False,
    min_score: float | None = None,
    relations: Names = (),
    phrases: Names = (),
    statuses: Names = (),
) -> list[Row]: ...
@overload
def export(
    session: str | Path,
    output: str | Path | TextIO,
    *,
    format: str | None = None,
    all: bool = False,
    min_score: float | None = None,
    relations: Names = (),
    phrases: Names = (),
    statuses: Names = (),
    one_way: bool = False,
    table: str | None = None,
) -> Exported: ...
def export(
    session: str | Path,
    output: Any = None,
    *,
    format: str | None = None,
    all: bool = False,
    min_score: float | None = None,
    relations: Names = (),
    phrases: Names = (),
    statuses: Names = (),
    one_way: bool = False,
    table: str | None = None,
) -> list[Row] | Exported:
    """Write a session's alternations, best first, to a path or a text stream. With no `output`, return them.

    These are the verified ones, as reviewed; `all` adds the inferred. The format comes from the path's extension unless
    it is named. `one_way` adds rules from broader to narrower to `solr`. `table` writes that table or view instead.
    """
    wanted = _names(statuses) + ("verified", "inferred") * all
    selection = Selection(_names(relations), wanted, min_score, _names(phrases))
    path = Path(output) if isinstance(output, str | Path) else None
    kind = choose_format(format, path)
    if output is None and (format or table):
        raise WebmineError("A format or a table needs an output: a path, or a stream such as io.StringIO().")
    if table and (kind.name not in TABLE_FORMATS or selection != Selection()):
        raise WebmineError(f"--table takes no filter, and writes only {', '.join(TABLE_FORMATS)}.")
    selection = kind.fitted(selection, one_way)
    with Session(session) as opened:
        if table in TAXONOMY_TABLES:
            from webmine.structure.taxonomy.building import update_taxonomy  # networkx is slow to import.

            update_taxonomy(opened)
        with opened.db.atomic():  # one view of a session that a crawl may be writing to
            chosen = Chosen(opened) if table else Chosen.of(opened, selection)
            if output is None:
                return list(rows_of(chosen))
            encoding = "utf-8-sig" if kind.name == "csv" else "utf-8"  # Excel needs the mark to read UTF-8.
            with open_target(path, opened.path, encoding) if path else nullcontext(output) as out:
                written = write_table(opened, table, kind.name, out) if table else kind.write(chosen, out)
            return Exported(kind.name, written, kind.unit, chosen.dropped)


def review(session: str | Path, edited: str | Path, *, encoding: str | None = None) -> Reviewed:
    """Store the decisions in an edited export: a changed `relation`, or accept, reject or undo under `decision`."""
    with Session(session) as opened:
        return import_edits(opened, edited, encoding)


def _names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
