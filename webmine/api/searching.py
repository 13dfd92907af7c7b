"""`count` and `search`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from webmine.errors import WebmineError
from webmine.progress import Progress, silent
from webmine.sources import DEFAULT_OPTIONS, Answer, SourceOptions, is_service, open_source
from webmine.sources.base import Outcome

DEFAULT_LIMIT = 30


class Counts(list[int | None]):
    """A count for each phrase, in order. A query that failed has None, never 0."""

    def __init__(self, counts: Iterable[int | None], unit: str, outcomes: list[Outcome], errors: dict[int, str]):
        super().__init__(counts)
        self.unit = unit  # "occurrences", "sentences" or "pages"
        self.outcomes = outcomes  # which counts are exact, estimates or lower bounds
        self.errors = errors  # the cause of each failure, by position


def count(
    source: str | Path,
    phrases: str | Iterable[str],
    *,
    session: str | Path | None = None,
    options: SourceOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
) -> Counts:
    """How often each phrase occurs in a local index or on a search service.

    A `session` keeps a service's counts, so that the next call sends only the phrases that have none yet.
    """
    listed = [phrases] if isinstance(phrases, str) else phrases if isinstance(phrases, list) else list(phrases)
    if not is_service(source):
        from webmine.corpus import Index

        return Counts(Index(Path(source)).count(listed).tolist(), "occurrences", ["exact"] * len(listed), {})

    from webmine.blocking import run
    from webmine.sources.asking import count_all

    _check(listed)
    service = open_source(source, options)
    if session is None:
        answers, capabilities = run(count_all(service, listed, progress)), service.capabilities
    else:
        from webmine.gather.counting import count_through

        run(service.close())
        answers, capabilities = run(count_through(session, source, options, listed, progress))
    errors = {position: answer.error for position, answer in enumerate(answers) if answer.outcome == "failed"}
    outcomes = [answer.outcome for answer in answers]
    return Counts((answer.count for answer in answers), capabilities.unit, outcomes, errors)


def search(
    source: str | Path, phrase: str, *, limit: int = DEFAULT_LIMIT, options: SourceOptions = DEFAULT_OPTIONS
) -> Answer:
    """A phrase's count, and up to `limit` sentences that hold it. A failed query raises `WebmineError`."""
    from webmine.blocking import run
    from webmine.sources.asking import search_one

    _check([phrase])
    if limit < 1:
        raise WebmineError(f"The limit must be at least 1, not {limit}.")
    opened = open_source(source, options)
    answer = run(search_one(opened, phrase, limit))
    if answer.outcome == "failed":
        raise WebmineError(f"{opened.name} gave no answer: {answer.error}.")
    return answer


def _check(phrases: Sequence[str]) -> None:
    """Refuse bad input before any request is paid for."""
    from webmine.text import phrase_key

    for phrase in phrases:
        phrase_key(phrase)
