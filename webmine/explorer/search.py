"""Finding a phrase from part of it or from a slip of the finger, through the index of keys alone."""

import json
from string import ascii_lowercase

from webmine.errors import WebmineError
from webmine.session import Session
from webmine.session.frames import Frame, find_frame, is_frame, known_frame
from webmine.session.lookup import Phrase, resolve
from webmine.text import phrase_key

LAST_CHARACTER = "\U0010ffff"
LONGEST_CORRECTED = 60  # characters; the spellings one slip away grow with the length
SHORTLIST = 100  # the most frequent matches, among which those with a relation come first


class UnknownPhrase(WebmineError):
    """The session has nothing on a phrase."""

    def __init__(self, session: Session, typed: str) -> None:
        self.near = near_matches(session, typed, limit=5)
        advice = f"Near matches: {', '.join(self.near)}." if self.near else "Crawl from it, or mine text that has it."
        super().__init__(f"{typed!r} is not in {session.path.name}. {advice}")


def known_phrase(session: Session, typed: str) -> Phrase:
    if phrase := resolve(session, typed):
        return phrase
    raise UnknownPhrase(session, typed)


def frame_meant(session: Session, typed: str) -> Frame | None:
    """The frame that was typed, or None for a phrase. "Malcolm X" is a phrase, if the session has it."""
    if not is_frame(typed):
        return None
    return find_frame(session, typed) if resolve(session, typed) else known_frame(session, typed)


def near_matches(session: Session, typed: str, limit: int) -> list[str]:
    """The phrase itself, those that start with it, those one slip away, and then its parts. One for each lemma."""
    key = phrase_key(typed)
    among = "key IN (SELECT value FROM json_each(?))"
    found: dict[str, str] = {}
    for condition, values in (
        ("key = ?", [key]),
        ("key > ? AND key < ?", [key, key + LAST_CHARACTER]),
        (among, [json.dumps(_slips(key))]),
        (among, [json.dumps(_parts(key))]),
    ):
        if len(found) < limit:
            for lemma, text in _ranked(session, condition, values):
                found.setdefault(lemma, text)
    return list(found.values())[:limit]


def _ranked(session: Session, condition: str, values: list[str]) -> list[tuple[str, str]]:
    return session.db.execute(
        f"""SELECT lemma, text FROM (SELECT * FROM phrases WHERE {condition} ORDER BY count DESC LIMIT {SHORTLIST})
        ORDER BY EXISTS (
            SELECT 1 FROM verdicts WHERE (phrase = key OR alternative = key) AND +relation != 'unconfirmed'
        ) DESC, count DESC, key""",
        values,
    ).fetchall()


def _slips(key: str) -> list[str]:
    """The spellings with one character dropped, swapped with the next, changed or added."""
    if len(key) > LONGEST_CORRECTED:
        return []
    cuts = [(key[:at], key[at:]) for at in range(len(key) + 1)]
    letters = {*ascii_lowercase, *key, " ", "-", ""}
    swapped = [head + tail[1::-1] + tail[2:] for head, tail in cuts]
    return swapped + [head + letter + rest for head, tail in cuts for letter in letters for rest in (tail, tail[1:])]


def _parts(key: str) -> list[str]:
    """The phrase with words taken off one end."""
    words = key.split()
    return [" ".join(part) for at in range(1, len(words)) for part in (words[:at], words[at:])]
