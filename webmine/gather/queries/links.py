"""Templates as a planner sees them: only the words that stand between the two slots.

A query for "hot or cold" also finds every "either hot or cold", so many templates share one link.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from webmine.language import Language, Template, load_language
from webmine.records import Relation, converse
from webmine.text import tokenize

Tokens = tuple[str, ...]

X, Y = "xqq", "yqq"  # stand-ins for the phrases


class Link(NamedTuple):
    left_plural: bool
    words: Tokens
    right_plural: bool
    relations: frozenset[Relation] = frozenset()  # what the right phrase may be to the left one
    weight: float = 0  # a guess at how often text has it, from 1 down


@lru_cache(4)
def links_of(language: Language, punctuation: bool) -> list[Link]:
    """The most productive first: the short ones, from the first templates of a family, in their plainest wording.

    A user's own templates count as short and first. For a source that ignores `punctuation`, links that differ only in
    it are one, and a bare mark leaves no words.
    """
    relations: defaultdict[Link, set[Relation]] = defaultdict(set)
    weights: defaultdict[Link, float] = defaultdict(float)
    earlier: Counter[str] = Counter()
    built_in = set(load_language().templates)
    for template in language.templates:
        if template.relation == "unconfirmed" or template.against:
            continue
        earlier[template.family] += 1
        wordings: dict[Tokens, int] = {}
        for link, relation, length in _links_in(template, language):
            link = link if punctuation else link._replace(words=tuple(filter(str.isalnum, link.words)))
            wording = wordings.setdefault(link.words, len(wordings))
            mixed = template.relation != "broader" and link.left_plural != link.right_plural
            relations[link].add(relation)
            rank = length * (wording + earlier[template.family]) if template in built_in else 1 + wording
            weights[link] += 1 / (rank * (1 + 3 * mixed))
    best = max(weights.values(), default=1)
    links = [link._replace(relations=frozenset(relations[link]), weight=weights[link] / best) for link in weights]
    return sorted(links, key=lambda link: -link.weight)


def templates_digest(language: Language) -> str:
    """Changes when other queries would be asked."""
    links = sorted(link[:3] for link in links_of(language, True))
    return blake2b(repr(links).encode(), digest_size=4).hexdigest()


def _links_in(template: Template, language: Language) -> Iterator[tuple[Link, Relation, int]]:
    """Each wording's link, relation and length. An article before the right phrase appears in all its forms."""
    articles = sorted(language.inflection.articles.values())
    for query in language.filled(template, X, Y):
        tokens = tokenize(query)
        slots = [i for i, token in enumerate(tokens) if token.startswith((X, Y))]
        if len(slots) == 2:  # Not so where a list's open slot stands between them.
            left, *words, right = tokens[slots[0] : slots[1] + 1]
            relation = template.relation if left.startswith(X) else converse(template.relation)
            for last in articles if words[-1] in articles else words[-1:]:
                yield Link(left not in (X, Y), (*words[:-1], last), right not in (X, Y)), relation, len(tokens) - 2
