"""Which alternations an export holds, from which side, and in what order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from webmine.errors import WebmineError
from webmine.exports.formats import CONFIRMED
from webmine.records import DEFAULT_MIN_SCORE, OPPOSITE_MIN_SCORE, RELATIONS, Relation, Status
from webmine.session import Session
from webmine.session.lookup import resolve, stored_verdict

STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Selection:
    relations: tuple[str, ...] = ()  # by default, all but `unconfirmed`
    statuses: tuple[str, ...] = ()  # by default, `verified`
    min_score: float | None = None
    phrases: tuple[str, ...] = ()  # as typed
    inferred_from: float | None = None  # the score from which inferred rows come in by default
    default_score: float = DEFAULT_MIN_SCORE  # where no `min_score` is given

    def __post_init__(self) -> None:
        for kind, names, known in (("relation", self.relations, RELATIONS), ("status", self.statuses, STATUSES)):
            if unknown := [name for name in names if name not in known]:
                raise WebmineError(f"{unknown[0]!r} is not a {kind}. Use one of: {', '.join(known)}.")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise WebmineError(f"--min-score must be from 0 to 1, not {self.min_score}.")


class Term(NamedTuple):
    key: str
    text: str
    occurrences: int
    lemma: str


class Link(NamedTuple):
    phrase: Term
    alternative: Term
    relation: Relation
    score: float
    status: Status
    decision: str | None


# A pair is stored in one order. It is turned round to start with a phrase, or to have a relation, that was asked for.
# The default score applies only where a score is a claim.
CHOOSE = """
CREATE TEMP TABLE chosen AS
WITH sided AS (
    SELECT *, CASE relation WHEN 'broader' THEN 'narrower' WHEN 'narrower' THEN 'broader' ELSE relation END AS converse,
        :anyone OR phrase IN (SELECT value FROM json_each(:keys)) AS starts,
        :anyone OR alternative IN (SELECT value FROM json_each(:keys)) AS ends
    FROM alternations
    WHERE score >= coalesce(:min_score, CASE
        WHEN relation = 'unconfirmed' OR status = 'pending' THEN 0
        WHEN relation = 'opposite' THEN :opposite_score ELSE :default_score END)
    AND (instr(:statuses, status) OR status = 'inferred' AND (relation = 'unconfirmed' OR score >= :inferred_from))
), wanted AS (
    SELECT *, starts AND (instr(:relations, relation) OR :any_pending AND status = 'pending') AS as_stored FROM sided
)
SELECT iif(as_stored, phrase, alternative) AS phrase, iif(as_stored, alternative, phrase) AS alternative,
    iif(as_stored, relation, converse) AS relation, score, status, decision,
    phrase AS first, alternative AS second, NOT as_stored AS turned
FROM wanted WHERE as_stored OR ends AND (instr(:relations, converse) OR :any_pending AND status = 'pending')
ORDER BY score DESC, 1, 2
"""
ANY_PAIR = "SELECT 1 FROM verdicts UNION ALL SELECT 1 FROM decisions LIMIT 1"
# `first` and `second` are the keys that the evidence is stored under.
JOINED = """chosen AS c
    LEFT JOIN phrases AS p ON p.key = c.phrase LEFT JOIN phrases AS a ON a.key = c.alternative"""
OF_THIS_PAIR = "phrase = c.first AND alternative = c.second"
HITS = f"(SELECT coalesce(sum(count), 0) FROM hits WHERE {OF_THIS_PAIR})"
VERDICT = "coalesce(p.text, c.phrase), coalesce(a.text, c.alternative), c.relation, round(c.score, 4), c.status"


@dataclass
class Chosen:
    """The selected rows, best first, in a temporary table that SQLite keeps on disk, and what writers left out."""

    session: Session
    dropped: dict[str, list[str]] = field(default_factory=dict)  # by reason

    @classmethod
    def of(cls, session: Session, selection: Selection) -> "Chosen":
        if session.setting("taxonomy") is None and not session.db.execute(ANY_PAIR).fetchone():  # stored last of all
            raise WebmineError(f"{session.path} has no results yet. Let its `mine` or `crawl` end, or run that again.")
        parameters = {
            "anyone": not selection.phrases,
            "keys": json.dumps([key for typed in selection.phrases for key in _forms(session, typed)]),
            "relations": " ".join(selection.relations or CONFIRMED),
            "any_pending": not selection.relations,
            "statuses": " ".join(selection.statuses or ["verified"]),
            "min_score": selection.min_score,
            "default_score": selection.default_score,
            "opposite_score": OPPOSITE_MIN_SCORE,
            "inferred_from": None if selection.statuses else selection.inferred_from,
        }
        session.db.execute(f"PRAGMA mmap_size = {1 << 40}")  # Evidence is read from all over the file.
        session.db.execute(CHOOSE, parameters)
        _find_evidence_of_decisions(session)
        return cls(session)

    def rows(self, columns: str, joins: str = "") -> Iterator[tuple]:
        return self.session.db.execute(f"SELECT {columns} FROM {JOINED} {joins} ORDER BY c.rowid")

    def links(self) -> Iterator[Link]:
        terms = {term.key: term for term in self.terms()}
        return (Link(terms[phrase], terms[alternative], *rest) for phrase, alternative, *rest in self.pairs())

    def pairs(self) -> Iterator[tuple]:
        """Links with keys for terms, which are quicker to make and to hash."""
        return self.session.db.execute(f"SELECT {', '.join(Link._fields)} FROM chosen ORDER BY rowid")

    def terms(self) -> Iterator[Term]:
        rows = self.session.db.execute(
            """SELECT key, coalesce(text, key), coalesce(count, 0), coalesce(lemma, key)
            FROM (SELECT phrase AS key FROM chosen UNION SELECT alternative FROM chosen)
            LEFT JOIN phrases USING (key) ORDER BY key"""
        )
        return map(Term._make, rows)

    def drop(self, reason: str, what: str) -> None:
        self.dropped.setdefault(reason, []).append(what)


def _forms(session: Session, typed: str) -> tuple[str, ...]:
    if (phrase := resolve(session, typed)) is None:
        raise WebmineError(f"{session.path} holds nothing on {typed!r}.")
    return phrase.forms


def _find_evidence_of_decisions(session: Session) -> None:
    """The verdict behind a decision may be stored the other way round, or in other inflections."""
    decided = session.db.execute("SELECT rowid, phrase, alternative FROM chosen WHERE decision NOT NULL").fetchall()
    for row, phrase, alternative in decided:
        if verdict := stored_verdict(session, phrase, alternative):
            query = "SELECT 1 FROM verdicts WHERE phrase = ? AND alternative = ?"
            turned = not session.db.execute(query, verdict[:2]).fetchone()
            keys = (verdict.turned() if turned else verdict)[:2]
            session.db.execute(
                "UPDATE chosen SET first = ?, second = ?, turned = ? WHERE rowid = ?", [*keys, turned, row]
            )
