"""Keeping keys and passwords out of everything that is stored or shown."""

import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

# People paste passwords unescaped. So if what follows "user:" is no port, the password runs to the last "@".
USER_INFO = re.compile(r"(?<=://)(?:[^/?#]*@(?=[^/?#@])|[^/?#:@\[]*:(?!\d*(?:[/?#]|$)).*@)", re.DOTALL)
SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|auth(?!or\b)|sig(?:nature)?$|credential", re.IGNORECASE)


def public_url(url: str) -> str:
    """A URL without its user, its password and the parameters that are named like secrets."""
    address, _, query = USER_INFO.sub("", url, count=1).partition("?")
    kept = [part for part in query.split("&") if part and not SECRET_NAME.search(part.partition("=")[0])]
    return f"{address}?{'&'.join(kept)}" if kept else address


def redact(text: str, secrets: Iterable[str]) -> str:
    """A text, such as a service's error message, without these secrets in plain or URL-encoded form."""
    forms = {form for secret in secrets if secret for form in (secret, quote(secret, safe=""), quote_plus(secret))}
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "***")
    return text
