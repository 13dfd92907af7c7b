"""Data to standard output, progress to standard error."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from webmine.exports.characters import UNSAFE
from webmine.progress import Progress


def printable(value: object) -> str:
    """A value as text that cannot steer a terminal."""
    return UNSAFE.sub(" ", f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Draw a table on a terminal; write TSV with a header anywhere else."""
    if not sys.stdout.isatty():
        writer = csv.writer(sys.stdout, dialect="excel-tab", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([f"{cell:.4f}" if isinstance(cell, float) else cell for cell in row] for row in rows)
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=None, header_style="bold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A live bar for each stage on a terminal; a line as each stage starts anywhere else."""
    if not sys.stderr.isatty():
        started: set[str] = set()

        def announce(stage: str, done: int, total: int | None) -> None:
            if stage not in started:
                started.add(stage)
                note(f"{stage} ...")

        yield announce
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True)) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def advance(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(printable(stage))
            bars.update(tasks[stage], completed=done, total=total)

        yield advance
