"""Keeping other web sites out: they can neither read a session through a name of their own, nor write to it."""

from collections.abc import Iterable
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # Sources are not told what was being looked at.
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def guard(host: str, other_names: Iterable[str]) -> Middleware:
    """Answer to the loopback names, to `host` and to `other_names`; beyond loopback, also to any bare address.

    A site that points its own name at this machine still sends that name as the Host, and so is refused.
    """
    names = {name.lower() for name in (host, *other_names)}

    def is_ours(name: str) -> bool:
        return name in names or is_loopback(name) or (_is_address(name) and not is_loopback(host))

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        authority = request.headers.get("Host", "")
        if not is_ours(_name_in(authority)):
            raise web.HTTPForbidden(text="This is not a name of the explorer. Add it with --allow-host.")
        if request.method not in ("GET", "HEAD"):
            origin = request.headers.get("Origin")
            if origin not in (None, f"http://{authority}", f"https://{authority}"):
                raise web.HTTPForbidden(text="The explorer takes no write from another origin.")
            if request.content_type != "application/json":  # No other site can send this without leave.
                raise web.HTTPUnsupportedMediaType(text="Send JSON, as application/json.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _name_in(authority: str) -> str:
    try:
        return URL(f"//{authority}").host or "?"
    except ValueError:
        return "?"


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
