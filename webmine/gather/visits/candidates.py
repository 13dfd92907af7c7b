"""Which contexts of a phrase are worth asking for, and which phrases in the answers are worth a closer look."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from webmine.evidence import Sample
from webmine.evidence.boundaries import BOUNDARY
from webmine.evidence.evidence import least_count, read_pages
from webmine.evidence.hits import count_hits
from webmine.evidence.inventory import Inventory, find_terms, take_inventory
from webmine.evidence.links import GROUPS, template_groups
from webmine.evidence.matching import match_templates
from webmine.evidence.patterns import compile_patterns
from webmine.evidence.phrases import find_phrases
from webmine.evidence.slots import Page
from webmine.evidence.text import Workers, fresh_sentences, portions
from webmine.evidence.vocabulary import learn_vocabulary
from webmine.gather.queries.links import Tokens
from webmine.language import Language
from webmine.records import Snippet
from webmine.text import join_tokens
from webmine.text.passages import Passages

REACH = 3  # tokens that a context may take to get to a content word
MOST_CANDIDATES, COMMON_TERMS = 200, 1_000
TIE_WEIGHT = 4  # A template hit counts as so many shared contexts.
RARE = 7e-5  # the share of a text's tokens below which a phrase's rarity no longer speaks for it


class Context(NamedTuple):
    words: Tokens
    is_left: bool  # the phrase comes after these words


class Subject(NamedTuple):
    """A phrase, with the contexts that were asked for it and their counts."""

    phrase: str
    contexts: Mapping[Context, int]


def specific_contexts(forms: Sequence[Tokens], snippets: Sequence[Snippet], language: Language) -> list[Context]:
    """The words from a phrase out to the nearest content word, on either side: those that recur first."""
    spellings = list(map(join_tokens, forms))
    passages, _ = Passages.from_texts(_near(spellings, snippet.text) for snippet in snippets)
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
        return seen[context] + min(len(content), 12) / 20  # Long words are the rarer.

    return sorted(seen, key=worth, reverse=True)


def _near(spellings: Sequence[str], text: str) -> str:
    """Less of a text to tokenise: the stretch around the phrase, where a plain search can find it."""
    places = [at for spelling in spellings if (at := text.find(spelling)) >= 0]
    return text[max(0, min(places) - 50) : max(places) + len(spellings[-1]) + 50] if places else text


def _to_content(tokens: Sequence[str], language: Language) -> Iterator[Tokens]:
    for length, token in enumerate(tokens, 1):
        if not token.isalpha():
            return
        if not language.is_function_word(token):
            yield tuple(tokens[:length])
            return


class Skim:
    """A text read only as far as boundaries, fillers and template hits, which are the cheap stages of Evidence."""

    def __init__(self, snippets: Sequence[Snippet], language: Language, subjects: Sequence[Subject] = ()) -> None:
        self._text, workers, phrases = Sample(snippets), Workers(), [subject.phrase for subject in subjects]
        fresh, least = fresh_sentences(self._text, workers), 2 * least_count(self._text.word_counts.sum()) - 1
        vocabulary = learn_vocabulary(self._text, fresh, language, phrases, least, workers)
        parts = portions(self._text, fresh, vocabulary.translate(self._text.words))
        compounds = find_phrases(parts, vocabulary.traits, language, least, workers)
        self.inventory = take_inventory(vocabulary, *compounds, least).extended(vocabulary, phrases)

        contexts = list(dict.fromkeys(context for subject in subjects for context in subject.contexts))
        self._rows = {context: row for row, context in enumerate(contexts)}
        size, patterns, matches = len(self.inventory), compile_patterns(language, vocabulary), []
        slots = Slots(self.inventory, contexts)
        self._seen, self._fills = (
            np.full(size, 1 + RARE * self._text.word_counts.sum()),
            csr_array((len(contexts), size)),
        )
        for portion in parts:
            for page, first_sentence in read_pages(portion, vocabulary.traits, self.inventory.lookup):
                self._seen += np.bincount(page.found.term, minlength=size)
                self._fills += slots.fills(page)
                matches.append(match_templates(page, patterns) + np.array([0, first_sentence]))
        hits = count_hits(np.concatenate(matches))
        self._hits = hits.take(hits.whole & (template_groups(language)[hits.template] != GROUPS.index("unconfirmed")))
        ties = csr_array((self._hits.count, (self._hits.x, self._hits.y)), (size, size))
        self._ties = csr_array(ties + ties.T)

    def candidates(self, subject: Subject) -> list[str]:
        """The phrases that fill a subject's contexts or share a template with it, the likeliest first."""
        (term,) = self.inventory.find([subject.phrase])
        scores = TIE_WEIGHT * np.sqrt(self._ties[[term]].toarray()[0])
        if subject.contexts:
            fills = self._fills[[self._rows[context] for context in subject.contexts]]
            fills = fills.sqrt() * _specificity(subject)[:, None]
            scores += fills.sum(axis=0) - 0.7 * fills.max(axis=0).toarray().ravel()  # One context alone says little.
        scores[self.inventory.stems == self.inventory.stems[term]] = 0
        return self._best(scores / self._seen**0.55)

    def seeds(self) -> list[str]:
        """The phrases that templates tie to most others, for their frequency."""
        return self._best(np.diff(self._ties.indptr) / np.sqrt(self._seen))

    def quotes(self, phrases: Sequence[str]) -> list[Snippet]:
        """A sentence for each template that one of these phrases fills with another."""
        terms = self.inventory.find(phrases)
        about = np.isin(self._hits.x, terms) | np.isin(self._hits.y, terms)
        return self._text.quotes(np.unique(self._hits.sentence[about]).astype(np.int64))

    def common_terms(self) -> Inventory:
        """The commonest terms, with the traits that the whole text gave each word."""
        vocabulary, offsets = self.inventory.vocabulary, self.inventory.offsets[: COMMON_TERMS + 1]
        return Inventory(
            vocabulary, self.inventory.tokens[: offsets[-1]], offsets, self.inventory.expected[:COMMON_TERMS]
        )

    def _best(self, scores: np.ndarray) -> list[str]:
        best = np.argsort(-scores, kind="stable")[:MOST_CANDIDATES]
        return [self.inventory.key(term) for term in best[scores[best] > 0].tolist()]


