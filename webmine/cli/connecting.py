"""The options of every command that can reach a search service."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from webmine.sources.options import SourceOptions

Command = Callable[..., Any]

CONNECTION: dict[str, dict[str, Any]] = {
    "rate": {"type": float, "metavar": "N", "help": "Requests a second. Each service has a polite default."},
    "concurrency": {"type": int, "metavar": "N", "help": "Requests under way at once."},
    "timeout": {"type": float, "metavar": "SECONDS", "help": "How long to wait for one reply."},
    "attempts": {"type": int, "metavar": "N", "help": "Tries for one request.  [default: 4]"},
    "backoff": {"type": float, "metavar": "SECONDS", "help": "The wait before a first retry; it then doubles."},
    "contact": {"help": "Your e-mail or web address, for the User-Agent.  [default: $WEBMINE_CONTACT]"},
}
SEARCH: dict[str, dict[str, Any]] = {
    "batch": {"type": int, "metavar": "N", "help": "OpenSearch: phrases in one request.  [default: 50]"},
    "text_field": {"metavar": "NAME", "help": "OpenSearch: the field to search.  [default: text]"},
    "title_field": {"metavar": "NAME", "help": "OpenSearch: the field with the title.  [default: title]"},
    "url_field": {"metavar": "NAME", "help": "OpenSearch: the field with the URL.  [default: url]"},
    "index": {"metavar": "NAME", "help": "infini-gram: the corpus to search."},
    "engines": {"metavar": "NAMES", "help": "SearXNG: the engines to ask, separated by commas."},
}


def source_options(command: Command) -> Command:
    """Add the services' options. The command receives them as `options: SourceOptions`."""
    return _with_options(command, CONNECTION | SEARCH)


def connection_options(command: Command) -> Command:
    """The same for a command that loads a service and does not search it."""
    return _with_options(command, CONNECTION)


def _with_options(command: Command, table: dict[str, dict[str, Any]]) -> Command:
    @wraps(command)
    def gathered(**arguments: Any) -> Any:
        options = SourceOptions(**{name: arguments.pop(name) for name in table})
        return command(options=options, **arguments)

    decorated: Command = gathered
    for name, attributes in reversed(table.items()):
        decorated = click.option(f"--{name.replace('_', '-')}", **attributes)(decorated)
    return decorated
