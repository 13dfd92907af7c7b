"""Evidence knows only whether a word starts with a capital, so "NaOH", "pH" and "Nat King Cole" are read off quotes."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.loops import run_starts
from webmine.session.file import Session


def spellings(
    session: Session, evidence: Evidence, terms: np.ndarray, pairs: np.ndarray, quotes: np.ndarray
) -> list[str]:
    """Each term in its usual case. Each quote is about a row of two terms, and a verdict's quotes come together."""
    quoted = pairs.ravel()
    order = np.argsort(quoted, kind="stable")
    firsts = order[run_starts(quoted[order])]
    firsts = firsts[np.isin(quoted[firsts], terms)]
    # A shared context has a quote for each term, so a term that is not in its first quote is in the next.
    rows = np.minimum(firsts[:, None] // 2 + [0, 1], len(quotes) - 1)
    texts = np.array([quote.text for quote in session.quotes(quotes[rows].ravel())], object).reshape(-1, 2)
    examples = dict(zip(quoted[firsts].tolist(), texts.tolist(), strict=True))
    return [as_written(evidence.spelling(term), examples.get(term, ())) for term in terms.tolist()]


def as_written(guess: str, sentences: Sequence[str]) -> str:
    """The phrase as the first sentence to hold it has it, unless those capitals may be a heading's or a start's."""
    key = guess.lower()
    for sentence in sentences:
        at = f" {sentence.lower()}".find(f" {key}")
        found = sentence[at : at + len(key)]
        if at >= 0 and found.lower() == key and not sentence[at + len(key) :][:1].isalpha():
            shouted = found.isupper() and not guess.isupper()
            return found if found[0].isupper() == guess[0].isupper() and not shouted and _fits(guess, found) else guess
    return guess


def _fits(guess: str, found: str) -> bool:
    """A name may have capitals anywhere; another phrase only inside a word, as in "soil pH"."""
    return guess[0].isupper() or all(a[:1] == b[:1] for a, b in zip(guess.split(), found.split(), strict=False))
