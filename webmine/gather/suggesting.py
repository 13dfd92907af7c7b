"""Asking the session's source how well replacements fit a sentence."""

from webmine.blocking import run
from webmine.corpus import Index
from webmine.errors import WebmineError
from webmine.gather.queries.asking import open_asker
from webmine.gather.queries.budget import Budget
from webmine.session import Session
from webmine.session.answers import totals
from webmine.sources import SourceOptions, is_service
from webmine.structure.ranking.substitutes import SPANS, Substitution, Suggestion
from webmine.structure.ranking.terms import best

INDEX_CANDIDATES = 120
SERVICE_SPANS = SPANS[:4]
SERVICE_QUERIES = 24  # for one sentence, unless more are allowed


class Suggestions(list[Suggestion]):
    """The best first. If the source could not be asked all that was wanted, `stopped` says why."""

    stopped = ""


def suggestions_for(
    substitution: Substitution, limit: int, max_queries: int | None, options: SourceOptions
) -> Suggestions:
    try:
        stopped = "" if max_queries == 0 else ask_about_fit(substitution, max_queries, options)
    except WebmineError as error:
        stopped = f"the source is out of reach: {error}"
    suggestions = Suggestions(substitution.suggestions(limit))
    suggestions.stopped = stopped
    return suggestions


def ask_about_fit(substitution: Substitution, max_queries: int | None, options: SourceOptions) -> str:
    """Only the likeliest candidates are counted, and few if a service is asked. Says why any count is missing."""
    source = substitution.terms.stored.source
    most = max((max_queries or SERVICE_QUERIES) // len(SERVICE_SPANS), 1) if is_service(source) else INDEX_CANDIDATES
    rows = best(substitution.scores(), most).tolist()
    queries = substitution.queries(rows, SERVICE_SPANS if is_service(source) else SPANS)
    if not (phrases := [phrase for phrases in queries.values() for phrase in phrases]):
        return ""
    if is_service(source):
        with Session(substitution.terms.session.path, write=True) as session:
            counts, stopped = run(_count(session, source, phrases, max_queries, options))
    else:
        counts, stopped = dict(zip(phrases, Index(source).count(phrases).tolist(), strict=True)), ""
    substitution.weigh_counts(rows, counts)
    return stopped


async def _count(
    session: Session, source: str, phrases: list[str], max_queries: int | None, options: SourceOptions
) -> tuple[dict[str, int], str]:
    budget = Budget(None if max_queries is None else totals(session).queries + max_queries)
    async with open_asker(session, source, options, budget) as asker:
        if asker.capabilities.counts == "none":
            return {}, "the source gives no counts"
        answers = dict(zip(phrases, await asker.ask(phrases, 0), strict=True))
        counts = {phrase: answer.count for phrase, answer in answers.items() if answer and answer.count is not None}
        return counts, asker.stopped or ("some queries failed" if len(counts) < len(answers) else "")
