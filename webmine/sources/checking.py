"""Holding what a service claims against the text that it shows."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from webmine.records import Snippet
from webmine.sources.base import Answer
from webmine.text import tokenize
from webmine.text.folding import folded_sentences

AFTER_ELLIPSIS = re.compile(r"(?<=\.\.\.)|(?<=…)")
PUNCTUATION = re.compile(r" (?:[^\w ]|_)+(?= )")  # a token with no letter or digit, among spaced tokens
SEAM = "\ue000"  # a private character, which stands between snippets that are parsed together


class Page(NamedTuple):
    """One search result: plain-text excerpts, which may or may not hold the phrase."""

    fragments: Sequence[str]
    title: str = ""
    url: str = ""


def plain_texts(markups: Sequence[str]) -> list[str]:
    """Snippets without their tags, unescaped once. They share one parse, unless one of them spills into the next."""
    texts = LexborHTMLParser(SEAM.join(markups)).text().split(SEAM)
    return texts if len(texts) == len(markups) else [LexborHTMLParser(markup).text() for markup in markups]


def excerpts(text: str) -> list[str]:
    """A web snippet cut where the engine left text out, so that no match spans a gap."""
    line = " ".join(text.split())
    return AFTER_ELLIPSIS.split(line) if "..." in line or "…" in line else [line]


def checked_answer(
    phrase: str, pages: Sequence[Page], limit: int, *, total: int | None, exact: bool, punctuation: bool = False
) -> Answer:
    """The sentences that really hold the phrase, and as much of the service's total as they bear out.

    `exact` says that the service counts exactly, and `punctuation` that it matches punctuation.
    """
    symbols = any(unicodedata.category(letter)[0] == "S" or letter in "#%&@*" for letter in phrase)
    found = _holding(pages, phrase, punctuation or symbols)
    holding = sum(map(bool, found))
    lacking = sum(any(page.fragments) for page in pages) - holding
    # Every page gives one sentence before any gives a second.
    snippets = [snippet for snippet in chain(*zip_longest(*found)) if snippet][:limit]

    if total is None or total < holding or lacking > holding or (lacking and total <= len(pages)):
        return Answer("at_least", holding, snippets)
    if not exact and not holding:
        return Answer("at_least", 0)
    # A service that ignores punctuation counts "C++" as "c", and "tin, lead" as "tin lead".
    differs = not phrase.replace(" ", "").isalnum() and any(page and not any(page.values()) for page in found)
    blurred = not punctuation and (total > holding if symbols else differs)
    return Answer("exact" if exact and not lacking and not blurred else "estimate", total, snippets)


def _holding(pages: Sequence[Page], phrase: str, punctuation: bool) -> list[dict[Snippet, bool]]:
    """Each page's sentences that hold the phrase, and whether they hold it with its own punctuation."""
    tokens = f" {' '.join(tokenize(phrase))} "
    words = PUNCTUATION.sub("", tokens)
    owners = [number for number, page in enumerate(pages) for _ in page.fragments]
    found: list[dict[Snippet, bool]] = [{} for _ in pages]
    for origin, written, folded in folded_sentences([fragment for page in pages for fragment in page.fragments]):
        exactly = tokens in folded
        if exactly or (not punctuation and words != " " and words in PUNCTUATION.sub("", folded)):
            _, title, url = pages[owners[origin]]
            found[owners[origin]][Snippet(written, title, url)] = exactly
    return found
