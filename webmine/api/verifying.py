"""`verify`: verdicts on pairs of the user's choice."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from webmine.blocking import run
from webmine.errors import WebmineError
from webmine.gather.queries.asking import open_asker
from webmine.gather.queries.budget import Budget
from webmine.gather.replay import language_for
from webmine.gather.verify import Verdict, Verification, inferred_pairs
from webmine.language import read_language_files
from webmine.progress import Progress, silent
from webmine.session import Session
from webmine.session.answers import totals
from webmine.sources import DEFAULT_OPTIONS, SourceOptions, is_service
from webmine.sources.local import LocalSource
from webmine.text import phrase_key

MAX_PAIRS = 5_000_000
INFERRED_PAIRS = 1_000  # taken to another source at most, in one run with no budget
LEAST_QUERIES = 4  # that a pair takes


class Verified(list[Verdict]):
    """A verdict for each pair, in order. If some are pending, `stopped` says why."""

    stopped = ""


def verify(
    session: str | Path,
    pairs: Iterable[tuple[str, str]] | None = None,
    *,
    source: str | Path | None = None,
    max_queries: int | None = None,
    max_requests: int | None = None,
    max_seconds: float | None = None,
    templates: Iterable[str | Path] = (),
    options: SourceOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
) -> Verified:
    """Judge pairs of (phrase, alternative), asking the session's source, or another, for what the session lacks.

    With no pairs, take the session's inferred ones to `source`, best first. The budgets are for this call.
    """
    given = None if pairs is None else _checked(pairs)
    keys = None if given is None else _keys(given)
    budget, definitions = Budget(max_queries, max_requests, max_seconds), read_language_files(templates)
    if keys is None and source is None:
        raise WebmineError("Give pairs to verify, or another --source to take the session's inferred pairs to.")
    if source is not None and not is_service(source):
        LocalSource(source)  # A source that is no good leaves no session behind.
    with Session(session, write=True, create=keys is not None and source is not None) as opened:
        if keys is None:
            limits = [limit // LEAST_QUERIES + 1 for limit in (max_queries, max_requests) if limit is not None]
            keys = inferred_pairs(opened, min(limits, default=INFERRED_PAIRS))
        if not keys:
            return Verified()
        verification = Verification(opened, language_for(opened, definitions), keys, progress)
        spec = source or verification.own_source or opened.setting("source")
        asked, stopped, local = None, "", None
        try:
            local = None if is_service(spec) else LocalSource(spec)
            asked, stopped = run(_gather(verification, spec, options, _on_top(budget, opened), progress))
        except WebmineError as error:
            if source is not None or verification.known is None:
                raise
            stopped = f"the source is out of reach: {error}"
        verdicts = Verified(verification.conclude(local))
        verification.remember(asked)
    if given is None:
        verdicts[:] = [verdict for verdict in verdicts if verdict.status != "pending" or verification.failed]
    else:
        verdicts[:] = [Verdict._make([*pair, *verdict[2:]]) for pair, verdict in zip(given, verdicts, strict=True)]
    if any(verdict.status == "pending" for verdict in verdicts):
        verdicts.stopped = stopped or "some queries failed"
    return verdicts


async def _gather(
    verification: Verification, spec: str | Path, options: SourceOptions, budget: Budget, progress: Progress
) -> tuple[str, str]:
    """The source's name, and why asking stopped early if it did."""
    session = verification.session
    async with open_asker(session, spec, options, budget, progress=progress) as asker:
        session.set("source", session.setting("source") or asker.answers.name)
        await verification.gather(asker)
        return asker.answers.name, asker.stopped


def _checked(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    listed = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(phrase, str) for phrase in pair):
            raise WebmineError(f'Pairs go in a list, as in [("espresso", "coffee")], but one item is {pair!r}.')
        listed.append((pair[0], pair[1]))
        if len(listed) > MAX_PAIRS:
            raise WebmineError(f"`verify` takes at most {MAX_PAIRS:,} pairs at once.")
    return listed


def _keys(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    keys = {phrase: phrase_key(phrase) for phrase in dict.fromkeys(phrase for pair in pairs for phrase in pair)}
    return [(keys[phrase], keys[alternative]) for phrase, alternative in pairs]


def _on_top(budget: Budget, session: Session) -> Budget:
    """A budget counts the session's totals."""
    spent = totals(session)
    return replace(
        budget,
        queries=None if budget.queries is None else spent.queries + budget.queries,
        requests=None if budget.requests is None else spent.requests + budget.requests,
    )
