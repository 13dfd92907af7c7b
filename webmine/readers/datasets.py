"""Files of records, each with a text column: JSONL, JSON, CSV, TSV and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from webmine.readers.delimited import Sheet, column_name
from webmine.readers.extras import library
from webmine.readers.html import parse_page
from webmine.readers.streams import MAX_DOCUMENT, Input, Unreadable
from webmine.readers.wikiextractor import unescape
from webmine.readers.wrapping import unwrap_if_wrapped
from webmine.records import Document

Record = tuple[int, dict[str, Any]]  # its line or row, and its fields

MARKED_UP = re.compile(r"\s*<(!doctype|html|body|div|p|span|h[1-6]|[ou]l|table|article|a|b|i|em|strong)[ >]", re.I)
WIKIEXTRACTOR_FILE = re.compile(r"wiki_\d+(\.\w+)?$")


class NoTextColumn(Unreadable):
    """Data of some other kind, which a folder may well hold."""

    def __init__(self, file: Input, found: Iterable[str]) -> None:
        names = ", ".join(name.strip()[:40] for name in list(found)[:20])
        super().__init__(
            f"{file.name} has no text in a column {file.options.text_column!r}. Choose one with --text-column."
            + (f" It has: {names}" if names else "")
        )


def read_json(file: Input) -> Iterator[Document]:
    """A record a line, a list of records or one record: people give either extension to any of them."""
    if not re.match(r"\[|\{[ \t\r]*\n", file.opening):
        return _documents(file, json_lines(file))
    value = _parse_slowly(file, file.text().encode(), 1)
    values = value if isinstance(value, list) else [value]
    return _documents(file, enumerate((value if isinstance(value, dict) else {} for value in values), 1), "record")


def read_delimited(file: Input) -> Iterator[Document]:
    options = file.options
    sheet = Sheet(file)
    table = sheet.table(lambda names: column_name(options.text_column) in names)
    if table is None:
        if first := next((line for _, line in sheet.top if line.strip()), None):
            raise NoTextColumn(file, re.split("[\t,;|]", first))
        return iter(())
    wanted = {column_name(name): name for name in ("id", options.url_column, options.title_column, options.text_column)}
    places = {name: table.names.index(column) for column, name in wanted.items() if column in table.names}
    rows = ((number, {name: cells[place] for name, place in places.items()}) for number, cells in table.rows)
    return _documents(file, rows)


def read_parquet(file: Input) -> Iterator[Document]:
    parquet, arrow, options = library("parquet", file.name), library("arrow", file.name), file.options
    columns = (options.text_column, options.title_column, options.url_column)
    wanted = {"id", "metadata", *columns, *(name.partition(".")[0] for name in columns)}
    with file.seekable() as stream:
        try:
            table = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            names = table.schema_arrow.names
            if not {options.text_column, options.text_column.partition(".")[0]} & set(names):
                raise NoTextColumn(file, names)
            batches = table.iter_batches(256, columns=[name for name in names if name in wanted])
            yield from _documents(file, enumerate((row for batch in batches for row in batch.to_pylist()), 1), "row")
        except arrow.ArrowException as error:
            raise Unreadable(f"{file.name} is cut off, corrupt or not Parquet: {error}") from error


def json_lines(file: Input) -> Iterator[Record]:
    for number, line in enumerate(file.utf8_lines(), 1):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = _parse_slowly(file, line, number)
        if isinstance(record, dict):
            yield number, record
        elif record is not None:
            raise file.fault(number, 'expected a JSON object, such as {"text": "..."}.')


def _parse_slowly(file: Input, data: bytes, line: int) -> Any:
    """Takes what Python's json writes and orjson refuses (NaN, half an emoji), and says what is wrong with the rest."""
    if b"\0" in data:
        raise file.undecodable()
    try:
        text = data.decode("utf-8-sig").rstrip()
        return json.loads(json.dumps(json.loads(text or "null"), ensure_ascii=False).encode(errors="replace"))
    except UnicodeError as error:
        raise file.undecodable() from error
    except json.JSONDecodeError as error:
        raise file.fault(line + error.lineno - 1, f"not valid JSON ({error.msg}: column {error.colno}).") from error
    except (RecursionError, ValueError) as error:
        raise file.fault(line, "JSON with too deep a nesting or too long a number.") from error


def _documents(file: Input, records: Iterable[Record], unit: str = "line") -> Iterator[Document]:
    options = file.options
    text_column, title_column, url_column = options.text_column, options.title_column, options.url_column
    escaped = WIKIEXTRACTOR_FILE.search(file.name)
    has_text, lacking, first = False, 0, (0, {"": None})
    for number, record in records:
        text = record.get(text_column) or _nested(record, text_column)
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n".join(text)
        elif isinstance(text, bytes):  # as some Parquet writers store strings
            text = _decoded(file, text)
        if not isinstance(text, str):
            lacking, first = lacking + 1, first if lacking else (number, record)
            continue
        has_text = True
        if len(text) > MAX_DOCUMENT:
            file.check_size(len(text))
        title = _label(record, title_column) or str(record.get("id") or file.title)
        url = _label(record, url_column) or file.url
        if escaped or "revid" in record:
            text, title = unescape(text), unescape(title)
        yield Document(parse_page(text).text if MARKED_UP.match(text) else unwrap_if_wrapped(text), title, url)
    if lacking and not has_text:
        raise NoTextColumn(file, _paths(first[1]))
    if lacking:
        file.report.skip(f"records with no {text_column!r}", f"{file.name}, {unit} {first[0]}", lacking)


def _decoded(file: Input, text: bytes) -> str:
    try:
        return text.decode(file.encoding)
    except UnicodeError as error:
        raise file.undecodable() from error


def _label(record: dict[str, Any], path: str) -> str:
    value = record.get(path) or _nested(record, path)
    return str(value) if value and value == value else ""  # pandas writes a missing one as NaN.


def _nested(record: dict[str, Any], path: str) -> Any:
    """The field at a dotted path, or else the one of that name in `metadata`. A path leads through a list's items."""
    value: Any = record
    for name in path.split("."):
        if isinstance(value, list):
            value = [item[name] for item in value if isinstance(item, dict) and item.get(name)] or None
        else:
            value = value.get(name) if isinstance(value, dict) else None
    metadata = record.get("metadata")
    return metadata.get(path) if value is None and isinstance(metadata, dict) else value


def _paths(record: dict[str, Any]) -> Iterator[str]:
    """The names that --text-column could be given."""
    for name, value in record.items():
        inner = value[0] if value and isinstance(value, list) else value
        yield from (f"{name}.{field}" for field in inner) if isinstance(inner, dict) else [name]
