"""The `serve` command."""

import sys
from contextlib import suppress

import click

import webmine
from webmine.cli.output import note


@click.command()
@click.argument("session", type=click.Path())
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free port.")
@click.option("--allow-host", "allow_hosts", metavar="NAME", multiple=True, help="Another name to answer to.")
@click.option("--open/--no-open", "browse", default=None, help="Open a browser. [default: on a terminal]")
def serve(session: str, host: str, port: int, allow_hosts: tuple[str, ...], browse: bool | None) -> None:
    """Explore and review a session in a browser.

    Search it, read the evidence, and accept, reject or relabel pairs. It also plots a crawl while that runs.

    \b
    Example:
      webmine serve run.db
    """
    import threading
    import webbrowser

    from webmine.explorer.guard import is_loopback

    def ready(url: str) -> None:
        click.echo(url)
        if not is_loopback(host):
            note("Warning: there is no login. Whoever can reach this address can read the session and review it.")
        note("Press Ctrl-C to stop.")
        if sys.stdout.isatty() if browse is None else browse:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # Some browsers block.

    with suppress(KeyboardInterrupt):
        webmine.serve(session, host=host, port=port, allow_hosts=allow_hosts, ready=ready)
