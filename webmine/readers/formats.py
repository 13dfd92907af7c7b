"""Which reader an input gets."""

import re
from collections.abc import Callable, Iterator

from webmine.readers.datasets import read_delimited, read_json, read_parquet
from webmine.readers.html import read_html
from webmine.readers.office import read_docx, read_pdf
from webmine.readers.prose import read_markdown, read_text
from webmine.readers.streams import Input, suffix_of
from webmine.readers.warc import read_warc
from webmine.readers.wikiextractor import read_wikiextractor
from webmine.records import Document

READERS: dict[str, Callable[[Input], Iterator[Document]]] = {
    "text": read_text,
    "markdown": read_markdown,
    "html": read_html,
    "jsonl": read_json,
    "json": read_json,
    "csv": read_delimited,
    "tsv": read_delimited,
    "parquet": read_parquet,
    "wikiextractor": read_wikiextractor,
    "warc": read_warc,
    "pdf": read_pdf,
    "docx": read_docx,
}
BY_SUFFIX = {
    **{f".{name}": name for name in READERS},
    **dict.fromkeys((".txt", ".rst"), "text"),
    **dict.fromkeys((".md", ".mdx"), "markdown"),
    **dict.fromkeys((".htm", ".xhtml"), "html"),
    **{".ndjson": "jsonl", ".tab": "tsv", ".wet": "warc"},
}
BY_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/pdf": "pdf",
}
# Openings that prove a format whatever the file is called, and those that only suggest one.
SIGNATURES = {"wikiextractor": r'<doc id="', "warc": r"WARC/\d\.\d+\r?\n", "pdf": r"%PDF-\d"}
HINTS = {
    "parquet": r"PAR1\x15",
    "docx": r"(?s)PK\x03\x04.*word/",
    "json": r'\[\s*\{\s*"|\{\s*"',
    "html": r"(?is)(<\?xml.*?>\s*|<!--.*?-->\s*)?<(!doctype html|html|head|body|div|p)\b",
}
ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar")
COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")  # in text saved from a terminal
NOT_PROSE = re.compile(r"#!|<\?xml|(?s:.*[\x00-\x08\x0e-\x19])")  # a script, XML, or anything binary


def format_of(file: Input, name: str, media_type: str = "") -> str | None:
    """The format of an input with this file name, or None if it is of a kind that holds no prose."""
    opening, suffix = file.opening, suffix_of(name)
    if opening.startswith("{\\rtf") and not file.options.format:  # as TextEdit saves, whatever the name
        return None
    known = file.options.format or _matching(SIGNATURES, opening) or BY_MEDIA_TYPE.get(media_type)
    if known or suffix in BY_SUFFIX:
        return known or BY_SUFFIX[suffix]
    if suffix and media_type != "text/plain":
        return None
    if file.head.startswith((b"\xff\xfe", b"\xfe\xff")) and not file.options.encoding:
        raise file.undecodable()
    return _matching(HINTS, opening) or (None if NOT_PROSE.match(opening) else "text")


def other_kind(name: str) -> str:
    """Why a file is not read."""
    return "archives, which need unpacking first" if suffix_of(name) in ARCHIVES else "files of other kinds"


def _matching(patterns: dict[str, str], opening: str) -> str | None:
    return next((name for name, pattern in patterns.items() if re.match(pattern, opening)), None)


def documents_in(file: Input, format: str | None) -> Iterator[Document]:
    """An input's documents that have any text, with the report kept up to date."""
    if format is None:
        file.report.skip(other_kind(file.name), file.name)
        return
    before = file.report.documents
    for document in READERS[format](file):
        if document.text and not document.text.isspace():
            file.report.documents += 1
            yield document._replace(text=COLOURS.sub("", document.text)) if "\x1b" in document.text else document
    if file.report.documents > before:
        file.report.files += 1
    else:
        file.report.skip("PDFs with no text, such as scans" if format == "pdf" else "files with no text", file.name)
