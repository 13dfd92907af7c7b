"""From what a user names (files, folders, URLs, standard input) to a stream of documents."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from webmine.errors import WebmineError
from webmine.readers.datasets import NoTextColumn
from webmine.readers.extras import LIBRARIES, library
from webmine.readers.formats import BY_SUFFIX, documents_in, format_of, other_kind
from webmine.readers.options import ReadOptions, ReadReport
from webmine.readers.streams import open_path, suffix_of
from webmine.records import Document

HIDDEN = (".", "~$", "__MACOSX", "__pycache__", "node_modules")  # how the names start; "~$" is Word's lock file
BUILD_FILES = ("Makefile", "Dockerfile", "Gemfile", "Jenkinsfile", "CMakeLists.txt", "requirements.txt", "robots.txt")


class File(NamedTuple):
    path: Path
    label: str  # its path from the folder that was named, which quotes give as their source
    named: bool  # by the user, and not just found in a folder


def read_documents(
    inputs: str | Path | Iterable[str | Path], options: ReadOptions | None = None, report: ReadReport | None = None
) -> Iterator[Document]:
    """Stream the documents of files, folders, URLs and "-", in a fixed order. What is left out goes in `report`.

    A missing file or extra is an error before the first document comes.
    """
    options, report = options or ReadOptions(), report or ReadReport()
    names = [str(inputs)] if isinstance(inputs, str | Path) else [str(name) for name in inputs]
    if options.follow and not any(map(is_url, names)):
        raise WebmineError("--follow crawls a site, but no input is an http or https URL.")
    seen: set[object] = set()
    found = [item for name in dict.fromkeys(names) for item in _expand(name, options, report, seen)]
    for item in found:
        if isinstance(item, File):
            yield from _read_file(item, options, report)
        else:
            from webmine.readers.web import read_url

            yield from read_url(item, options, report)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _expand(name: str, options: ReadOptions, report: ReadReport, seen: set[object]) -> Iterator[File | str]:
    path = Path(name)
    if is_url(name):
        yield name
    elif name == "-":
        yield File(path, "", named=True)
    elif re.match(r"\w\w+://", name):
        raise WebmineError(f"Cannot read a {name.partition(':')[0]}:// address, only http and https.")
    elif not name or not path.exists():
        raise WebmineError(f"There is no file or folder {name or repr(name)}.")
    else:
        for file in _walk(File(path, Path(os.path.normpath(path.absolute())).name, named=True), report, seen):
            if (format := options.format or BY_SUFFIX.get(suffix_of(file.path.name))) in LIBRARIES:
                library(format, str(file.path))
            yield file


def _walk(entry: File, report: ReadReport, seen: set[object]) -> Iterator[File]:
    """The files at or under a path, by name. Links are followed, and nothing is read twice."""
    path = entry.path
    if not entry.named and path.name.startswith(HIDDEN):
        report.skip("hidden files and folders", str(path))
    elif not entry.named and (path.name in BUILD_FILES or not (path.is_file() or path.is_dir())):
        report.skip("files of other kinds", str(path))
    elif (real := path.resolve()) in seen:
        report.skip("paths that were already read", str(path))
    elif path.is_dir():
        seen.add(real)
        try:
            children = sorted(path.iterdir())
        except OSError as error:
            raise WebmineError(f"Cannot read {path}: {error.strerror}.") from error
        for child in children:
            yield from _walk(File(child, f"{entry.label}/{child.name}", named=False), report, seen)
    else:
        seen.add(real)
        yield entry


def _read_file(entry: File, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    label = os.fsencode(entry.label).decode(errors="replace")
    name = label.rpartition("/")[2]
    if suffix_of(name) not in ("", *BY_SUFFIX) and not (entry.named or options.format):
        report.skip(other_kind(name), str(entry.path))
        return
    with open_path(entry.path, options=options, report=report, title=name, url=label) as file:
        try:
            yield from documents_in(file, format_of(file, name))
        except NoTextColumn:
            if entry.named:
                raise
            report.skip(f"files with no {options.text_column!r} column (see --text-column)", file.name)
