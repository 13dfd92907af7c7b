"""Reading the constituents of a session's phrases."""

import json
from typing import NamedTuple

from webmine.session.file import Session
from webmine.session.lookup import Phrase


class Bracketing(NamedTuple):
    tree: str
    strengths: list[float]  # of the boundary between each word and the next, from 0 to 1


def bracketing_of(session: Session, phrase: Phrase) -> Bracketing | None:
    query = "SELECT tree, strengths FROM phrase_brackets WHERE phrase IN (SELECT value FROM json_each(?))"
    row = session.db.execute(query, [json.dumps(phrase.forms)]).fetchone()
    return Bracketing(row[0], [*map(float, row[1].split())]) if row else None
