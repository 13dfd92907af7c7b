"""Which contexts of a phrase are worth asking for, and which phrases in the answers are worth a closer look."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Sample
from webmine.evidence.boundaries import BOUNDARY
from webmine.evidence.evidence import read_inventory, read_page
from webmine.evidence.hits import count_hits
from webmine.evidence.inventory import Inventory, find_terms
from webmine.evidence.links import GROUPS, template_groups
from webmine.evidence.matching import match_templates
from webmine.evidence.patterns import compile_patterns
from webmine.evidence.slots import Page
from webmine.evidence.text import Workers, fresh_sentences, portions
from webmine.gather.links import Tokens
from webmine.language import Language
from webmine.records import Snippet
from webmine.text import join_tokens
from webmine.text.passages import Passages

REACH = 3  # tokens that a context may take to get to a content word
MOST_CANDIDATES = 200
TUNE = dict(rarity=1.0, freq=0.5, hit=1.0, ctx=0.5, single=1.0, tie=0.5, bare=1.0)


class Context(NamedTuple):
    words: Tokens
    is_left: bool  # the phrase comes after these words


class Subject(NamedTuple):
    """A phrase, with the contexts that were asked for it."""

    phrase: str
    contexts: Sequence[Context]


class Skim(NamedTuple):
    inventory: Inventory
    seen: np.ndarray  # each term's occurrences
    fills: csr_array  # context × term
    ties: csr_array  # term × term: template hits, either way round


def specific_contexts(forms: Sequence[Tokens], snippets: Sequence[Snippet], language: Language) -> list[Context]:
    """The words from a phrase out to the nearest content word, on either side: those that recur first."""
    passages, _ = Passages.from_texts(dict.fromkeys(snippet.text for snippet in snippets))
    ids, words = passages.ids, passages.words
    numbers = dict(zip(words, range(len(words)), strict=True))
    seen: Counter[Context] = Counter()
    for form in dict.fromkeys(forms):
        starts = np.arange(len(ids) - len(form))
        for offset, token in enumerate(form):
            starts = starts[ids[starts + offset] == numbers.get(token, -1)]
        for start in starts.tolist():
            before, after = ids[max(0, start - REACH) : start][::-1], ids[start + len(form) :][:REACH]
            seen.update(Context(run[::-1], True) for run in _to_content([words[n] for n in before], language))
            seen.update(Context(run, False) for run in _to_content([words[n] for n in after], language))

    def worth(context: Context) -> float:
        content = context.words[0 if context.is_left else -1]
        return seen[context] * (TUNE["bare"] if len(context.words) == 1 else 1) + min(len(content), 12) / 20

    return sorted(seen, key=worth, reverse=True)


def _to_content(tokens: Sequence[str], language: Language) -> Iterator[Tokens]:
    for length, token in enumerate(tokens, 1):
        if not token.isalpha():
            return
        if not language.is_function_word(token):
            yield tuple(tokens[:length])
            return


def rank_candidates(subjects: Sequence[Subject], snippets: Sequence[Snippet], language: Language) -> list[list[str]]:
    """For each subject, the phrases that fill its contexts or share a template with it, the likeliest first."""
    phrases = [subject.phrase for subject in subjects]
    contexts = list(dict.fromkeys(context for subject in subjects for context in subject.contexts))
    inventory, seen, fills, ties = _skim(snippets, language, phrases, contexts)
    row_of = {context: row for row, context in enumerate(contexts)}
    ranked = []
    for subject, term in zip(subjects, inventory.find(phrases), strict=True):
        own = fills[[row_of[context] for context in subject.contexts]]
        own.data = own.data ** TUNE["ctx"]
        shared = own.sum(axis=0) - TUNE["single"] * (own.max(axis=0).toarray().ravel() if own.shape[0] else 0)
        tied = ties[[term]].toarray()[0] ** TUNE["tie"]
        scores = (shared + 4 * TUNE["hit"] * tied) / (seen + 10) ** TUNE["freq"]
        scores[inventory.stems == inventory.stems[term]] = 0
        ranked.append(_best(scores, inventory))
    return ranked


def rank_seeds(snippets: Sequence[Snippet], language: Language) -> list[str]:
    """The phrases that templates tie to most others, for their frequency."""
    inventory, seen, _, ties = _skim(snippets, language, (), ())
    return _best(np.diff(ties.indptr) / np.sqrt(seen + 10), inventory)


def _best(scores: np.ndarray, inventory: Inventory) -> list[str]:
    best = np.argsort(-scores, kind="stable")[:MOST_CANDIDATES]
    return [inventory.key(term) for term in best[scores[best] > 0].tolist()]


def _skim(snippets: Sequence[Snippet], language: Language, wanted: Sequence[str], contexts: Sequence[Context]) -> Skim:
    """The first stages of reading Evidence, which are the cheap ones."""
    text, workers = Sample(snippets), Workers()
    fresh = fresh_sentences(text, workers)
    inventory = read_inventory(text, fresh, language, wanted, workers)
    vocabulary, size = inventory.vocabulary, len(inventory)
    patterns = compile_patterns(language, vocabulary)
    seen, fills, ties = np.zeros(size), csr_array((len(contexts), size)), csr_array((size, size))
    for portion in portions(text, fresh, vocabulary.translate(text.words)):
        page = read_page(portion, vocabulary.traits, inventory.lookup)
        seen += np.bincount(page.found.term, minlength=size)
        fills += _fills(page, inventory, contexts)
        hits = count_hits(match_templates(page, patterns), 0)
        hits = hits.take(hits.whole & (template_groups(language)[hits.template] != GROUPS.index("unconfirmed")))
        ties += csr_array((hits.count, (hits.x, hits.y)), (size, size))
    return Skim(inventory, seen, fills, csr_array(ties + ties.T))


def _fills(page: Page, inventory: Inventory, contexts: Sequence[Context]) -> csr_array:
    """Context × term: how often the term stands in the context's open slot and ends on a boundary."""
    phrases = [join_tokens(context.words) for context in contexts]
    anchors = inventory.extended(inventory.vocabulary, phrases)
    places, terms, strength = find_terms(page.tokens, page.traits, anchors.lookup), page.found, page.tokens.strength

    def at(rows: np.ndarray, positions: np.ndarray, size: int, weights: np.ndarray) -> csr_array:
        return csr_array((weights.astype(np.float32), (rows, positions)), (size, len(strength)))

    ids, left = anchors.find(phrases), np.array([context.is_left for context in contexts], bool)[:, None]
    wanted = np.isin(places.term, ids)
    after = at(places.term, places.end, len(anchors), wanted)[ids]
    before = at(places.term, places.start, len(anchors), wanted)[ids]
    starting = at(terms.term, terms.start, len(inventory), strength[terms.end] >= BOUNDARY)
    ending = at(terms.term, terms.end, len(inventory), np.ones(len(terms.term)))
    return csr_array((after @ starting.T).multiply(left) + (before @ ending.T).multiply(~left))
