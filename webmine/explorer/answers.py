"""What the page asks of a session, as plain values for JSON. Arguments arrive as text from a request."""

from typing import Any, TypeVar, get_args

from webmine.errors import WebmineError
from webmine.explorer.highlighting import cropped, highlight, wording
from webmine.explorer.neighbourhood import neighbourhood
from webmine.explorer.profiles import FRAMES, known_pair, spelled, with_evidence
from webmine.explorer.search import frame_meant, known_phrase, near_matches
from webmine.explorer.senses import senses_of
from webmine.explorer.tallies import label
from webmine.records import RELATIONS, Relation, Status
from webmine.session import Session, lookup
from webmine.session.decisions import Review, decide
from webmine.session.frames import frames_filled_by
from webmine.session.meaning import classes_of
from webmine.session.word_forms import word_forms_of
from webmine.text import phrase_key, tokenize

T = TypeVar("T")
Answer = dict[str, Any]

PAGE = 50  # rows of a list
MATCHES = 10  # under the search box
QUOTE_MARGIN = 200  # characters on either side of a pair
PLOTTED = 300  # the most points in a plot


def overview(session: Session) -> Answer:
    """The session's name, and the statuses under which each relation has something to list."""

    def lists(relation: Relation) -> list[Status]:
        return [status for status in get_args(Status) if lookup.best_undecided(session, relation, status, 1).pairs]

    return {"name": session.path.name, "listed": {relation: lists(relation) for relation in RELATIONS}}


def search(session: Session, text: str) -> Answer:
    return {"matches": near_matches(session, text, MATCHES) if tokenize(text) else []}


def best(session: Session, relation: str, status: str, after: str = "") -> Answer:
    """A page of the best pairs of a relation that await review, or with the status "reviewed" the latest decided."""
    wanted, start = _one_of(RELATIONS, relation), _place(after) if after else lookup.TOP
    if _one_of((*get_args(Status), "reviewed"), status) == "reviewed":
        page = lookup.latest_decided(session, wanted, PAGE, start)
    else:
        page = lookup.best_undecided(session, wanted, _one_of(get_args(Status), status), PAGE, start)
    return {
        "pairs": [spelled(session, pair) for pair in page.pairs],
        "next": page.next and "\t".join(map(str, page.next)),
    }


def phrase(session: Session, phrase: str) -> Answer:
    if frame := frame_meant(session, phrase):
        return {"frame": frame}
    known = known_phrase(session, phrase)
    senses, pairs = senses_of(session, known), lookup.alternations_of(session, known, rejected=True)
    return {
        "phrase": known.text,
        "occurrences": known.occurrences,
        "forms": [lookup.spelling(session, form) for form in known.forms if form != known.key],
        "pairs": [spelled(session, pair)._asdict() | {"sense": senses.of_pair.get(pair[:2], 0)} for pair in pairs],
        "senses": list(senses.names.items()),
        "word_forms": word_forms_of(session, known),
        "fills": frames_filled_by(session, known, FRAMES),
        "classes": classes_of(session, known),
        "contexts": lookup.contexts_of(session, known),
    }


def graph(session: Session, phrase: str, sense: str = "1") -> Answer:
    return neighbourhood(session, known_phrase(session, phrase), _whole_number(sense))._asdict()


def pair(session: Session, phrase: str, alternative: str) -> Answer:
    """A pair as reviewed, with the verdict under any decision and its evidence."""
    reviewed = known_pair(session, known_phrase(session, phrase), alternative)
    (found,) = with_evidence(session, [reviewed])
    forms = found.phrase_forms, found.alternative_forms
    quotes = [
        quote._asdict() | {"text": cropped(highlight(quote.text, *forms), QUOTE_MARGIN), "label": label(quote)}
        for quote in found.quotes
    ]
    hits = [row._asdict() | {"wording": wording(row.template)} for row in found.hits]
    verdict = lookup.stored_verdict(session, reviewed.phrase, reviewed.alternative)
    return {"pair": spelled(session, reviewed), "verdict": verdict, "hits": hits, "quotes": quotes}


def review(session: Session, phrase: str, alternative: str, action: Any, relation: Relation | None = None) -> Answer:
    """Store a decision, and give the pair as it then stands: None if only an undone decision held it."""
    decide(session, [Review(phrase, alternative, action, relation)])
    reviewed = lookup.find_pair(session, phrase_key(phrase), phrase_key(alternative))
    return {"pair": reviewed and spelled(session, reviewed)}


def crawl(session: Session) -> Answer:
    """The crawl's running totals after each wave, evenly thinned if there are many."""
    last = session.db.execute("SELECT max(id) FROM waves").fetchone()[0] or 0
    wanted = list(range(last, 0, -(last // PLOTTED + 1)))
    rows = session.db.query(
        f"""SELECT finished_at, visited, queries, requests, verified FROM waves
        WHERE id IN ({", ".join("?" * len(wanted))}) ORDER BY id""",
        wanted,
    )
    return {"waves": list(rows)}


def _one_of(choices: tuple[T, ...], value: str) -> T:
    for choice in choices:
        if choice == value:
            return choice
    raise WebmineError(f"{value!r} is not one of: {', '.join(map(str, choices))}.")


def _place(text: str) -> lookup.Place:
    try:
        rank, phrase, alternative = text.split("\t")  # No key holds a tab.
        return lookup.Place(float(rank), phrase, alternative)
    except ValueError as error:
        raise WebmineError(f"{text!r} is not a place in a list.") from error


def _whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise WebmineError(f"{text!r} is not a whole number.")
    return int(text)
