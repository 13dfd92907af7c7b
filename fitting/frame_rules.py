"""Fit the weights of the rules between frames, and print them. Do it again when the verdict model changes.

    python -m fitting.frame_rules run.db

frame_rules.tsv holds model-labelled candidates for 60 common frames, which the sample in results/ leaves out.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from webmine.progress import silent
from webmine.session import Session
from webmine.session.evidence import finished_evidence
from webmine.structure.frames.paraphrases import LEAST_SCORE, shortlist
from webmine.structure.frames.slots import Slots
from webmine.structure.syntax import second_reading
from webmine.verdicts.support import ranks

LABELS = Path(__file__).with_suffix(".tsv")
UNLABELLED = 0.05  # the weight, as a wrong rule, of a candidate that ranked too low to get a label
PENALTY = 2
FOLDS = 6


def labelled(slots: Slots) -> Iterator[tuple[tuple[int, int], bool]]:
    frames = slots.frames
    wordings = slots.written(frames.wording, frames.slots[frames.wording_frame])
    numbers = dict(reversed([*zip(wordings, frames.wording_frame.tolist(), strict=True)]))
    numbers |= {text.translate(str.maketrans("XY", "YX")): frame + slots.size for text, frame in numbers.items()}
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["frame"] in numbers and row["alternative"] in numbers:
                yield (numbers[row["frame"]], numbers[row["alternative"]]), row["model_label"] == "right"


def fit(features: np.ndarray, right: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-9
    scaled = np.c_[(features - mean) / spread, np.ones(len(features))]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, penalised = scaled @ weights, np.r_[weights[:-1], 0]
        value = weight @ (np.logaddexp(0, logits) - right * logits) + PENALTY * penalised @ penalised
        return value, scaled.T @ (weight * (expit(logits) - right)) + 2 * PENALTY * penalised

    *weights, bias = minimize(loss, np.zeros(scaled.shape[1]), jac=True, method="L-BFGS-B").x
    return weights / spread, bias - weights @ (mean / spread)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session")
    with Session(parser.parse_args().session) as session:
        stored = finished_evidence(session)
        evidence = stored.load()
        slots = Slots(evidence, second_reading(stored, evidence, None, None, silent).frames)
    labels, (a, b, named) = dict(labelled(slots)), shortlist(slots)
    rows = np.flatnonzero(np.isin(a, [frame for frame, _ in labels]))
    a, features = a[rows], np.column_stack([*named.values()]).astype(float)[rows]
    known = [labels.get(pair) for pair in zip(a.tolist(), b[rows].tolist(), strict=True)]
    right, weight = (
        np.array([label is True for label in known]),
        np.array([UNLABELLED if k is None else 1 for k in known]),
    )

    fold, scores = np.unique(a, return_inverse=True)[1] % FOLDS, np.zeros(len(a))
    for held in (fold == number for number in range(FOLDS)):
        weights, bias = fit(features[~held], right[~held], weight[~held])
        scores[held] = expit(features[held] @ weights + bias)
    order = np.lexsort((-scores, a))
    top = order[(ranks(a[order]) < 5) & (scores[order] >= LEAST_SCORE)]
    print(f"# Cross-validated: {right[top].sum()} of {len(top)} right, {np.sum(weight[top] < 1)} without a label")
    weights, bias = fit(features, right, weight)
    print(f"BIAS = {bias:.2f}\nWEIGHTS = {{")
    print(*(f'    "{name}": {value:.2f},' for name, value in zip(named, weights, strict=True)), "}", sep="\n")


if __name__ == "__main__":
    main()
