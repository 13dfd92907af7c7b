"""The options of every command that reads documents."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from webmine.readers.options import FORMATS, ReadOptions

encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, such as cp1252 or utf-16.  [default: utf-8]"
)


def _option(name: str, help: str, **settings: Any) -> Callable[..., Any]:
    default = getattr(ReadOptions, name.replace("-", "_"))
    return click.option(f"--{name}", default=default, show_default=True, help=help, **settings)


OPTIONS = (
    click.option("--input-format", type=click.Choice(FORMATS), metavar="FORMAT", help=f"One of {', '.join(FORMATS)}."),
    encoding_option,
    _option("text-column", "The column or JSON field that holds the text.", metavar="NAME"),
    _option("title-column", "The one that holds the title.", metavar="NAME"),
    _option("url-column", "The one that holds the URL.", metavar="NAME"),
    click.option("--follow", is_flag=True, help="Crawl each URL's site: same host, within robots.txt."),
    _option("max-pages", "Pages to fetch from each site.", metavar="N"),
)
BORROWED = ("rate", "timeout", "attempts", "backoff", "contact")  # from `connection_options`, if the command has those


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options to a command, which receives them as `reading: ReadOptions`."""

    @wraps(command)
    def with_options(*args: Any, input_format: str | None, **values: Any) -> Any:
        given = click.get_current_context().params
        chosen = {name: values.pop(name) for name in ReadOptions.__dataclass_fields__.keys() - {"format", *BORROWED}}
        chosen |= {name: given.get(name) for name in BORROWED}
        return command(*args, reading=ReadOptions(format=input_format, **chosen), **values)

    for option in reversed(OPTIONS):
        with_options = option(with_options)
    return with_options
