"""Lists that users write or download: phrases, pairs and edited exports."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import product
from pathlib import Path

from webmine.errors import WebmineError
from webmine.readers.datasets import json_lines
from webmine.readers.delimited import SEPARATORS, Row, Sheet, column_name, split
from webmine.readers.formulas import unguard
from webmine.readers.options import ReadOptions
from webmine.readers.streams import Input, open_path, suffix_of

PHRASE_COLUMNS = ("phrase", "phrases", "seed", "seeds", "term", "terms", "word", "words", "query", "queries")
# The usual headers. "left, right" and "source, target" are not here, since they are as likely to be a first pair.
SURE_HEADERS = [
    ("phrase", "alternative"),
    *(
        (f"{stem}{gap}{first}", f"{stem}{gap}{second}")
        for stem in ("word", "phrase", "term", "text", "w", "item", "concept", "lemma", "column", "col")
        for gap, first, second in (("", 1, 2), ("_", 1, 2), ("_", "a", "b"))
    ),
]
LIKELY_HEADERS = [
    ("hyponym", "hypernym"),
    *product(("word", "term", "phrase"), ("synonym", "antonym", "hypernym", "paraphrase", "alternative")),
]
OTHER_COLUMNS = {"score", "label", "relation", "similarity", "fold", "split", "pos", "weight", "notes", "comment"}
ROW_NUMBER = re.compile(r"(\w+_)?id|[01]?")  # the top of a column that numbers the rows
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)


def read_phrases(path: str | Path, encoding: str | None = None) -> list[str]:
    """A phrase a line, or one column of a table: the one with a name such as `phrase`, or else the first."""
    with _open(path, encoding) as file:
        return [_phrase(file, number, cell) for number, cell in _phrase_cells(file) if cell]


def read_pairs(path: str | Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """One pair a row, in order, from a table with or without a header, a PPDB or Moses file, or a JSONL export."""
    with _open(path, encoding) as file:
        pairs = []
        for number, cells in _pair_rows(file):
            if len(cells) < 2 or not (cells[0] and cells[1]):
                raise file.fault(number, "expected two phrases, with a tab, a comma or a semicolon between them.")
            pairs.append((_phrase(file, number, cells[0]), _phrase(file, number, cells[1])))
        return pairs


def read_table(path: str | Path, columns: Sequence[str], encoding: str | None = None) -> list[dict[str, str]]:
    """The rows of a table that has at least these columns. Keys are in lower case, and "#" is the row's line."""
    with _open(path, encoding) as file:
        if file.opening.startswith('{"'):
            return [
                dict.fromkeys(columns, "") | {name: str(value or "") for name, value in row.items()} | {"#": str(line)}
                for line, row in json_lines(file)
            ]
        table = Sheet(file).table(lambda names: set(map(column_name, columns)) <= set(names))
        if table is None:
            raise WebmineError(f"{file.name} has no header row with the columns {', '.join(columns)}.")
        return [
            {name: unguard(cell) for name, cell in zip(table.names, cells, strict=True)} | {"#": str(line)}
            for line, cells in table.rows
        ]


def _open(path: str | Path, encoding: str | None) -> AbstractContextManager[Input]:
    return open_path(path, options=ReadOptions(encoding=encoding))


def _phrase(file: Input, line: int, cell: str) -> str:
    from webmine.text import MAX_PHRASE_CHARACTERS

    if len(cell) > MAX_PHRASE_CHARACTERS:
        raise file.fault(line, f"longer than {MAX_PHRASE_CHARACTERS:,} characters, the limit for a phrase.")
    return unguard(cell)


def _phrase_cells(file: Input) -> Iterator[tuple[int, str]]:
    sheet, suffix = Sheet(file), suffix_of(file.name)
    is_table = suffix in (".csv", ".tsv")

    def place(names: list[str]) -> int | None:
        return next((names.index(name) for name in PHRASE_COLUMNS if name in names), None)

    def is_header(names: list[str]) -> bool:
        return place(names) is not None and (is_table or names[:2] in (["phrase", "count"], ["phrase", "alternative"]))

    if table := sheet.table(is_header, could_be_data=True):
        return ((number, cells[place(table.names) or 0]) for number, cells in table.rows)
    separator = _separator(sheet) or ","
    in_columns = all(len(split(line, separator)) > 1 for _, line in sheet.top if line.strip())
    if in_columns and (is_table or separator == "\t"):
        return ((number, "".join(split(line, separator)[:1])) for number, line in sheet.lines())
    if is_table:  # one column, perhaps quoted
        return ((number, " ".join(split(line, "\t")).strip()) for number, line in sheet.lines())
    return ((number, line.strip()) for number, line in sheet.lines())


