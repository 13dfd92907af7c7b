"""Reading a phrase's senses, classes and place in the taxonomy. Every query here goes through an index."""

import json
from collections import defaultdict
from typing import NamedTuple

from webmine.session.file import Session
from webmine.session.lookup import Pair, Phrase, alternations_of, spelling

TAXONOMY_TABLES = ("taxonomy", "concepts", "concept_links")  # These must be brought up to date before they are read.


class Sense(NamedTuple):
    number: int  # from 1, the best attested first
    alternations: list[Pair]  # as reviewed, the most telling first


class Class(NamedTuple):
    number: int
    name: str
    members: list[str]  # in their usual spelling, the most central first


class Concept(NamedTuple):
    """A sense of a phrase, with the senses of other phrases that mean the same."""

    number: int
    phrase: str  # the key of the commonest of them
    sense: int
    equivalents: tuple[str, ...]  # the keys of the others


class Step(NamedTuple):
    """An edge of the taxonomy, and the pair that it rests on: `alternative` is broader than `phrase`."""

    narrower: Concept
    broader: Concept
    phrase: str
    alternative: str
    score: float


def senses_of(session: Session, phrase: Phrase) -> list[Sense]:
    """A phrase's alternations by sense, without those that fit none. Most phrases have one sense."""
    query = "SELECT * FROM sense_marks WHERE phrase IN (SELECT value FROM json_each(?))"
    rows = session.db.execute(query, [json.dumps(phrase.forms)]).fetchall()
    marks, fits = ({row[:2]: row[column] for row in rows} for column in (2, 3))
    counted, senses = _counted(session, phrase), defaultdict(list)
    for pair in alternations_of(session, phrase):
        if pair.relation != "unconfirmed" and pair.phrase in counted:
            senses[marks.get(pair[:2], 1) or int(pair.decision is not None)].append(pair)
    senses.pop(0, None)
    query = "SELECT key, count FROM phrases WHERE key IN (SELECT value FROM json_each(?))"
    keys = [pair.alternative for pairs in senses.values() for pair in pairs]
    counts = dict(session.db.execute(query, [json.dumps(keys)]))

    def worth(pair: Pair) -> float:
        standing = (0.3 + pair.score + 0.4 * (pair.status == "verified")) * fits.get(pair[:2], 1) ** 2
        return standing * (counts.get(pair.alternative, 0) + 2).bit_length()

    return [Sense(number, sorted(pairs, key=worth, reverse=True)) for number, pairs in sorted(senses.items())]


def classes_of(session: Session, phrase: Phrase) -> list[Class]:
    """The classes that a phrase is a member of, as reviewed."""
    query = "SELECT DISTINCT class, name FROM classes WHERE member IN (SELECT value FROM json_each(?))"
    members = (
        "SELECT coalesce(text, member) FROM classes LEFT JOIN phrases ON key = member WHERE class = ? ORDER BY rank"
    )
    return [
        Class(number, spelling(session, name), [text for (text,) in session.db.execute(members, [number])])
        for number, name in session.db.execute(query, [json.dumps(phrase.forms)]).fetchall()
    ]


def concepts_of(session: Session, phrase: Phrase) -> list[Concept]:
    """The concepts of a phrase's senses that are in the taxonomy."""
    query = (
        "SELECT id FROM concepts WHERE phrase IN (SELECT value FROM json_each(?)) GROUP BY id ORDER BY min(sense), id"
    )
    return [
        concept(session, number) for (number,) in session.db.execute(query, [json.dumps(_counted(session, phrase))])
    ]


def concept(session: Session, number: int) -> Concept:
    head, *others = session.db.execute("SELECT phrase, sense FROM concepts WHERE id = ? ORDER BY rank", [number])
    return Concept(number, head[0], head[1], tuple(key for key, _ in others))


def steps_up(session: Session, start: Concept) -> list[Step]:
    """The edges to a concept's parents, the surest first."""
    query = "SELECT broader, phrase, alternative, score FROM concept_links WHERE narrower = ? ORDER BY score DESC, 1"
    return [Step(start, concept(session, end), *rest) for end, *rest in session.db.execute(query, [start.number])]


def steps_down(session: Session, start: Concept, limit: int | None = None) -> list[Step]:
    """The edges from a concept's children, the commonest first."""
    query = "SELECT narrower, phrase, alternative, score FROM concept_links WHERE broader = ? ORDER BY 1 LIMIT ?"
    rows = session.db.execute(query, [start.number, -1 if limit is None else limit])
    return [Step(concept(session, end), start, *rest) for end, *rest in rows]


def count_children(session: Session, start: Concept) -> int:
    return session.db.execute("SELECT count(*) FROM concept_links WHERE broader = ?", [start.number]).fetchone()[0]


def _counted(session: Session, phrase: Phrase) -> list[str]:
    """A phrase's forms, less those that are counted apart from it, as "building" is from "build"."""
    query = "SELECT key, count FROM phrases WHERE key IN (SELECT value FROM json_each(?))"
    counts = dict(session.db.execute(query, [json.dumps(phrase.forms)]))
    return [form for form in phrase.forms if form == phrase.key or not (counts.get(phrase.key) and counts.get(form))]
