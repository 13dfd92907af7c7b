"""Holding what a service claims against the text that it shows."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from webmine.records import Snippet
from webmine.sources.base import Answer
from webmine.text import find_phrase, sentences

AFTER_ELLIPSIS = re.compile(r"(?<=\.\.\.)|(?<=…)")


class Page(NamedTuple):
    """One search result: plain-text excerpts, which may or may not hold the phrase."""

    fragments: Sequence[str]
    title: str = ""
    url: str = ""


def plain_text(markup: str) -> str:
    """A snippet without its tags, unescaped once."""
    return LexborHTMLParser(markup).text()


def excerpts(text: str) -> list[str]:
    """A web snippet cut where the engine left text out, so that no match spans a gap."""
    return AFTER_ELLIPSIS.split(" ".join(text.split()))


def checked_answer(
    phrase: str, pages: Sequence[Page], limit: int, *, total: int | None, exact: bool, punctuation: bool = False
) -> Answer:
    """The sentences that really hold the phrase, and as much of the service's total as they bear out.

    `exact` says that the service counts exactly, and `punctuation` that it matches punctuation.
    """
    symbols = any(unicodedata.category(letter)[0] == "S" or letter in "#%&@*" for letter in phrase)
    found = [_snippets(page, phrase, punctuation or symbols) for page in pages]
    holding = sum(map(bool, found))
    lacking = sum(any(page.fragments) for page in pages) - holding
    # Every page gives one sentence before any gives a second.
    snippets = [snippet for snippet in chain(*zip_longest(*found)) if snippet][:limit]

    if total is None or total < holding or lacking > holding or (lacking and total <= len(pages)):
        return Answer("at_least", holding, snippets)
    if not exact and not holding:
        return Answer("at_least", 0)
    # A service that ignores punctuation counts "C++" as "c", and "tin, lead" as "tin lead".
    blurred = not punctuation and (total > holding if symbols else _punctuation_differs(phrase, found))
    return Answer("exact" if exact and not lacking and not blurred else "estimate", total, snippets)


def _punctuation_differs(phrase: str, found: list[list[Snippet]]) -> bool:
    if phrase.replace(" ", "").isalnum():
        return False
    return any(not any(find_phrase(snippet.text, phrase) for snippet in page) for page in found if page)


def _snippets(page: Page, phrase: str, punctuation: bool) -> list[Snippet]:
    texts = dict.fromkeys(sentence for fragment in page.fragments for sentence in sentences(fragment))
    return [Snippet(text, page.title, page.url) for text in texts if find_phrase(text, phrase, punctuation)]