def _pair_rows(file: Input) -> Iterator[Row]:
    """Rows that start with their pair."""
    if file.opening.startswith('{"'):
        return (
            (number, [str(record.get(name) or "") for name in _pair_columns(list(record)) or ()])
            for number, record in json_lines(file)
        )
    sheet = Sheet(file)
    if any(line.count("|||") > 1 or " ||| " in line for _, line in sheet.top):
        return ((number, _phrase_table_row(line)) for number, line in sheet.lines() if line.strip())
    table = sheet.table(lambda names: _pair_columns(names) in SURE_HEADERS)
    if table := table or sheet.table(_pair_columns, could_be_data=True):
        places = [table.names.index(name) for name in _pair_columns(table.names) or ()]
        return ((number, [cells[place] for place in places]) for number, cells in table.rows)
    separator = _separator(sheet) or "\t"
    top = [(number, split(line, separator)) for number, line in sheet.top if line.strip(f" \n{separator}")]
    while top and _is_preamble(*top[:2]):
        del top[0]
    if not top:
        return sheet.rows(separator, 2)
    first_line, first = top[0]
    names = [column_name(cell) for cell in first]
    numbered = len(first) > 2 and ROW_NUMBER.fullmatch(names[0]) and not NUMBER.fullmatch(first[2])
    half_named = {"phrase", "alternative"} & set(names) and OTHER_COLUMNS & set(names)
    if numbered or half_named or any(re.fullmatch("(word|phrase|term)_?[12]", name) for name in names):
        raise file.fault(first_line, "cannot tell which columns hold the pair. Name them phrase and alternative.")
    rows = sheet.rows(separator, max(2, len(first)), skip=first_line - (not _is_header([cells for _, cells in top])))
    return (row for row in rows if row[1][1] or not row[1][0].startswith("#"))


def _pair_columns(names: list[str]) -> tuple[str, str] | None:
    return next((pair for pair in SURE_HEADERS + LIKELY_HEADERS if pair[0] in names and pair[1] in names), None)


def _is_preamble(row: Row, following: Row | None = None) -> bool:
    """Whether a row above the first pair is a comment, or a title with an empty line under it."""
    number, (first, *others) = row
    if any(others):
        return first.startswith("# ")
    return first.startswith("#") or (following is not None and following[0] > number + 1)


def _is_header(rows: list[list[str]]) -> bool:
    """Whether further columns show the first row to be a header: by a usual name, or by a word above numbers."""
    for place, cell in enumerate(rows[0][2:], 2):
        below = [row[place] for row in rows[1:] if place < len(row) and row[place]]
        above_numbers = cell and below and not NUMBER.fullmatch(cell) and all(map(NUMBER.fullmatch, below))
        if above_numbers or (column_name(cell) in OTHER_COLUMNS and cell not in below):
            return True
    return False


def _separator(sheet: Sheet) -> str | None:
    """The separator that most of the first lines have. Phrases hold commas more often than any other."""
    counts = {
        separator: sum(len(split(line, separator)) > 1 for _, line in sheet.top) for separator in ("\t", ";", "|", ",")
    }
    return max(counts, key=counts.__getitem__) if any(counts[separator] for separator in SEPARATORS) else None


def _phrase_table_row(line: str) -> list[str]:
    """PPDB starts a row with a category such as [NN]. Moses does not, and escapes its phrases."""
    cells = [cell.strip() for cell in line.split("|||")]
    if len(cells) > 2 and cells[0].startswith("[") and cells[0].endswith("]"):
        return cells[1:3]
    return [html.unescape(cell) for cell in cells[:2]]
