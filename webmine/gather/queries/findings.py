"""Answers as text to read Evidence from."""

from collections.abc import Iterable
from typing import NamedTuple

from webmine.records import Snippet
from webmine.session.answers import Query
from webmine.sources.base import Answer


class Findings(NamedTuple):
    snippets: list[Snippet]  # each text once, in the order of the answers
    counts: dict[str, int]  # of the queries that the source counted exactly


def findings_of(answers: Iterable[tuple[Query, Answer]]) -> Findings:
    """The answers must be of one source, so that their counts can be compared."""
    snippets: dict[str, Snippet] = {}
    counts = {}
    for query, answer in answers:
        if answer.outcome == "exact" and answer.count is not None:
            counts[query.phrase] = answer.count
        for snippet in answer.snippets:
            snippets.setdefault(snippet.text, snippet)
    return Findings(list(snippets.values()), counts)
