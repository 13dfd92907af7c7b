"""Showing what a session holds on a phrase."""

from pathlib import Path

from webmine.explorer.profiles import Profile, pair_profile, phrase_profile
from webmine.session import Session


def show(
    session: str | Path,
    phrase: str,
    alternative: str | None = None,
    *,
    limit: int | None = None,
    unconfirmed: bool = False,
) -> Profile:
    """A phrase's alternations with their evidence, at most `limit` of each relation; or the one with `alternative`.

    Any case or inflection finds a phrase. `unconfirmed` adds the candidates that the evidence did not bear out.
    A phrase with slots, such as "X wrote Y", gives a profile with a `frame`.
    """
    with Session(session) as opened:
        if alternative is None:
            return phrase_profile(opened, phrase, limit, unconfirmed)
        return pair_profile(opened, phrase, alternative)
