"""A phrase's senses, for a reader."""

from typing import NamedTuple

from webmine.session import Session, lookup, meaning
from webmine.session.lookup import Phrase

NAMING = 6  # alternatives that stand for a sense


class Senses(NamedTuple):
    """Both are empty for a phrase with one sense."""

    names: dict[int, list[str]]  # each sense's most telling alternatives
    of_pair: dict[tuple[str, str], int]  # by keys; a pair that fits no sense is missing


def senses_of(session: Session, phrase: Phrase) -> Senses:
    senses = meaning.senses_of(session, phrase)
    if all(sense.number == 1 for sense in senses):
        return Senses({}, {})
    return Senses(
        {number: [lookup.spelling(session, pair.alternative) for pair in pairs[:NAMING]] for number, pairs in senses},
        {pair[:2]: number for number, pairs in senses for pair in pairs},
    )