def _specificity(subject: Subject) -> np.ndarray:
    """Weights with a mean of 1. Only the ratios of one source's counts matter, and with none all weigh the same."""
    counts = np.array([*subject.contexts.values()], float)
    weights = np.maximum(counts, max(np.quantile(counts, 0.25), 1)) ** -0.3
    return weights / weights.mean()


class Slots:
    """The open slots of some contexts. The contexts are found in a text as if they were terms."""

    def __init__(self, inventory: Inventory, contexts: Sequence[Context]) -> None:
        phrases = [join_tokens(context.words) for context in contexts]
        self._size, self._anchors = len(inventory), inventory.extended(inventory.vocabulary, phrases)
        self._terms = self._anchors.find(phrases)
        self._is_left = np.array([context.is_left for context in contexts], bool)[:, None]

    def fills(self, page: Page) -> csr_array:
        """Context × term: how often the term stands in the context's slot and ends on a boundary."""
        anchors, terms = find_terms(page.tokens, page.traits, self._anchors.lookup), page.found

        def places(rows: np.ndarray, positions: np.ndarray, size: int, chosen: np.ndarray | slice) -> csr_array:
            ones = np.ones(len(rows), np.float32)[chosen]
            return csr_array((ones, (rows[chosen], positions[chosen])), (size, len(page.tokens.ids)))

        wanted, closed = np.isin(anchors.term, self._terms), page.tokens.strength[terms.end] >= BOUNDARY
        after = places(anchors.term, anchors.end, len(self._anchors), wanted)[self._terms]
        before = places(anchors.term, anchors.start, len(self._anchors), wanted)[self._terms]
        following = after @ places(terms.term, terms.start, self._size, closed).T
        preceding = before @ places(terms.term, terms.end, self._size, slice(None)).T
        return csr_array(following * self._is_left + preceding * ~self._is_left)
