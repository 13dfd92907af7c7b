"""Refit the verdict model: python -m fitting INDEX --gold FOLDER"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fitting import texts
from fitting.examples import Examples, gold_pairs, joined, make_examples
from fitting.linking import fit_linking
from fitting.passes import Lesson, fit_passes
from fitting.training import predict
from fitting.wordnet import BROADER, NARROWER, UNCONFIRMED, WordNet
from webmine.corpus import Index
from webmine.language import load_language
from webmine.records import RELATIONS
from webmine.verdicts.forest import FOREST_WEIGHTS
from webmine.verdicts.model import FIRST_WEIGHTS, SECOND_WEIGHTS
from webmine.verdicts.weighing import blend

MOST_EXAMPLES = {"whole corpus": 1_000_000, "small corpora": 40_000, "crawls": 25_000, "handfuls": 200}  # from one text
BINS = (0.1, 0.2, 0.35, 0.5, 0.7, 1.01)
CALIBRATION = Path(__file__).parent.parent / "results" / "calibration.md"
REPORT = """\
# Calibration

Written by `python -m fitting`, from a model that was fitted without the reserved terms. Each cell takes the candidate
pairs that have a reserved term and a score in that range, and gives their mean score, then the share that WordNet
or a label confirms. Cells with under 20 pairs are empty. Pairs are weighted as in
[fitting](../docs/model.md#fitting-it-again).

| Evidence | Relation | 0.1 to 0.2 | 0.2 to 0.35 | 0.35 to 0.5 | 0.5 to 0.7 | 0.7 to 1 |
|---|---|---|---|---|---|---|
"""


def calibration(name: str, outputs: np.ndarray, examples: Examples) -> Iterator[str]:
    outputs = outputs[:, :UNCONFIRMED]
    relation, score = outputs.argmax(axis=1), outputs.max(axis=1)
    right, bins = examples.targets[np.arange(len(score)), relation], np.digitize(score, BINS)
    relation[relation == NARROWER] = BROADER
    for number in np.unique(relation):
        groups = (np.flatnonzero((relation == number) & (bins == n) & examples.proposed) for n in range(1, len(BINS)))
        means = [np.average([score[g], right[g]], 1, examples.weight[g]) if len(g) >= 20 else () for g in groups]
        if any(map(len, means)):
            cells = (", ".join(f"{mean:.2f}" for mean in cell) for cell in means)
            yield f"| {name} | {RELATIONS[number]} | {' | '.join(cells)} |\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting", description=__doc__)
    parser.add_argument("index", type=Path, help="an index of a large English corpus")
    parser.add_argument("--gold", type=Path, required=True, help="a folder of test sets, whose pairs are left out")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's data files")
    parser.add_argument("--crawl", type=Path, help="where to keep the crawl, or one to go on with")
    arguments = parser.parse_args()

    language, index = load_language(), Index(arguments.index)
    wordnet, gold = WordNet(arguments.wordnet, language), gold_pairs(arguments.gold)
    lessons, whole = [], texts.whole(index, language)
    fit_linking(whole)
    with TemporaryDirectory() as folder:
        for kind, evidence in chain(
            [("whole corpus", whole)],
            texts.parts(index, language),
            texts.crawls(index, arguments.index, arguments.crawl or Path(folder, "crawl.db"), language, wordnet),
            texts.handfuls(index, whole, wordnet),
        ):
            if made := make_examples(evidence, wordnet, gold, MOST_EXAMPLES[kind]):
                lessons.append(Lesson(kind, evidence, *made))
    print(f"{sum(len(lesson.pairs) for lesson in lessons):,} examples from {len(lessons):,} texts", flush=True)

    first, second, forest, _ = fit_passes(lessons, reserving=False)
    first.save(FIRST_WEIGHTS)
    second.save(SECOND_WEIGHTS)
    forest.save(FOREST_WEIGHTS)

    first, second, forest, reconsidered = fit_passes(lessons, reserving=True)
    aside = defaultdict(list)
    for lesson, again in zip(lessons, reconsidered, strict=True):
        examples = lesson.examples.take(again.reserved)
        if not len(examples.weight):
            continue
        later = (predict(model, again.take(again.reserved)) for model in (second, forest))
        aside[lesson.kind].append((blend(predict(first, examples), *later), examples))
    rows = []
    for kind, parts in aside.items():
        outputs, examples = zip(*parts, strict=True)
        rows += calibration(kind, np.concatenate(outputs), joined(examples))
    CALIBRATION.write_text(REPORT + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
