"""`expand`, `suggest` and `tree`. Each imports what it alone needs, so that `tree` starts without numba."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from webmine.errors import WebmineError
from webmine.explorer.search import known_phrase
from webmine.session import Session
from webmine.sources import DEFAULT_OPTIONS, SourceOptions

if TYPE_CHECKING:
    from networkx import DiGraph

    from webmine.gather.suggesting import Suggestions
    from webmine.structure.ranking.expansion import Member
    from webmine.structure.ranking.terms import Terms

MAX_MEMBERS = 100


def expand(session: str | Path, members: str | Iterable[str], *, limit: int = 20) -> "list[Member]":
    """More members of the set that `members` belong to, the likeliest first."""
    given = [members] if isinstance(members, str) else list(islice(members, MAX_MEMBERS + 1))
    if not 0 < len(given) <= MAX_MEMBERS:
        raise WebmineError(f"Give from 1 to {MAX_MEMBERS} members of the set.")
    _check(limit=limit)
    with Session(session) as opened:
        from webmine.structure.ranking.expansion import more_members
        from webmine.structure.ranking.terms import Terms

        terms = Terms(opened)
        return list(islice(more_members(terms, sorted({_term(terms, member) for member in given})), limit))


def suggest(
    session: str | Path,
    sentence: str,
    *,
    limit: int = 10,
    max_queries: int | None = None,
    options: SourceOptions = DEFAULT_OPTIONS,
) -> "Suggestions":
    """Replacements for the phrase in square brackets, inflected to match, those that fit best first.

    The session's source is asked how often each has the sentence's neighbours; `max_queries=0` leaves it alone.
    """
    _check(limit=limit)
    if max_queries is not None and max_queries < 0:
        raise WebmineError(f"max_queries must be at least 0, not {max_queries}.")
    with Session(session) as opened:
        from webmine.gather.suggesting import suggestions_for
        from webmine.structure.ranking.marked import Marked, split_marked
        from webmine.structure.ranking.substitutes import Substitution
        from webmine.structure.ranking.terms import Terms

        parts, terms = split_marked(sentence), Terms(opened)
        marked = Marked(*parts, terms.inventory.vocabulary, terms.language)
        return suggestions_for(Substitution(terms, marked, _term(terms, marked.phrase)), limit, max_queries, options)


def tree(
    session: str | Path, phrase: str | None = None, *, depth: int | None = 1, limit: int | None = None
) -> "DiGraph":
    """The taxonomy, with edges from broader to narrower; or a phrase's ancestors and `depth` levels below it.

    `limit` keeps only so many children of each concept, the commonest. `graph["focus"]` lists the phrase's nodes.
    """
    _check(depth=depth, limit=limit)
    with Session(session) as opened:
        from webmine.structure.taxonomy.branches import phrase_tree, whole_tree
        from webmine.structure.taxonomy.building import update_taxonomy

        known = None if phrase is None else known_phrase(opened, phrase)
        update_taxonomy(opened)
        with opened.db.atomic():
            return phrase_tree(opened, known, depth, limit) if known else whole_tree(opened)


def _term(terms: "Terms", phrase: str) -> int:
    if (term := terms.find(phrase)) is not None:
        return term
    known = known_phrase(terms.session, phrase)  # Raises with near matches, unless `verify` or a review added it.
    raise WebmineError(f"{terms.session.path.name} has verdicts on {known.text!r}, but has not kept its contexts.")


def _check(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise WebmineError(f"{name} must be at least 1, not {number}.")
