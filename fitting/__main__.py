"""Refit the verdict model: python -m fitting INDEX --gold FOLDER"""

import argparse
from collections import defaultdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fitting import texts
from fitting.examples import Examples, gold_pairs, joined, make_examples
from fitting.training import predict, train
from fitting.wordnet import UNCONFIRMED, WordNet
from webmine.corpus import Index
from webmine.language import load_language
from webmine.records import RELATIONS
from webmine.verdicts.model import WEIGHTS, Model

MOST_EXAMPLES = {"whole corpus": 1_000_000, "small corpora": 40_000, "crawls": 25_000}  # from one text
BINS = (0.15, 0.3, 0.5, 0.7, 0.9, 1.01)


def calibration(model: Model, examples: Examples) -> str:
    """For candidates in each range of scores, the mean score and the share that WordNet confirms."""
    outputs = predict(model, examples)[:, :UNCONFIRMED]
    relation, score = outputs.argmax(axis=1), outputs.max(axis=1)
    right, bins = examples.targets[np.arange(len(score)), relation], np.digitize(score, BINS)
    lines = []
    for number, name in enumerate(RELATIONS[:UNCONFIRMED]):
        groups = (np.flatnonzero((relation == number) & (bins == n) & examples.proposed) for n in range(1, len(BINS)))
        means = [np.average([score[g], right[g]], 1, examples.weight[g]) for g in groups if len(g) >= 20]
        lines.append(f"  {name:<11}" + "  ".join(f"{said:.2f} -> {found:.2f}" for said, found in means))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting", description=__doc__)
    parser.add_argument("index", type=Path, help="an index of a large English corpus")
    parser.add_argument("--gold", type=Path, required=True, help="a folder of test sets, whose pairs are left out")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's data files")
    parser.add_argument("--crawl", type=Path, help="where to keep the crawl, or one to go on with")
    parser.add_argument(
        "--reserve", action="store_true", help="leave out the reserved terms, report on them, save nothing"
    )
    arguments = parser.parse_args()

    language, index = load_language(), Index(arguments.index)
    wordnet, gold = WordNet(arguments.wordnet, language), gold_pairs(arguments.gold)
    made, random = defaultdict(list), np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        crawls = texts.crawls(index, arguments.index, arguments.crawl or Path(folder, "crawl.db"), language, wordnet)
        for name, evidence in chain(crawls, texts.parts(index, language), texts.whole(index, language)):
            examples = make_examples(evidence, wordnet, gold)
            made[name].append(examples.take(random.permutation(len(examples.weight))[: MOST_EXAMPLES[name]]))
            print(f"{name}: {len(evidence):,} terms, {len(made[name][-1].weight):,} examples", flush=True)
    examples = joined([*chain.from_iterable(made.values())])
    if not arguments.reserve:
        train(examples).save(WEIGHTS)
        return
    model = train(examples.take(~examples.reserved))
    for name, parts in made.items():
        print(name, calibration(model, joined([part.take(part.reserved) for part in parts])), sep="\n")


if __name__ == "__main__":
    main()
