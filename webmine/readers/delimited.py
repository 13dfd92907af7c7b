"""Rows of a CSV or TSV file as people save it: any usual separator, quoted or not, with a title or empty rows."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from webmine.readers.streams import MAX_DOCUMENT, Input, Unreadable

SEPARATORS = ("\t", ",", ";", "|")
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx or ods, and xls start
MAX_TITLE_LINES = 30  # above the header
QUOTES_AS_TOKENS = re.compile(r'(^|\t)" [^\t"]+ "(\t|$)')  # tokenised text, not a quoted cell

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


class Table(NamedTuple):
    names: list[str]  # as `column_name` gives them
    rows: Iterator[Row]  # each as wide as the header


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().casefold())


class Sheet:
    """A delimited file whose first lines can be looked at before its rows are read."""

    def __init__(self, file: Input) -> None:
        if file.head.startswith(WORKBOOKS):
            raise Unreadable(f"{file.name} is a workbook or a zip file, not text. Save it as CSV in UTF-8.")
        csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT))
        self._file = file
        self._rest = enumerate(file.lines(), 1)
        self.top = list(islice(self._rest, MAX_TITLE_LINES))
        if self.top and re.fullmatch(r'"?sep=."?\n', self.top[0][1]):  # a hint for Excel
            self.top[0] = (1, "\n")

    def lines(self, skip: int = 0) -> Iterator[tuple[int, str]]:
        return chain(self.top[skip:], self._rest)

    def table(self, is_header: Callable[[list[str]], object], *, could_be_data: bool = False) -> Table | None:
        """The rows under the first line that passes for a header, with whichever separator makes it one.

        Names that could be data count only where the line above is not: it is empty, a comment or a table's title.
        """
        for (_, above), (number, line) in pairwise([(0, ""), *self.top]):
            for separator in sorted(SEPARATORS, key=line.count, reverse=True):
                names = [column_name(cell) for cell in split(line, separator)]
                under_data = sum(map(bool, split(above, separator))) >= min(2, sum(map(bool, names)))
                if is_header(names) and not (could_be_data and under_data and not above.startswith("# ")):
                    rows = self.rows(separator, len(names), skip=number)
                    return Table(names, (row for row in rows if not _is_repeat(row[1], names)))
        return None

    def rows(self, separator: str, width: int, skip: int = 0) -> Iterator[Row]:
        """The rows that are not empty, padded to `width`. A wider one has lost its quotes, which is an error."""
        for number, cells in self._parsed(self.lines(skip), separator, width):
            cells = [cell.strip() for cell in cells]
            if any(cells[width:]):
                raise self._file.fault(
                    number, f"{len(cells)} cells where {width} are expected. Quote any cell that holds {separator!r}."
                )
            if any(cells):
                yield number, (cells + [""] * width)[:width]

    def _parsed(self, lines: Iterator[tuple[int, str]], separator: str, width: int) -> Iterator[Row]:
        """Many TSV files use no quoting, so there a quote that does not parse, or would swallow a row, is text."""
        ahead: deque[tuple[int, str]] = deque()

        def take() -> tuple[int, str] | None:
            return ahead.popleft() if ahead else next(lines, None)

        def is_whole_tsv_row(line: str) -> bool:
            return separator == "\t" and width > 1 and line.count("\t") >= width - 1

        def continued(first: str, taken: list[tuple[int, str]]) -> Iterator[str]:
            yield first
            for following in iter(take, None):
                taken.append(following)
                if is_whole_tsv_row(first) and is_whole_tsv_row(following[1]):
                    return
                yield following[1]

        for number, line in iter(take, None):
            if '"' not in line or (is_whole_tsv_row(line) and QUOTES_AS_TOKENS.search(line)):
                yield number, line.split(separator)
                continue
            taken: list[tuple[int, str]] = []
            try:
                cells = _first_row(continued(line, taken), separator)
                if len(cells) >= width or not is_whole_tsv_row(line):
                    yield number, cells
                    continue
            except csv.Error as error:
                if "field limit" in str(error):
                    self._file.check_size(csv.field_size_limit() + 1)
                if separator != "\t" or line.count("\t") < width - 1:
                    raise self._file.fault(number, "a quoted cell is not closed, or has a stray quote.") from error
            ahead.extendleft(reversed(taken))
            yield number, line.split(separator)


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, taken on its own."""
    try:
        cells = _first_row([line], separator)
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _first_row(lines: Iterable[str], separator: str) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), [])


def _is_repeat(cells: list[str], names: list[str]) -> bool:
    """Files joined end to end repeat their header. Two columns or fewer could as well be data."""
    return len(names) > 2 and len(cells[0]) == len(names[0]) and list(map(column_name, cells)) == names
