"""Reading a session's results by phrase and by pair. Every query here goes through an index."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from webmine.records import DEFAULT_MIN_SCORE, RELATIONS, Relation, Snippet, Status, converse
from webmine.session.file import Session
from webmine.text import phrase_key

Decision = Literal["accepted", "relabelled", "rejected"]

# Decisions in the shape of the `alternations` view, the rejected ones too.
AS_REVIEWED = "phrase, alternative, relation, decision != 'rejected', 'verified', decision"
DECIDED = f"SELECT {AS_REVIEWED} FROM decisions"


class Phrase(NamedTuple):
    key: str
    text: str  # the usual spelling
    occurrences: int  # of all its forms
    forms: tuple[str, ...]  # the keys of its inflections, itself included


class Pair(NamedTuple):
    """An alternation as reviewed."""

    phrase: str
    alternative: str
    relation: Relation
    score: float
    status: Status
    decision: Decision | None = None

    def turned(self) -> "Pair":
        """The same fact, seen from the alternative's side."""
        return self._replace(phrase=self.alternative, alternative=self.phrase, relation=converse(self.relation))


class Place(NamedTuple):
    """A place in a list. Unlike a count of rows, it holds while pairs before it come and go."""

    rank: float
    phrase: str
    alternative: str


TOP = Place(1e99, "", "")


class Page(NamedTuple):
    pairs: list[Pair]
    next: Place | None  # where the next page starts, if there is one


class Context(NamedTuple):
    before: str
    after: str
    occurrences: int


class TemplateHits(NamedTuple):
    template: str
    relation: str  # what the template speaks for; a denial has "not broader"
    family: str
    forward: int = 0  # sentences with the phrase as X and the alternative as Y
    backward: int = 0  # and the other way round


class Quote(NamedTuple):
    text: str
    title: str
    url: str
    kind: str  # what it shows: a template, a context or a rule
    label: str  # which one


def lemma_of(session: Session, key: str) -> str:
    """A phrase's lemma, which decisions remember when a new `mine` drops the phrase."""
    row = session.db.execute(
        """SELECT lemma FROM phrases WHERE key = ?1
        UNION ALL SELECT phrase_lemma FROM decisions WHERE phrase = ?1
        UNION ALL SELECT alternative_lemma FROM decisions WHERE alternative = ?1""",
        [key],
    ).fetchone()
    return row[0] if row else key


def forms_of(session: Session, key: str) -> list[str]:
    """The keys that the session knows of a phrase, in any inflection."""
    rows = session.db.execute(
        """SELECT key FROM phrases WHERE lemma = ?1
        UNION SELECT phrase FROM decisions WHERE phrase_lemma = ?1 OR phrase = ?2
        UNION SELECT alternative FROM decisions WHERE alternative_lemma = ?1 OR alternative = ?2
        UNION SELECT ?2 WHERE EXISTS (SELECT 1 FROM verdicts WHERE phrase = ?2 OR alternative = ?2)""",
        [lemma_of(session, key), key],
    )
    return [form for (form,) in rows]


def resolve(session: Session, typed: str) -> Phrase | None:
    """The phrase that a user means, in whatever case or inflection it was typed."""
    key = phrase_key(typed)
    forms = forms_of(session, key)
    if not forms:
        return None
    counts = dict(session.db.execute(f"SELECT key, count FROM phrases WHERE key IN {_marks(forms)}", forms))
    if key not in forms:
        key = max(forms, key=lambda form: counts.get(form, 0))
    return Phrase(key, spelling(session, key), sum(counts.values()), tuple(forms))


def spelling(session: Session, key: str) -> str:
    row = session.db.execute("SELECT text FROM phrases WHERE key = ?", [key]).fetchone()
    return row[0] if row else key


def alternations_of(session: Session, phrase: Phrase, *, rejected: bool = False) -> list[Pair]:
    """A phrase's alternations from its own side, by relation and then best first. Unconfirmed pairs come last."""
    forms = list(phrase.forms)
    either_side = f"phrase IN {_marks(forms)} OR alternative IN {_marks(forms)}"
    rows = session.db.execute(f"SELECT * FROM undecided WHERE {either_side}", forms * 2).fetchall()
    rows += session.db.execute(f"{DECIDED} WHERE {either_side}", forms * 2).fetchall()
    pairs = (
        pair if pair.phrase in forms and pair.alternative != phrase.key else pair.turned() for pair in _pairs(rows)
    )
    return sorted((pair for pair in pairs if rejected or pair.decision != "rejected"), key=_precedence)


def has_decisions(session: Session, phrase: Phrase) -> bool:
    query = f"{DECIDED} WHERE phrase IN {_marks(phrase.forms)} OR alternative IN {_marks(phrase.forms)}"
    return session.db.execute(query, phrase.forms * 2).fetchone() is not None


def best_undecided(session: Session, relation: Relation, status: Status, limit: int, after: Place = TOP) -> Page:
    """The best verdicts of one relation that await review, whichever way round they are stored."""
    listed = "SELECT *, NULL, score AS rank FROM undecided WHERE status = :status"
    return _page(session, listed, relation, limit, after, status=status)


