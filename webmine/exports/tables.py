"""TSV and CSV for people, and JSONL, which has all the evidence and alters no text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import NoneType
from typing import Any, NamedTuple, TextIO

import orjson

from webmine.errors import WebmineError
from webmine.exports.characters import one_line
from webmine.exports.selection import HITS, OF_THIS_PAIR, VERDICT, Chosen
from webmine.readers.formulas import guard
from webmine.records import Alternation, Relation, Status
from webmine.session import Session

TABLE_FORMATS = ("tsv", "csv", "jsonl")
BATCH = 200  # rows


class Row(NamedTuple):
    """An alternation with its best quote."""

    phrase: str
    alternative: str
    relation: Relation
    score: float
    status: Status
    decision: str  # a reviewer's, or empty
    hits: int  # over all templates
    evidence: str  # the template, shared context or rule that the quote shows
    quote: str
    title: str
    url: str


def rows_of(chosen: Chosen) -> Iterator[Row]:
    rows = chosen.rows(
        f"""{VERDICT}, coalesce(c.decision, ''), {HITS},
        coalesce(s.label, ''), coalesce(q.text, ''), coalesce(q.title, ''), coalesce(q.url, '')""",
        """LEFT JOIN support AS s ON s.phrase = c.first AND s.alternative = c.second AND s.rank = 0
        LEFT JOIN quotes AS q ON q.id = s.quote""",
    )
    return map(Row._make, rows)


def write_tsv(chosen: Chosen, out: TextIO) -> int:
    return write_rows(Row._fields, rows_of(chosen), "tsv", out)


def write_csv(chosen: Chosen, out: TextIO) -> int:
    return write_rows(Row._fields, rows_of(chosen), "csv", out)


def write_jsonl(chosen: Chosen, out: TextIO) -> int:
    rows = chosen.rows(
        f"""{VERDICT}, c.decision,
        (SELECT json_group_array(json_object('template', template, 'forward', forward, 'backward', backward)) FROM (
            SELECT template, sum(count * (swapped = c.turned)) AS forward,
                sum(count * (swapped != c.turned)) AS backward
            FROM hits WHERE {OF_THIS_PAIR} GROUP BY template ORDER BY template
        )),
        (SELECT json_group_array(json_object('text', text, 'title', title, 'url', url, 'kind', kind, 'label', label))
            FROM (SELECT * FROM support JOIN quotes ON quotes.id = quote WHERE {OF_THIS_PAIR} ORDER BY rank))"""
    )
    parsed = ((*verdict, orjson.Fragment(hits), orjson.Fragment(quotes)) for *verdict, hits, quotes in rows)
    return write_rows((*Alternation._fields, "decision", "hits", "quotes"), parsed, "jsonl", out)


def write_table(session: Session, name: str, format: str, out: TextIO) -> int:
    """Any table or view of the session as it stands, in its own order."""
    known = session.db.execute(
        """SELECT name FROM sqlite_master AS item WHERE type IN ('table', 'view') AND name NOT GLOB '_*'
        AND name NOT GLOB 'sqlite_*' AND NOT EXISTS (SELECT 1 FROM pragma_table_info(item.name) WHERE type = 'BLOB')"""
    )
    names = sorted(table for (table,) in known)
    if name not in names:
        raise WebmineError(f"{session.path} has no table {name!r} to export. It has: {', '.join(names)}.")
    rows = session.db.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
    return write_rows([column for column, *_ in rows.description], rows, format, out)


def write_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str, out: TextIO) -> int:
    count = 0
    if format == "jsonl":
        for row in rows:
            out.write(orjson.dumps(dict(zip(columns, row, strict=True)), option=orjson.OPT_APPEND_NEWLINE).decode())
            count += 1
        return count
    separator, end = (",", "\r\n") if format == "csv" else ("\t", "\n")
    rest, batch = iter(rows), [columns]
    while batch:
        by_column = (_cells(values, quoted=format == "csv") for values in zip(*batch, strict=True))
        out.write(end.join(map(separator.join, zip(*by_column, strict=True))) + end)
        batch = list(islice(rest, BATCH))
        count += len(batch)
    return count


def _cells(values: Sequence[Any], quoted: bool) -> list[str]:
    """A column as `csv.writer` would write it, with its text made inert. One look at it all spares most of the work."""
    kinds = set(map(type, values))
    if not kinds & {str, NoneType}:
        return list(map(str, values))
    if kinds != {str}:
        return [_cells(["" if value is None else value], quoted)[0] for value in values]
    cells = list(map(str.strip if "".join(values).isprintable() else one_line, values))
    if guard(joined := ",".join(cells)) != joined:
        cells = list(map(guard, cells))
    if quoted or '"' in joined:
        cells = ['"' + cell.replace('"', '""') + '"' if quoted or '"' in cell else cell for cell in cells]
    return cells
