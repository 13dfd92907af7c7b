"""Evidence: all that a text says about its terms, read in stages that can each be kept."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from webmine.evidence import windows as w
from webmine.evidence.boundaries import mark
from webmine.evidence.contexts import FRAMES, SYNTAX, TOPIC, Contexts, weigh_contexts
from webmine.evidence.hits import Hits, count_hits, merge_hits
from webmine.evidence.inventory import Inventory, Lookup, find_terms, take_inventory
from webmine.evidence.kinds import NOMINAL
from webmine.evidence.links import Links, link_terms
from webmine.evidence.matching import match_templates
from webmine.evidence.neighbours import Neighbours, find_neighbours
from webmine.evidence.patterns import Patterns, compile_patterns
from webmine.evidence.phrases import find_phrases
from webmine.evidence.slots import Page
from webmine.evidence.spaces import Space, learn_space
from webmine.evidence.spellings import Spellings, spell_terms
from webmine.evidence.text import Portion, Text, Workers, fresh_sentences, pieces, portions
from webmine.evidence.vocabulary import Traits, Vocabulary, learn_vocabulary
from webmine.language import Language
from webmine.progress import Progress, silent
from webmine.text import join_tokens

T = TypeVar("T")
Keep = Callable[[str, Callable[[], Any]], Any]  # gives a stage's stored result, or else computes and stores it

SYNTAX_RANK, TOPIC_RANK = 320, 128
MORE_TEXT = 1 << 31  # where the sentence numbers of a text that was added later start


def recompute(stage: str, compute: Callable[[], T]) -> T:
    return compute()


@dataclass
class Reading:
    """What one pass over the text gives."""

    usage: np.ndarray
    hits: Hits
    syntax: Contexts
    topic: Contexts
    frames: Contexts


@dataclass
class Likeness:
    syntax: Space
    topic: Space
    neighbours: Neighbours


# Each stage with the type of its result. All but the first make up Evidence.
STAGES = {
    "sentences": list[np.ndarray],
    "inventory": Inventory,
    "reading": Reading,
    "likeness": Likeness,
    "links": Links,
    "counts": np.ndarray,
}


@dataclass
class Evidence:
    language: Language
    inventory: Inventory
    reading: Reading
    likeness: Likeness
    links: Links
    counts: np.ndarray  # of each term, as the source gave it or else as it was seen

    def __len__(self) -> int:
        return len(self.inventory)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.inventory.vocabulary

    @cached_property
    def seen(self) -> np.ndarray:
        """How often each term occurs in the distinct sentences that were read."""
        return self.reading.usage[:, w.SEEN].copy()

    @cached_property
    def named(self) -> np.ndarray:
        """Whether each term is mostly written as a name."""
        return self.reading.usage[:, w.NAMED] > 0.6 * self.seen

    @cached_property
    def spellings(self) -> Spellings:
        return spell_terms(self.inventory)

    def spelling(self, term: int) -> str:
        """The term in its usual case."""
        vocabulary, words = self.vocabulary, self.inventory.words(term)
        named = self.named[term]
        tokens: list[str] = []
        for at, word in enumerate(words):
            # In a name, any content word that starts a word has a capital; elsewhere only one that nearly always does.
            starts = vocabulary.traits.kind[word] == NOMINAL and (at == 0 or tokens[-1] != "-")
            tokens.append(vocabulary.spelling(word, -1 if named and starts else 0.9 if len(words) > 1 else 0.6))
        return join_tokens(tokens)


def least_count(tokens: int) -> int:
    """How often a term must occur to enter the inventory: once in an article, ten times in 80 million tokens."""
    return round(1 + (tokens / 1e6) ** 0.5)


def read_evidence(
    text: Text,
    language: Language,
    *,
    wanted: Sequence[str] = (),
    counts: Mapping[str, int] | None = None,
    executor: Executor | None = None,
    keep: Keep = recompute,
    progress: Progress = silent,
) -> Evidence:
    """The `wanted` phrases join the inventory however rare they are. `counts` are shown to users, never judged."""
    workers = Workers(executor, progress)
    fresh = keep("sentences", lambda: fresh_sentences(text, workers))
    inventory = keep("inventory", lambda: read_inventory(text, fresh, language, wanted, workers))
    parts = portions(text, fresh, inventory.vocabulary.translate(text.words))
    reading = keep("reading", lambda: _read(parts, inventory, language, workers))
    likeness = keep("likeness", lambda: _liken(inventory, reading, progress))
    progress("Smoothing over neighbours", 0, 1)
    links = keep("links", lambda: link_terms(inventory, reading.hits, likeness.neighbours, likeness.topic, language))
    progress("Smoothing over neighbours", 1, 1)
    shown = keep("counts", lambda: _counts(inventory, reading, counts or {}))
    return Evidence(language, inventory, reading, likeness, links, shown)


def read_inventory(
    text: Text, fresh: Sequence[np.ndarray], language: Language, wanted: Sequence[str], workers: Workers
) -> Inventory:
    """The first stage alone: words with their traits, which give boundaries, and phrases."""
    least = least_count(int(np.sum(text.word_counts)))
    vocabulary = learn_vocabulary(text, fresh, language, wanted, max(1, least // 3), workers)
    parts = portions(text, fresh, vocabulary.translate(text.words))
    phrases = find_phrases(parts, vocabulary.traits, language, least, workers)
    return take_inventory(vocabulary, *phrases, least).extended(vocabulary, wanted)


def extend_evidence(
    evidence: Evidence, text: Text, wanted: Sequence[str], *, same_source: bool, afresh: bool = False
) -> Evidence:
    """Evidence with more text read into it, whose sentences are numbered from `MORE_TEXT`.

    New terms get contexts, weighted against the old. From the same source only the new terms' hits are taken, as the
    rest are counted already. From another, a wanted pair's hits replace the old: two sources are never added.
    `afresh` makes every wanted phrase a new term, for Evidence that saw too little of them.
    """
    workers, language, old = Workers(), evidence.language, len(evidence)
    fresh = fresh_sentences(text, workers)
    vocabulary = evidence.vocabulary.extended(learn_vocabulary(text, fresh, language, wanted, 1, workers))
    inventory = evidence.inventory.extended(vocabulary, wanted, afresh)
    parts = portions(text, fresh, vocabulary.translate(text.words), MORE_TEXT)
    more, known = _read(parts, inventory, language, workers, evidence.reading), evidence.reading
    if same_source:
        hits = [known.hits, more.hits.take(np.maximum(more.hits.x, more.hits.y) >= old)]
    else:
        terms = inventory.find(wanted)
        found = more.hits.take(np.isin(more.hits.x, terms) & np.isin(more.hits.y, terms))
        hits = [known.hits.take(~np.isin(known.hits.pairs, found.pairs)), found]
    views = (getattr(known, view).followed_by(getattr(more, view)) for view in ("syntax", "topic", "frames"))
    reading = Reading(np.r_[known.usage, more.usage], merge_hits(hits), *views)
    syntax, topic = (
        evidence.likeness.syntax.with_rows(more.syntax.weights),
        evidence.likeness.topic.with_rows(more.topic.weights),
    )
    neighbours = evidence.likeness.neighbours.followed_by(find_neighbours(_joint(syntax, topic), np.arange(old), old))
    return replace(
        evidence,
        inventory=inventory,
        reading=reading,
        likeness=Likeness(syntax, topic, neighbours),
        links=link_terms(inventory, reading.hits, neighbours, topic, language),
        counts=np.r_[evidence.counts, np.round(more.usage[:, w.SEEN]).astype(np.int64)],
    )


def read_pages(portion: Portion, traits: Traits, lookup: Lookup) -> Iterator[tuple[Page, int]]:
    """A portion piece by piece, with boundaries marked and terms found, and the number of each one's first sentence."""
    for ids, flags, first_sentence in pieces(portion):
        tokens = mark(ids, flags, traits)
        yield Page(tokens, find_terms(tokens, traits, lookup), traits), first_sentence


