"""The planner against filling every template for every candidate.

python benchmarks/crawl_planner.py opensearch+http://127.0.0.1:9200/corpus seeds.txt
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from pathlib import Path

from crawl_tools import read_seeds, save

import webmine
from webmine.gather.queries.findings import Findings
from webmine.gather.replay import findings_of_visits
from webmine.gather.visits.judging import Judged, judge_findings
from webmine.language import Language, load_language
from webmine.records import DEFAULT_MIN_SCORE
from webmine.session import Session
from webmine.session.answers import Answers
from webmine.session.frontier import Frontier
from webmine.sources import open_source
from webmine.verdicts import STATUSES

CANDIDATES, SNIPPETS = 30, 20


def best_pairs(judged: Judged) -> list[tuple[str, str]]:
    """Each seed with the candidates that are likeliest to be related to it."""
    key, verdicts, taken, pairs = judged.evidence.inventory.key, judged.verdicts, Counter(), []
    for seed, other in verdicts.pairs[verdicts.probabilities[:, -1].argsort()].tolist():
        taken[seed] += 1
        if taken[seed] <= CANDIDATES:
            pairs.append((key(seed), key(other)))
    return pairs


def every_template(language: Language, x: str, y: str) -> set[str]:
    """Each template both ways round, but only in two of its many wordings: the first and the shortest."""
    asked = [template for template in language.templates if template.relation != "unconfirmed" and not template.against]
    filled = [language.filled(template, *pair) for template in asked for pair in ((x, y), (y, x))]
    return {query for queries in filled for query in (queries[0], min(queries, key=len))}


async def search(spec: str, queries: list[str]) -> list:
    source, snippets = open_source(spec), []

    async def ask(share: list[str]) -> None:
        for start in range(0, len(share), 5_000):
            for answer in await source.search(share[start : start + 5_000], SNIPPETS):
                if answer.outcome == "failed":
                    raise SystemExit(answer.error)
                snippets.extend(answer.snippets)

    await asyncio.gather(*(ask(queries[n::4]) for n in range(4)))
    await source.close()
    return sorted(set(snippets))


def verified(judged: Judged, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], float]:
    terms = judged.evidence.inventory.find(phrase for pair in pairs for phrase in pair).reshape(-1, 2).tolist()
    found = judged.verdicts.take((judged.verdicts.status == STATUSES.index("verified")).nonzero()[0])
    scores = dict(zip(map(frozenset, found.pairs.tolist()), found.score.tolist(), strict=True))
    return {pair: scores[frozenset(both)] for pair, both in zip(pairs, terms, strict=True) if frozenset(both) in scores}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("seeds", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use only every nth seed")
    given = parser.parse_args()
    seeds, language = read_seeds(given.seeds, given.every), load_language()
    with tempfile.TemporaryDirectory() as folder:
        webmine.crawl(Path(folder, "run.db"), seeds, source=given.source, max_queries=200 * len(seeds))
        with Session(Path(folder, "run.db")) as session:
            (answers,) = Answers.all(session)
            visits = [visit for visit in Frontier(answers).visits() if visit.phrase in seeds]
            found, planned = findings_of_visits(answers, visits), len({q for visit in visits for q in visit.queries})
    judged = judge_findings(found, seeds, language)
    pairs = best_pairs(judged)
    ours = verified(judged, pairs)
    queries = sorted(set().union(*(every_template(language, *pair) for pair in pairs)))
    everything = Findings(found.snippets + asyncio.run(search(given.source, queries)), found.counts)
    theirs = verified(judge_findings(everything, seeds, language), pairs)
    groups = {"all": set(theirs), "at the default score": {p for p in theirs if theirs[p] >= DEFAULT_MIN_SCORE}}
    table = "\n".join(
        f"| {name} | {len(group):,} | {len(group & set(ours)):,} | {len(group & set(ours)) / len(group):.1%} |"
        for name, group in groups.items()
    )
    save(
        "crawl_planner",
        "The query planner",
        f"""
{len(seeds)} seeds on {given.source.partition("+")[0]}. The candidates are the {CANDIDATES} likeliest of each seed after
its visit: {len(pairs):,} pairs. The baseline fills each template with each pair, both ways round, in its first and its
shortest wording, and is judged on those hits together with all that the crawl read.

The seeds' visits took {planned:,} queries, finding the candidates included. The baseline's templates alone took
{len(queries):,}: **{len(queries) / planned:.0f}x** as many (target 5x).

| Pairs | The baseline verifies | The planner too | Kept (target 95%) |
|---|--:|--:|--:|
{table}
""",
    )


if __name__ == "__main__":
    main()
