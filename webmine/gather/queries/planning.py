"""The query planner. Most filled templates find nothing, so it asks short queries first and skips all they settle."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from webmine.gather.queries.asking import Asker, is_transient
from webmine.gather.queries.links import Link, Tokens, links_of
from webmine.language import Language
from webmine.records import RELATIONS, Relation, converse
from webmine.session.answers import Query
from webmine.sources.base import Answer
from webmine.text import MAX_PHRASE_CHARACTERS, join_tokens, tokenize

OPEN_LINKS = 120  # the most that are filled for one pair


class Doubt(NamedTuple):
    """A pair that more hits could settle, with the chance of each relation that its alternative may have."""

    phrase: str
    alternative: str
    chances: Mapping[Relation, float] = dict.fromkeys(RELATIONS, 1)


class Inquiry:
    """A bounded series of queries. Each depends only on the answers before it, so it can be repeated exactly."""

    def __init__(self, asker: Asker, language: Language, effort: int, snippets: int) -> None:
        self.left = effort  # queries
        self.answers: dict[Query, Answer] = {}
        self.cut_short = False  # a query went unasked
        self._asker, self._language = asker, language
        self._snippets = min(snippets, asker.capabilities.snippets)  # the most for any query
        self._asked: set[Tokens] = set()
        self._drained: set[Tokens] = set()  # queries whose every hit is among the snippets
        self._forms: dict[str, tuple[Tokens, Tokens]] = {}
        self._links = links_of(language, asker.capabilities.punctuation)

    @property
    def failed(self) -> bool:
        return any(map(is_transient, self.answers.values()))

    def forms(self, phrase: str) -> tuple[Tokens, Tokens]:
        """A phrase as it stands, and in the plural."""
        if phrase not in self._forms:
            self._forms[phrase] = tuple(tokenize(phrase)), tuple(tokenize(self._language.inflect(phrase, "plural")))
        return self._forms[phrase]

    def covers(self, query: Tokens) -> bool:
        """Whether some part of a query has no hit, or none that is not already known."""
        ends = range(len(query) + 1)
        return any(query[start:end] in self._drained for end in ends for start in range(end))

    def knows_all_of(self, phrase: str) -> bool:
        """Whether every sentence with the phrase is known, so that no template has more to tell."""
        return all(map(self.covers, self.forms(phrase)))

    async def ask(
        self, queries: Iterable[Tokens], limit: int, most: int, *, bare: bool = False
    ) -> dict[Tokens, Answer]:
        """Ask the first `most` queries that can still tell something. `bare` ones are phrases with no words around."""
        limit = min(limit, self._snippets)
        chosen = list(islice(self._fresh(queries, bare), max(0, min(most, self.left))))
        self.left -= len(chosen)
        phrases = list(map(join_tokens, chosen))
        found = {}
        for query, phrase, answer in zip(chosen, phrases, await self._asker.ask(phrases, limit), strict=True):
            if answer is None:
                self.cut_short = True
                continue
            self.answers[Query(phrase, limit)] = found[query] = answer
            if self._is_drained(answer, limit, bare):
                self._drained.add(query)
        return found

    async def ask_half_filled(self, phrase: str, limit: int, most: int) -> None:
        """Grow queries from a phrase towards an open slot, by one word at each call, while they have unseen hits.

        If "tin is" brings all its hits, nothing is left for "tin is a", "tin is a type of" or "tin is also called".
        """
        await self.ask(self._openings(phrase), limit, most)

    async def ask_filled(self, doubts: Sequence[Doubt], limit: int, most: int) -> None:
        """Ask the filled templates with most to change: productive ones, for a likely relation of a likely pair."""
        links = {phrase: self._open_links(phrase) for phrase in {doubt.phrase for doubt in doubts}}
        await self.ask(self._fillings(doubts, links), limit, most)

    async def ask_lists(self, doubts: Iterable[Doubt], siblings: Sequence[str], limit: int, most: int) -> None:
        """Ask three-slot templates in which a known sibling of the phrase stands between the two of a doubt."""
        lists = [template for template in self._language.templates if "Z" in template.slots]
        doubts = [doubt for doubt in doubts if not self.knows_all_of(doubt.phrase)]
        queries = (
            tuple(tokenize(query))
            for phrase, other, _ in sorted(doubts, key=lambda doubt: -doubt.chances.get("sibling", 0))[:most]
            for sibling in siblings
            for template in lists
            for first, last in ((phrase, other), (other, phrase))
            for query in sorted(self._language.filled(template, first, sibling, last), key=len)[:2]
        )
        await self.ask(queries, limit, most)

    def _openings(self, phrase: str) -> Iterator[Tokens]:
        """For each link and each side, the shortest query towards the open slot that has not been asked."""
        forms, asked = self.forms(phrase), frozenset(self._asked)
        if self.knows_all_of(phrase):
            return
        for link in self._links:
            steps = range(1, len(link.words) + 1)
            after = (forms[link.left_plural] + link.words[:step] for step in steps)
            before = (link.words[-step:] + forms[link.right_plural] for step in steps)
            for side in (after, before):
                yield from islice((query for query in side if query not in asked), 1)

    def _open_links(self, phrase: str) -> list[tuple[Link, bool]]:
        """The best links that may have unseen hits beside a phrase, and whether the phrase is on their left."""
        forms = self.forms(phrase)
        if self.knows_all_of(phrase):
            return []
        sides = (
            (link, on_left)
            for link in self._links
            for on_left in (True, False)
            if not self.covers(
                forms[link.left_plural] + link.words if on_left else link.words + forms[link.right_plural]
            )
        )
        return list(islice(sides, OPEN_LINKS))

    def _fillings(self, doubts: Sequence[Doubt], links: Mapping[str, list[tuple[Link, bool]]]) -> Iterator[Tokens]:
        """The pairs' queries, by falling worth: a link's weight times the chance of a relation that it can show."""
        bearings = {phrase: _bearings(sides) for phrase, sides in links.items()}
        worths = np.full((len(doubts), OPEN_LINKS), -1.0)
        for row, (phrase, _, chances) in zip(worths, doubts, strict=True):
            row[: len(links[phrase])] = (bearings[phrase] * [chances.get(name, 0) for name in RELATIONS]).sum(axis=1)
        for at in np.argsort(-worths, axis=None, kind="stable")[: np.count_nonzero(worths >= 0)].tolist():
            phrase, alternative, _ = doubts[at // OPEN_LINKS]
            link, on_left = links[phrase][at % OPEN_LINKS]
            left, right = (phrase, alternative) if on_left else (alternative, phrase)
            yield self.forms(left)[link.left_plural] + link.words + self.forms(right)[link.right_plural]

    def _fresh(self, queries: Iterable[Tokens], bare: bool) -> Iterator[Tokens]:
        for query in queries:
            if query not in self._asked and not self.covers(query) and len(" ".join(query)) <= MAX_PHRASE_CHARACTERS:
                self._asked.add(query)
                yield query

    def _is_drained(self, answer: Answer, limit: int, bare: bool) -> bool:
        """A page may hold a bare phrase many times and show it once. A short reply says more than any count."""
        if answer.count is None or (bare and answer.count and self._asker.capabilities.unit == "pages"):
            return False
        return (answer.outcome == "exact" and answer.count <= limit) or len(answer.snippets) <= limit / 2


def _bearings(sides: Sequence[tuple[Link, bool]]) -> np.ndarray:
    """Link × relation: the link's weight where it can show that relation of the other phrase."""
    bearings = np.zeros((len(sides), len(RELATIONS)))
    for row, (link, on_left) in enumerate(sides):
        for relation in link.relations:
            bearings[row, RELATIONS.index(relation if on_left else converse(relation))] = link.weight
    return bearings