def _read(
    parts: Sequence[Portion], inventory: Inventory, language: Language, workers: Workers, known: Reading | None = None
) -> Reading:
    """Hits for all terms, and contexts for those that are not `known`."""
    traits, first = inventory.vocabulary.traits, len(known.usage) if known else 0
    share = w.window_shares(inventory.expected, first)
    work = partial(_read_portion, traits, inventory.lookup, compile_patterns(language, inventory.vocabulary), share)
    usage, hits, loose = np.zeros((len(inventory), w.USAGES), np.float32), [], []
    for portion_hits, portion_windows, portion_usage in workers.map("Reading contexts and templates", work, parts):
        usage += portion_usage
        hits.append(portion_hits)
        loose.append(portion_windows)
    windows = w.group_windows(loose, len(inventory))
    windows.offsets = windows.offsets[first:]
    views: list[Contexts] = []
    for name, view in ("syntax", SYNTAX), ("topic", TOPIC), ("frames", FRAMES):
        workers.progress("Weighing contexts", len(views), 3)
        views.append(weigh_contexts(windows, view, traits.lemma, getattr(known, name, None)))
    workers.progress("Weighing contexts", 3, 3)
    return Reading(usage[first:], merge_hits(hits), *views)


def _read_portion(
    traits: Traits, lookup: Lookup, patterns: Patterns, share: np.ndarray, portion: Portion
) -> tuple[Hits, w.Loose, np.ndarray]:
    usage, matches, windows = np.zeros((len(share), w.USAGES), np.float32), [], []
    for page, first_sentence in read_pages(portion, traits, lookup):
        matches.append(match_templates(page, patterns) + np.array([0, first_sentence]))
        windows.append(w.read_windows(page, share, first_sentence, usage))
    terms, words, sentences = map(np.concatenate, zip(*windows, strict=True))
    return count_hits(np.concatenate(matches)), (terms, words, sentences), usage


def _counts(inventory: Inventory, reading: Reading, given: Mapping[str, int]) -> np.ndarray:
    counts = np.round(reading.usage[:, w.SEEN]).astype(np.int64)
    for term, count in zip(inventory.find(given).tolist(), given.values(), strict=True):
        if term >= 0:
            counts[term] = max(counts[term], count)
    return counts


def _liken(inventory: Inventory, reading: Reading, progress: Progress) -> Likeness:
    progress("Finding neighbours", 0, 2)
    seen, named = reading.usage[:, w.SEEN], reading.usage[:, w.NAMED]
    priority = (seen - 0.95 * named) / np.diff(inventory.offsets) ** 2
    syntax = learn_space(reading.syntax.weights, SYNTAX_RANK, priority)
    topic = learn_space(reading.topic.weights, TOPIC_RANK, seen)
    progress("Finding neighbours", 1, 2)
    common = (seen >= np.median(np.r_[seen, 1])) | (priority >= np.median(np.r_[priority, 1]) * 2)
    neighbours = find_neighbours(_joint(syntax, topic), np.flatnonzero(common))
    progress("Finding neighbours", 2, 2)
    return Likeness(syntax, topic, neighbours)


def _joint(syntax: Space, topic: Space) -> np.ndarray:
    """Vectors whose product is a mean of the two similarities."""
    joint = np.concatenate([syntax.vectors, topic.vectors], axis=1, dtype=np.float32)
    joint *= np.repeat(np.sqrt([0.6, 0.4], dtype=np.float32), [syntax.vectors.shape[1], topic.vectors.shape[1]])
    return joint
