"""Fits the output for phrases with function words, on the model-labelled pairs in linking_pairs.tsv.

The pairs are candidates from a whole corpus, with no held-out term and none from a test set.
"""

import csv
from pathlib import Path

import numpy as np

from webmine.evidence import Evidence
from webmine.verdicts.features import Features
from webmine.verdicts.linking import LINKING_WEIGHTS, orderless

PAIRS = Path(__file__).with_name("linking_pairs.tsv")
PENALTY = 20.0


def fit_linking(evidence: Evidence) -> None:
    """Logistic regression by Newton's method, on the pairs whose terms the Evidence has."""
    with PAIRS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, dialect="excel-tab"))[1:]
    terms = evidence.inventory.find(phrase for row in rows for phrase in row[:2]).reshape(-1, 2)
    known = (terms >= 0).all(axis=1)
    truth = np.array([label == "equivalent" for *_, label in rows])[known]
    inputs = orderless(*Features(evidence)(*terms[known].T))
    mean, scale = inputs.mean(axis=0), 1 / (inputs.std(axis=0) + 0.05)
    mean[-1], scale[-1] = 0, 5  # The constant is barely penalised.
    standard, weights = (inputs - mean) * scale, np.zeros(inputs.shape[1])
    for _ in range(10):
        chance = 1 / (1 + np.exp(-standard @ weights))
        curvature = (standard.T * chance * (1 - chance)) @ standard + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, standard.T @ (chance - truth) + PENALTY * weights)
    weights *= scale
    weights[-1] -= mean @ weights
    np.save(LINKING_WEIGHTS, weights)
