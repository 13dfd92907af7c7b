"""Fit the weights of the rules between frames, and print them. Do it again when the verdict model changes.

    python -m fitting.frame_rules run.db

frame_rules.tsv holds model-labelled candidates for 160 common frames, which the sample in results/ leaves out.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import logit

from fitting.logistic import fit, held_out_scores, print_weights
from webmine.progress import silent
from webmine.session import Session
from webmine.session.evidence import finished_evidence
from webmine.structure.frames.paraphrases import LEAST_SCORE, consensus, shortlist
from webmine.structure.frames.slots import Slots
from webmine.structure.syntax import second_reading
from webmine.verdicts.support import ranks

LABELS = Path(__file__).with_suffix(".tsv")
UNLABELLED = 0.05  # the weight, as a wrong rule, of a candidate that ranked too low to get a label


def labelled(slots: Slots) -> Iterator[tuple[tuple[int, int], bool]]:
    frames = slots.frames
    wordings = slots.written(frames.wording, frames.slots[frames.wording_frame])
    numbers = dict(reversed([*zip(wordings, frames.wording_frame.tolist(), strict=True)]))
    numbers |= {text.translate(str.maketrans("XY", "YX")): frame + slots.size for text, frame in numbers.items()}
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["frame"] in numbers and row["alternative"] in numbers:
                yield (numbers[row["frame"]], numbers[row["alternative"]]), row["model_label"] == "right"


def print_fit(slots: Slots) -> None:
    labels, (a, b, named) = dict(labelled(slots)), shortlist(slots)
    rows = np.flatnonzero(np.isin(a, [frame for frame, _ in labels]))
    known = [labels.get(pair) for pair in zip(a[rows].tolist(), b[rows].tolist(), strict=True)]
    right = np.array([label is True for label in known])
    weight = np.array([UNLABELLED if label is None else 1 for label in known])

    for prefix in "", "SECOND_":
        features = np.column_stack([*named.values()]).astype(float)
        scores = held_out_scores(features[rows], right, weight, a[rows])
        order = np.lexsort((-scores, a[rows]))
        top = order[(ranks(a[rows][order]) < 5) & (scores[order] >= LEAST_SCORE)]
        places, unlabelled = 5 * len(np.unique(a[rows])), np.sum(weight[top] < 1)
        print(f"# Cross-validated: {right[top].sum()} of {len(top)} right in {places} places, {unlabelled} unlabelled")
        weights, bias = fit(features[rows], right, weight)
        print_weights(named, weights, bias, prefix)
        # The second fit is given logits that saw no label of their frame.
        logits = features @ weights + bias
        logits[rows] = logit(scores)
        named = consensus(slots.size, a, b, logits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session")
    with Session(parser.parse_args().session) as session:
        stored = finished_evidence(session)
        evidence = stored.load()
        print_fit(Slots(evidence, second_reading(stored, evidence, None, None, silent).frames))


if __name__ == "__main__":
    main()
