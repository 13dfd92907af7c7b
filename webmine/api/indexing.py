"""Making a corpus searchable."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from webmine.corpus import LOCAL_THREADS, EmptyCorpus, build_index
from webmine.errors import WebmineError
from webmine.progress import Progress, silent
from webmine.readers import ReadOptions, ReadReport, read_documents
from webmine.sources import DEFAULT_OPTIONS, SourceOptions
from webmine.workers import open_executor


class Indexed(NamedTuple):
    """What the whole index now holds, and what was read and skipped this time."""

    name: str  # opens it as a source
    documents: int
    sentences: int
    tokens: int
    report: ReadReport


def index(
    inputs: str | Path | Iterable[str | Path],
    output: str | Path,
    *,
    add: bool = False,
    scheduler: str | None = None,
    reading: ReadOptions | None = None,
    options: SourceOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
) -> Indexed:
    """Index files, folders and URLs into a folder, or into `opensearch+URL`. An index that is there is replaced."""
    report = ReadReport()
    documents = read_documents([inputs] if isinstance(inputs, str | Path) else list(inputs), reading, report)
    if "://" in str(output):
        from webmine.blocking import run
        from webmine.sources.opensearch_loader import load

        if add or scheduler:
            raise WebmineError("--add and --scheduler work only with a local index.")
        return Indexed(*run(load(documents, str(output), options, progress)), report)

    with open_executor(scheduler, threads=LOCAL_THREADS) as executor:
        try:
            built = build_index(documents, output, executor=executor, progress=progress, add=add)
        except EmptyCorpus as error:
            hint = ["--input-format says how to read one."] * ("files of other kinds" in report.skipped)
            raise EmptyCorpus(" ".join([str(error), *(f"{note}." for note in report.notes()), *hint])) from None
    return Indexed(str(output), built.documents, built.sentences, built.tokens, report)
