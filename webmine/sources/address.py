"""Taking a service's spec apart, so that its secrets never travel with its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from webmine.errors import WebmineError
from webmine.net.redaction import USER_INFO
from webmine.sources.options import SourceOptions

SPEC = re.compile(r"([\w.-]+)(?:\+([^?]*))?(?:\?(.*))?", re.DOTALL)


@dataclass(frozen=True)
class Address:
    name: str  # the spec without secrets, and with every setting that differs from its default
    url: str
    settings: dict[str, str]
    credentials: str = field(repr=False)  # user:password
    key: str = field(repr=False)


def parse_address(spec: str, endpoint: str, defaults: Mapping[str, str], options: SourceOptions) -> Address:
    """Read KIND[+URL][?SETTING=VALUE&...]. An option overrides the setting of the same name."""
    user_info = USER_INFO.search(spec)
    parts = SPEC.fullmatch(USER_INFO.sub("", spec, count=1))
    if not parts:
        raise WebmineError("A service is written as KIND+URL, as in opensearch+http://localhost:9200/docs.")
    kind, url, query = parts.groups("")
    if "://" in url and "@" in url:
        raise WebmineError(f"Percent-encode the password in the URL, or put it in {kind.upper()}_CREDENTIALS.")
    if not _is_http(url or endpoint):
        raise WebmineError(f"{kind} needs a valid http or https URL, as in {kind}+http://HOST:PORT/PATH.")

    given = dict(parse_qsl(query))
    key = given.pop("api_key", "")
    if given.keys() - defaults.keys():  # Not quoted: it may be a misplaced secret.
        raise WebmineError(f"After the ? of its URL, {kind} takes only: {', '.join([*defaults, 'api_key'])}.")
    settings = {name: getattr(options, name, None) or given.get(name, default) for name, default in defaults.items()}
    changed = urlencode({name: value for name, value in settings.items() if value != defaults[name]})

    url = url.rstrip("/")
    name = kind + (f"+{url}" if url else "") + (f"?{changed}" if changed else "")
    return Address(name, url or endpoint, settings, unquote(user_info[0][:-1]) if user_info else "", key)


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and "#" not in url
    except ValueError:
        return False
