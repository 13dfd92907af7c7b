"""The kinds of Evidence that the model must hold on: a whole corpus, small parts of it, and what queries bring back."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

import webmine
from fitting.wordnet import WordNet, held_out
from webmine.corpus import Index
from webmine.evidence import Evidence, Sample, read_evidence
from webmine.gather.replay import findings_of_visits
from webmine.language import Language
from webmine.session import Session
from webmine.session.answers import Answers
from webmine.session.frontier import Frontier
from webmine.workers import open_executor

Fitted = tuple[str, Evidence]

PART_TOKENS = (4_000_000, 1_200_000, 1_200_000, 300_000, *[40_000] * 6, *[10_000] * 16)
CRAWL_SIZES = (30, 10, 3, 3, 1, 1)  # visits that are read together
QUERIES_A_SEED = 200
HANDFULS = 600


def whole(index: Index, language: Language) -> Evidence:
    with open_executor() as executor:
        return read_evidence(index, language, executor=executor)


def parts(index: Index, language: Language) -> Iterator[Fitted]:
    """Runs of consecutive sentences, spread over the corpus."""
    for number, tokens in enumerate(PART_TOKENS):
        size = min(index.sentences, tokens * index.sentences // index.tokens)
        start = int((index.sentences - size) * ((number + 1) * 0.618 % 1))
        yield "small corpora", read_evidence(Sample(index.quotes(np.arange(start, start + size))), language)


def handfuls(index: Index, evidence: Evidence, wordnet: WordNet) -> Iterator[Fitted]:
    """What `verify` gathers on a rare pair in a new session: a hit, and a few more sentences for each phrase."""
    hits, random = evidence.reading.hits, np.random.default_rng(0)
    keys = [evidence.inventory.key(term) for term in range(len(evidence))]
    usable = np.array([not held_out(key) and (key, False) in wordnet.senses for key in keys])
    hits = hits.take(hits.whole & usable[hits.x] & usable[hits.y])
    rarity = np.bincount(hits.template)[hits.template] ** -0.6  # "X and Y" would be most of them.
    for row in random.choice(len(hits.keys), HANDFULS, replace=False, p=rarity / rarity.sum()):
        hit = hits.take([row])
        phrases = [keys[hit.x[0]], keys[hit.y[0]]]
        others = (index.search([phrase], int(2 ** random.uniform(-0.5, 4)))[0].snippets for phrase in phrases)
        text = Sample([*index.quotes(hit.sentence), *chain(*others)])
        yield "handfuls", read_evidence(text, evidence.language, wanted=phrases)


def crawls(index: Index, path: Path, session: Path, language: Language, wordnet: WordNet) -> Iterator[Fitted]:
    """Visits to words of middling frequency that may be fitted on. The crawl is kept, and resumes if run again."""
    middling = np.flatnonzero((index.word_counts >= 50) & (index.word_counts <= 10_000))
    odds = np.sqrt(index.word_counts[middling])
    drawn = np.random.default_rng(0).choice(middling, len(middling) // 4, replace=False, p=odds / odds.sum())
    words = (index.words[word] for word in drawn)
    seeds = [word for word in words if (word, False) in wordnet.senses and not held_out(word)][: sum(CRAWL_SIZES)]
    webmine.crawl(session, seeds, source=path, max_queries=QUERIES_A_SEED * len(seeds))
    with Session(session) as opened:
        (answers,) = Answers.all(opened)
        visits = [visit for visit in Frontier(answers).visits() if visit.state == "visited"]
        for size, end in zip(CRAWL_SIZES, np.cumsum(CRAWL_SIZES), strict=True):
            if group := visits[end - size : end]:
                phrases, text = [visit.phrase for visit in group], Sample(findings_of_visits(answers, group).snippets)
                yield "crawls", read_evidence(text, language, wanted=phrases)
