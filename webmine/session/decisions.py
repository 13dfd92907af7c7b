"""A reviewer's decisions. They need no writer's lock, so they can be made while a crawl runs."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from webmine.errors import WebmineError
from webmine.records import RELATIONS, Relation
from webmine.session.file import Session
from webmine.session.lookup import Decision, find_pair, lemma_of, stored_verdict
from webmine.text import phrase_key

Action = Literal["accept", "reject", "undo"]


class Review(NamedTuple):
    """What to do with a pair, typed in any case, order or inflection. Accepting another `relation` relabels it."""

    phrase: str
    alternative: str
    action: Action
    relation: Relation | None = None  # None: the one that the pair has now


def decide(session: Session, reviews: Iterable[Review]) -> list[Decision | None]:
    """Store the reviews, all or none, and say what each came to. A later one replaces an earlier one of its pair."""
    with session.editing():
        return [_decide(session, review) for review in reviews]


def _decide(session: Session, review: Review) -> Decision | None:
    phrase, alternative = phrase_key(review.phrase), phrase_key(review.alternative)
    if phrase == alternative:
        raise WebmineError(f"{review.phrase!r} cannot be an alternative to itself.")
    if review.relation not in (None, *RELATIONS):
        raise WebmineError(f"{review.relation!r} is not a relation. Use one of: {', '.join(RELATIONS)}.")
    if review.action not in ("accept", "reject", "undo"):
        raise WebmineError(f"{review.action!r} is not an action. Use accept, reject or undo.")
    current = find_pair(session, phrase, alternative)
    if current:
        phrase, alternative = current.phrase, current.alternative
        session.db.execute(
            "DELETE FROM decisions WHERE phrase = ?1 AND alternative = ?2 OR phrase = ?2 AND alternative = ?1",
            [phrase, alternative],
        )
    if review.action == "undo":
        return None
    relation = review.relation or (current.relation if current else "unconfirmed")
    if review.action == "accept" and not review.relation and relation == "unconfirmed":
        raise WebmineError(f"There is no relation between {phrase!r} and {alternative!r} to accept. Name one.")
    verdict = stored_verdict(session, phrase, alternative)
    decision: Decision = "relabelled" if verdict and verdict.relation != relation else "accepted"
    if review.action == "reject" or relation == "unconfirmed":
        decision, relation = "rejected", current.relation if current else relation
    lemmas = lemma_of(session, phrase), lemma_of(session, alternative)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    session.db.execute(
        "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?)", [phrase, alternative, relation, decision, *lemmas, now]
    )
    return decision
