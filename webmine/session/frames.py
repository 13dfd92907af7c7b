"""Reading a session's frames: phrases with slots, what fills them, and the rules between them."""

import re
from typing import NamedTuple

from webmine.errors import WebmineError
from webmine.records import Snippet
from webmine.session.file import Session
from webmine.session.lookup import Phrase
from webmine.text import join_tokens, phrase_key, tokenize

_SLOTTED = re.compile(r"(?:([XY])\b(?!-)|(?=\w))(.+)\s([XY])|([xy])\b(?!-)(.+)\s([xy])", re.DOTALL)


class Filler(NamedTuple):
    phrase: str
    occurrences: int


class Slot(NamedTuple):
    name: str  # X or Y
    kind: str | None  # the class of its fillers, if they have one
    fillers: list[Filler]


class FrameRule(NamedTuple):
    """Another frame, with its slots named as in the first. If any pair of fillers is `shared`, both quotes have it."""

    alternative: str
    score: float
    shared: int
    quote: Snippet | None
    alternative_quote: Snippet | None


class Frame(NamedTuple):
    frame: str
    occurrences: int
    wordings: list[str]
    slots: list[Slot]
    rules: list[FrameRule]
    quote: Snippet | None


class FilledFrame(NamedTuple):
    frame: str
    slot: str
    occurrences: int


def is_frame(typed: str) -> bool:
    """Whether text has the shape of "X wrote Y" or "a cup of X". So has "Malcolm X", which may be a phrase too."""
    return _parsed(typed) is not None


def find_frame(session: Session, typed: str) -> Frame | None:
    """The frame that has this wording, with its slots named as they were typed."""
    wording, names = _parsed(typed) or ("", {})
    query = """SELECT frame, frames.count, x_class, y_class, quote
        FROM frame_wordings JOIN frames USING (frame) WHERE wording = ?"""
    if (row := session.db.execute(query, [wording]).fetchone()) is None:
        return None
    frame, count, *kinds, quote = row

    def select(columns: str, table: str, order: str) -> list[tuple]:
        return session.db.execute(f"SELECT {columns} FROM {table} WHERE frame = ? ORDER BY {order}", [frame]).fetchall()

    def renamed(text: str) -> str:
        return text.translate(str.maketrans(names))

    fillers = select("slot, text, count", "frame_fillers", "slot, rank")
    slots = [
        Slot(names[slot], kind, [Filler(*filler) for of, *filler in fillers if of == slot])
        for slot, kind in zip(names, kinds, strict=False)
    ]
    rules = [
        FrameRule(renamed(other), score, shared, *(stored_quote(session, quote) for quote in quotes))
        for other, score, shared, *quotes in select(
            "alternative, score, shared, quote, alternative_quote", "frame_rules", "rank"
        )
    ]
    wordings = [renamed(text) for (text,) in select("wording", "frame_wordings", "count DESC, wording")]
    return Frame(renamed(frame), count, wordings, slots, rules, stored_quote(session, quote))


def known_frame(session: Session, typed: str) -> Frame:
    if frame := find_frame(session, typed):
        return frame
    near = "; ".join(near_frames(session, typed, 5))
    advice = f"Near matches: {near}." if near else "A frame must recur in the text, with nouns in its slots."
    raise WebmineError(f"The frame {typed!r} is not in {session.path.name}. {advice}")


def near_frames(session: Session, typed: str, limit: int) -> list[str]:
    """The commonest frames whose longest word starts as the longest typed one does."""
    query = """SELECT frame FROM frames
        WHERE frame IN (SELECT frame FROM frame_wordings WHERE word BETWEEN ?1 AND ?1 || char(0x10FFFF))
        ORDER BY count DESC, frame LIMIT ?2"""
    return [frame for (frame,) in session.db.execute(query, [longest_word(phrase_key(typed))[:5], limit])]


def longest_word(wording: str) -> str:
    return max(wording.split(), key=len)


def frames_filled_by(session: Session, phrase: Phrase, limit: int) -> list[FilledFrame]:
    """The frames of which a phrase is a typical filler, the commonest first."""
    query = f"""SELECT frame, slot, count FROM frame_fillers WHERE phrase IN ({", ".join("?" * len(phrase.forms))})
        ORDER BY count DESC, frame, slot LIMIT ?"""
    return [FilledFrame(*row) for row in session.db.execute(query, [*phrase.forms, limit])]


def stored_quote(session: Session, quote: int | None) -> Snippet | None:
    return None if quote is None else next(iter(session.quotes([quote])), None)


def frame_text(words: list[str], slots: int) -> str:
    return join_tokens(["X", *words, "Y"] if slots == 2 else [*words, "X"])


def _parsed(typed: str) -> tuple[str, dict[str, str]] | None:
    """The wording as it would be stored, and the typed name of each stored slot."""
    if not (match := _SLOTTED.fullmatch(typed.strip())):
        return None
    first, words, last = match.groups()[:3] if match[3] else match.groups()[3:]
    if first == last or not tokenize(words) or {"X", "Y"} & set(words.split()):
        return None
    names = {"X": first.upper(), "Y": last.upper()} if first else {"X": last}
    return frame_text(tokenize(phrase_key(words)), len(names)), names
