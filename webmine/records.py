"""The small records that the packages exchange."""

from typing import Literal, NamedTuple

Relation = Literal["equivalent", "variant", "broader", "narrower", "sibling", "opposite", "unconfirmed"]
Status = Literal["verified", "inferred", "pending"]

RELATIONS: tuple[Relation, ...] = ("equivalent", "variant", "broader", "narrower", "sibling", "opposite", "unconfirmed")
DEFAULT_MIN_SCORE = 0.35
OPPOSITE_MIN_SCORE = 0.5  # WordNet's gaps lower the other relations' scores, but opposites were fitted on labels too.


def converse(relation: Relation) -> Relation:
    """The same relation, seen from the alternative's side."""
    return "narrower" if relation == "broader" else "broader" if relation == "narrower" else relation


class Document(NamedTuple):
    """A text to index. A line break always ends a sentence, so readers join hard-wrapped lines."""

    text: str
    title: str = ""
    url: str = ""


class Snippet(NamedTuple):
    """One sentence, or the part of it that a source gave, in its original case and spacing."""

    text: str
    title: str = ""
    url: str = ""


class Alternation(NamedTuple):
    """A verdict: `alternative` is `relation` to `phrase`, as in (espresso, coffee, broader)."""

    phrase: str
    alternative: str
    relation: Relation
    score: float
    status: Status
