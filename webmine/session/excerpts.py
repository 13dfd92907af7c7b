"""Quotes from text that has no sentence ends, such as a transcript, are cut down to the part about a pair."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.session.file import Session
from webmine.text import token_spans

LONGEST_QUOTE = 1_000  # characters
MARGIN = 200
PLACES = 200  # of the rarer term that are tried


def shorten(session: Session, evidence: Evidence, quotes: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The ids of the quotes, with excerpts in place of the overlong. Each quote has a row of two terms."""
    query = "SELECT quotes.id FROM json_each(?) CROSS JOIN quotes ON quotes.id = value WHERE length(text) > ?"
    overlong = [quote for (quote,) in session.db.execute(query, [str(np.unique(quotes).tolist()), LONGEST_QUOTE])]
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row in np.flatnonzero(np.isin(quotes, overlong)).tolist():
        rows_of[int(quotes[row])].append(row)
    shortened, traits = quotes.copy(), evidence.vocabulary.traits
    for quote, rows in rows_of.items():
        (snippet,), places = session.quotes([quote]), defaultdict(list)
        spans = token_spans(snippet.text)
        lemmas = traits.lemma[evidence.vocabulary.translate([token for token, _, _ in spans])]
        for lemma, (_, start, _) in zip(lemmas.tolist(), spans, strict=True):
            places[lemma].append(start)
        excerpts = []
        for pair in pairs[rows].tolist():
            rarest = (min(evidence.inventory.words(term), key=traits.count.__getitem__) for term in pair)
            at = _meeting_place(*sorted((places[traits.lemma[word]] for word in rarest), key=len))
            excerpts.append(snippet._replace(text=_around(snippet.text, at)))
        shortened[rows] = session.add_quotes(excerpts)
    return shortened


def _meeting_place(few: Sequence[int], many: Sequence[int]) -> int:
    """The place of one term that lies closest to the other."""

    def distance(place: int) -> int:
        after = bisect(many, place)
        return min(abs(other - place) for other in many[max(after - 1, 0) : after + 1])

    return min(few[:PLACES], key=distance) if few else next(iter(many), 0)


def _around(text: str, at: int) -> str:
    start, end = max(0, at - MARGIN), at + MARGIN
    words = text[start:end].split(" ")
    return " ".join(words[start > 0 : len(words) - (end < len(text))] or words)
