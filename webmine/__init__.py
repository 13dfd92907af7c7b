"""Find which words and phrases can stand for each other, and prove how.

Each command is a function of the same name. They load on first use, so importing webmine is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from webmine.errors import WebmineError

if TYPE_CHECKING:
    from webmine.api.brackets import bracket
    from webmine.api.crawling import crawl, replay, status
    from webmine.api.demonstration import demo
    from webmine.api.exporting import export, review
    from webmine.api.indexing import index
    from webmine.api.mining import mine
    from webmine.api.searching import count, search
    from webmine.api.serving import serve
    from webmine.api.showing import show
    from webmine.api.structures import expand, suggest, tree
    from webmine.api.verifying import verify

__version__ = "0.1.0"

__all__ = [
    "WebmineError",
    "bracket",
    "count",
    "crawl",
    "demo",
    "expand",
    "export",
    "index",
    "mine",
    "replay",
    "review",
    "search",
    "serve",
    "show",
    "status",
    "suggest",
    "tree",
    "verify",
]

# Each command, in the order of `--help`, with the module that holds it in both `api` and `cli`.
COMMANDS = {
    "demo": "demonstration",
    "index": "indexing",
    "count": "searching",
    "search": "searching",
    "mine": "mining",
    "crawl": "crawling",
    "verify": "verifying",
    "replay": "crawling",
    "status": "crawling",
    "show": "showing",
    "export": "exporting",
    "review": "exporting",
    "serve": "serving",
    "bracket": "brackets",
    "expand": "structures",
    "suggest": "structures",
    "tree": "structures",
}


def __getattr__(name: str) -> Any:
    if name not in COMMANDS:
        raise AttributeError(f"module 'webmine' has no attribute {name!r}")
    return getattr(import_module(f"webmine.api.{COMMANDS[name]}"), name)