def latest_decided(session: Session, relation: Relation, limit: int, after: Place = TOP) -> Page:
    """The reviewed pairs of one relation, rejected ones too, latest first."""
    listed = f"SELECT {AS_REVIEWED}, julianday(decided_at) AS rank FROM decisions"
    return _page(session, listed, relation, limit, after)


def find_pair(session: Session, phrase: str, alternative: str) -> Pair | None:
    """What holds between two keys, from the first one's side: the reviewer's decision, or else the verdict."""
    return _between(session, DECIDED, phrase, alternative) or stored_verdict(session, phrase, alternative)


def stored_verdict(session: Session, phrase: str, alternative: str) -> Pair | None:
    """The verdict on two keys before any review, in the inflections that it was stored in."""
    return _between(session, "SELECT * FROM verdicts", phrase, alternative)


def contexts_of(session: Session, phrase: Phrase) -> list[Context]:
    rows = session.db.execute(
        f"""SELECT before, after, sum(count) AS total FROM contexts WHERE phrase IN {_marks(phrase.forms)}
        GROUP BY before, after ORDER BY total DESC, before, after""",
        phrase.forms,
    )
    return [Context(*row) for row in rows]


def templates_of(session: Session) -> dict[str, TemplateHits]:
    """Every template by its pattern, with no hits."""
    query = "SELECT pattern, iif(against, 'not ' || relation, relation), family FROM templates ORDER BY rowid"
    return {row[0]: TemplateHits(*row) for row in session.db.execute(query)}


def hits_of(session: Session, phrase: str, alternative: str, templates: dict[str, TemplateHits]) -> list[TemplateHits]:
    """The hits of every template, zeros included, on the keys of a stored verdict in either order."""
    hits = templates.copy()
    for pattern, backward, count in session.db.execute(
        """SELECT template, swapped = (phrase = ?1), count FROM hits
        WHERE phrase = ?1 AND alternative = ?2 OR phrase = ?2 AND alternative = ?1""",
        [phrase, alternative],
    ):
        if row := hits.get(pattern):
            hits[pattern] = row._replace(backward=count) if backward else row._replace(forward=count)
    return list(hits.values())


def quotes_of(session: Session, phrase: str, alternative: str) -> list[Quote]:
    """The quotes, best first, on the keys of a stored verdict in either order."""
    support = session.db.execute(
        """SELECT quote, kind, label FROM support
        WHERE phrase = ?1 AND alternative = ?2 OR phrase = ?2 AND alternative = ?1 ORDER BY rank""",
        [phrase, alternative],
    ).fetchall()
    snippets: list[Snippet] = session.quotes([quote for quote, _, _ in support])
    return [Quote(*snippet, kind, label) for snippet, (_, kind, label) in zip(snippets, support, strict=True)]


def _page(session: Session, listed: str, relation: Relation, limit: int, after: Place, **values: str) -> Page:
    query = f"""SELECT * FROM ({listed}) WHERE relation = :relation
    AND rank <= :rank AND (rank < :rank OR (phrase, alternative) > (:phrase, :alternative))
    ORDER BY rank DESC, phrase, alternative LIMIT {limit + 1}"""
    rows: list[tuple] = []
    for stored in {relation, converse(relation)}:
        rows += session.db.execute(query, values | after._asdict() | {"relation": stored})
    rows.sort(key=lambda row: (-row[-1], row[:2]))
    pairs = [pair if pair.relation == relation else pair.turned() for pair in _pairs(row[:-1] for row in rows[:limit])]
    return Page(pairs, Place(rows[limit - 1][-1], *rows[limit - 1][:2]) if len(rows) > limit else None)


def _between(session: Session, select: str, phrase: str, alternative: str) -> Pair | None:
    """The row of two keys in either order: as they stand if there is one, or else in other inflections."""
    ours, theirs = [phrase], [alternative]
    if lemma_of(session, phrase) != lemma_of(session, alternative):
        ours, theirs = ours + forms_of(session, phrase), theirs + forms_of(session, alternative)
    query = f"{select} WHERE phrase IN {{}} AND alternative IN {{}}"
    pairs = _pairs(session.db.execute(query.format(_marks(ours), _marks(theirs)), ours + theirs))
    turned = _pairs(session.db.execute(query.format(_marks(theirs), _marks(ours)), theirs + ours))
    pairs += [pair.turned() for pair in turned]
    return max(pairs, key=lambda pair: (pair[:2] == (phrase, alternative), pair.score), default=None)


def _precedence(pair: Pair) -> tuple[int, bool, bool, float, str]:
    """What `export` would write comes first in each relation."""
    weak = pair.score < DEFAULT_MIN_SCORE
    return RELATIONS.index(pair.relation), weak, pair.status != "verified", -pair.score, pair.alternative


def _pairs(rows: Iterable[tuple]) -> list[Pair]:
    return [Pair(phrase, other, relation, float(score), *rest) for phrase, other, relation, score, *rest in rows]


def _marks(values: Sequence[str]) -> str:
    return f"({', '.join('?' * len(values))})"
