"""Reading a reviewer's decisions back out of an edited export."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from webmine.errors import WebmineError
from webmine.readers import read_table
from webmine.records import RELATIONS
from webmine.session import Session
from webmine.session.decisions import Action, Review, decide
from webmine.session.lookup import Pair, find_pair, stored_verdict
from webmine.text import phrase_key

ACTIONS: dict[str, Action] = {
    **dict.fromkeys(("accept", "yes", "y", "ok", "keep", "relabel"), "accept"),
    **dict.fromkeys(("reject", "rejected", "no", "n"), "reject"),
    "undo": "undo",
}
AS_EXPORTED = ("accepted", "relabelled")
ROUNDING = 0.0051  # a spreadsheet may keep only two decimals of a score


class Reviewed(NamedTuple):
    """How many rows came to what."""

    accepted: int = 0
    relabelled: int = 0
    rejected: int = 0
    undone: int = 0
    unchanged: int = 0


def import_edits(session: Session, path: str | Path, encoding: str | None) -> Reviewed:
    """Store the decisions in a table, all or none."""
    rows = read_table(path, ("phrase", "alternative"), encoding)
    if rows and not {"relation", "decision"} & rows[0].keys():
        raise WebmineError(f"{path} has neither a relation nor a decision column.")
    outcomes: Counter[str] = Counter()
    with session.editing():
        for row in rows:
            try:
                review = _review(session, row)
                outcomes[decide(session, [review])[0] or "undone" if review else "unchanged"] += 1
            except WebmineError as error:
                raise WebmineError(f"{path}, line {row['#']}: {error} No decision was stored.") from error
    return Reviewed(**outcomes)


def _review(session: Session, row: Mapping[str, str]) -> Review | None:
    """What a row asks for. One that is as it was exported asks for nothing, whatever has been decided since."""
    word, named = row.get("decision", "").lower(), row.get("relation", "").lower()
    relation = next((known for known in RELATIONS if known == named), None)
    if named and not relation:
        raise WebmineError(f"{named!r} is not a relation. Use one of: {', '.join(RELATIONS)}.")
    if word in ACTIONS:
        return Review(row["phrase"], row["alternative"], ACTIONS[word], relation)
    if word and word not in AS_EXPORTED:
        raise WebmineError(f"{word!r} is not a decision. Use accept, reject or undo.")
    if not (word or relation):
        return None
    keys = phrase_key(row["phrase"]), phrase_key(row["alternative"])
    current, verdict = find_pair(session, *keys), stored_verdict(session, *keys)
    accept = Review(*keys, "accept", relation)
    if word:
        return None if current and current.decision and relation in (None, current.relation) else accept
    if any(pair and pair.relation == relation for pair in (current, verdict)):
        return None
    if not row.get("score"):
        return accept  # a row that the reviewer added
    if verdict is None:
        return None
    if not _has_score(verdict, row["score"]):
        raise WebmineError(
            f"the verdict on this pair has changed since the export, and is now {verdict.relation}. "
            f"To make it {relation}, write accept in the decision column; otherwise delete the row."
        )
    return accept


def _has_score(verdict: Pair, cell: str) -> bool:
    try:
        return abs(float(cell.replace(",", ".")) - verdict.score) < ROUNDING
    except ValueError:
        return True
