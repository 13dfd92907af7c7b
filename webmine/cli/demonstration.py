"""The `demo` command."""

import shlex
import sys

import click

import webmine
from webmine.cli.output import note, progress_display
from webmine.cli.showing import printer


@click.command()
@click.argument("folder", type=click.Path(file_okay=False), required=False)
def demo(folder: str | None) -> None:
    """Run the whole job on a bundled text, with no network and no key.

    Mines a few model-written articles into FOLDER/demo.db, by default in a new temporary folder.

    \b
    Example:
      webmine demo
    """
    note("Mining the bundled, model-written articles. The first run takes longer, while it compiles.")
    with progress_display() as progress:
        result = webmine.demo(folder, progress=progress)
    printer(drawn=sys.stdout.isatty()).print_quoted(result.findings)
    session = shlex.quote(str(result.session))
    for line in (
        "",
        "These are the best few of each relation. Try next:",
        f"  webmine show {session} copper",
        f"  webmine serve {session}",
        f"  webmine export {session} -o alternations.tsv",
        "  webmine mine run.db --source YOUR_FILES",
    ):
        note(line)
