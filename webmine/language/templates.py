"""Templates: their patterns, and the plain wordings that a pattern stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple

from webmine.errors import WebmineError
from webmine.records import Relation

# The verdict model weighs hits by family, so a new template counts as the others of its family do.
# A template that names none joins the first of its relation.
FAMILIES: dict[Relation, tuple[str, ...]] = {
    "broader": (
        "such as",
        "including",
        "like",
        "other",
        "type",
        "is a",
        "is the",
        "are",
        "apposition",
        "called",
        "denial",
    ),
    "equivalent": ("alias", "bracketed or", "restating or", "naming", "that is", "bracket", "slash"),
    "sibling": ("alike", "and", "or", "list", "but not"),
    "opposite": ("versus", "either", "both", "range", "between", "rather than"),
    "unconfirmed": ("part",),
}
ARTICLE = "a(n)"
SLOT = re.compile(r"([XYZ])(s|\(s\))?")
MAX_WORDINGS = 1_000


class Slot(NamedTuple):
    name: str  # X, Y or Z
    number: str  # "" as given, "s" plural, "(s)" either


Wording = tuple[str | Slot, ...]


@dataclass(frozen=True)
class Template:
    """A pattern whose hits speak for (or `against`) Y being `relation` to X."""

    pattern: str
    relation: Relation
    family: str
    example: str = ""
    against: bool = False

    @cached_property
    def wordings(self) -> list[Wording]:
        """Each choice among the pattern's alternatives, the plainest first."""
        choices = [_choices(piece) for piece in _pieces(self.pattern)]
        if prod(map(len, choices)) > MAX_WORDINGS:
            raise WebmineError(f"the template {self.pattern!r} has more than {MAX_WORDINGS:,} wordings; split it")
        return [tuple(part for part in choice if part) for choice in product(*choices)]

    @property
    def slots(self) -> list[str]:
        return [part.name for part in self.wordings[0] if isinstance(part, Slot)]


def _pieces(pattern: str) -> list[str]:
    """The pattern split at spaces, and at marks typed against a slot, as in "X, (or Y)"."""
    return re.sub(r"(?<![\w|'-])([XYZ](?:\(s\)|s)?)(?![\w|])", r" \1 ", pattern).split()


def _choices(piece: str) -> list[str | Slot]:
    if slot := SLOT.fullmatch(piece):
        return [Slot(slot[1], slot[2] or "")]
    if piece.startswith("[") and piece.endswith("]"):
        return ["", *piece[1:-1].split("|")]
    return list(piece.split("|"))


def parse_template(entry: Any) -> Template:
    """A checked template from its table in a language file."""
    if not isinstance(entry, Mapping) or not isinstance(entry.get("pattern"), str):
        raise WebmineError(f"a template needs a `pattern` and a `relation`, but one reads {entry!r}")
    pattern, relation = " ".join(entry["pattern"].split()), str(entry.get("relation", "")).lower()
    if unknown := sorted(set(entry) - {"pattern", "relation", "family", "example", "against"}):
        raise WebmineError(f"the template {pattern!r} has an unknown key `{unknown[0]}`")
    known = next((known for known in FAMILIES if known == relation), None)
    if known is None:
        raise WebmineError(f"the template {pattern!r} needs a `relation`, one of: {', '.join(FAMILIES)}")
    against = entry.get("against", False)
    if against not in (False, True) or (against and known != "broader"):
        raise WebmineError(f"in the template {pattern!r}, `against` can only be true, and only for `broader`")
    family = "denial" if against else str(entry.get("family", FAMILIES[known][0])).lower()
    if family not in FAMILIES[known]:
        raise WebmineError(f"the family of the template {pattern!r} must be one of: {', '.join(FAMILIES[known])}")
    template = Template(pattern, known, family, str(entry.get("example", "")), family == "denial")
    _check_slots(template)
    return template


def _check_slots(template: Template) -> None:
    slots, name = template.slots, f"the template {template.pattern!r}"
    for slot in "XY":
        if slot not in slots:
            raise WebmineError(f"{name} lacks the slot {slot}")
    if len(set(slots)) < len(slots):
        raise WebmineError(f"{name} names a slot twice")
    if "Z" in slots and template.relation != "sibling":
        raise WebmineError(f"{name} has the slot Z, which is for lists of siblings")
    for wording in template.wordings:
        if any(isinstance(a, Slot) and isinstance(b, Slot) for a, b in pairwise(wording)):
            raise WebmineError(f"{name} needs a word or a mark between its slots")
        if "Z" in slots and not (isinstance(wording[-1], Slot) and wording[-1].name == "Z"):
            raise WebmineError(f"{name} is a list, so it must end with Z; its members match in any order")
