"""A visit: all that a crawl asks about one phrase."""

from collections.abc import Iterator

from webmine.gather.queries.asking import Asker
from webmine.gather.queries.findings import findings_of
from webmine.gather.queries.planning import Inquiry
from webmine.gather.visits.candidates import Context, Subject, specific_contexts
from webmine.gather.visits.judging import Judged
from webmine.language import Language
from webmine.session.answers import Query
from webmine.session.frontier import Stop
from webmine.sources import Answer
from webmine.text import join_tokens, tokenize

# Shares of a visit's effort. What a step leaves goes to the candidates.
HALF_FILLED = (0.10, 0.06, 0.04)  # for each word that the queries grow by
CONTEXTS, FILLED, LISTS = 0.28, 0.22, 0.02
# The most snippets for a query; the visited phrase itself gets all that the crawl allows.
SLOT_SNIPPETS, CANDIDATE_SNIPPETS, FILLED_SNIPPETS = 70, 100, 20
# A wave judges so many candidates of each phrase, from so many snippets of them and of the phrase.
SHORTLIST, SHORTLIST_SAMPLE, PHRASE_SAMPLE = 30, 30, 200


class Visit:
    """Each step asks once, so the visits of a wave can take their steps together and in a fixed order."""

    def __init__(self, stop: Stop, asker: Asker, language: Language, effort: int, snippets: int) -> None:
        self.stop, self.inquiry = stop, Inquiry(asker, language, effort, snippets)
        self.contexts: list[Context] = []
        self.candidates: list[str] = []
        self._language, self._effort, self._snippets = language, effort, snippets
        self._forms = self.inquiry.forms(stop.phrase)

    @property
    def opening(self) -> int:
        """The most queries that come before the candidates'."""
        return len(self._forms) + sum(map(self._share, (*HALF_FILLED, CONTEXTS)))

    async def ask_phrase(self) -> None:
        await self.inquiry.ask(self._forms, self._snippets, len(self._forms), bare=True)

    def choose_contexts(self) -> None:
        snippets = findings_of(self.inquiry.answers.items()).snippets
        self.contexts = specific_contexts(self._forms, snippets, self._language)[: self._share(CONTEXTS)]

    async def ask_contexts(self) -> None:
        await self.inquiry.ask((context.words for context in self.contexts), SLOT_SNIPPETS, len(self.contexts))

    def subject(self) -> Subject:
        counts = {query.phrase: answer.count or 0 for query, answer in self.inquiry.answers.items()}
        return Subject(self.stop.phrase, {c: counts.get(join_tokens(c.words), 0) for c in self.contexts})

    async def ask_half_filled(self, share: float) -> None:
        await self.inquiry.ask_half_filled(self.stop.phrase, SLOT_SNIPPETS, self._share(share))

    async def ask_candidates(self) -> None:
        """Some effort is saved for filled templates, if they can still tell something."""
        saved = 0 if self.inquiry.knows_all_of(self.stop.phrase) else self._share(FILLED + LISTS)
        queries = (tuple(tokenize(candidate)) for candidate in self.candidates)
        await self.inquiry.ask(queries, CANDIDATE_SNIPPETS, self.inquiry.left - saved, bare=True)

    @property
    def shortlist(self) -> list[str]:
        return self.candidates[:SHORTLIST]

    def sample(self) -> Iterator[tuple[Query, Answer]]:
        """The answers for the phrase and its shortlist, thinned evenly."""
        most = dict.fromkeys(self.shortlist, SHORTLIST_SAMPLE)
        most |= dict.fromkeys(map(join_tokens, self._forms), PHRASE_SAMPLE)
        for query, answer in self.inquiry.answers.items():
            if query.phrase in most:
                step = len(answer.snippets) // most[query.phrase] + 1
                yield query, answer._replace(snippets=answer.snippets[::step])

    async def ask_filled(self, judged: Judged) -> None:
        most = self.inquiry.left - self._share(LISTS)
        await self.inquiry.ask_filled(judged.doubts(self.stop.phrase), FILLED_SNIPPETS, most)

    async def ask_lists(self, judged: Judged) -> None:
        doubts, siblings = judged.doubts(self.stop.phrase), judged.siblings(self.stop.phrase)
        await self.inquiry.ask_lists(doubts, siblings, FILLED_SNIPPETS, self._share(LISTS))

    def _share(self, share: float) -> int:
        return round(share * self._effort)
