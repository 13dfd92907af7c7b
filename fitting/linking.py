"""Fits the output for phrases with function words, on the model-labelled pairs in linking_pairs.tsv."""

import numpy as np

from fitting.labels import labelled_pairs
from webmine.evidence import Evidence
from webmine.verdicts.features import Features
from webmine.verdicts.linking import LINKING_WEIGHTS, Linking

PENALTY = 20.0


def fit_linking(evidence: Evidence) -> None:
    """Logistic regression by Newton's method."""
    pairs, truth = labelled_pairs(evidence, "linking")
    inputs = Linking(Features(evidence, pairs)).inputs(*pairs.T)
    mean, scale = inputs.mean(axis=0), 1 / (inputs.std(axis=0) + 0.05)
    mean[-3:], scale[-3:] = 0, (30, 10, 5)  # The columns of derived pairs, and the constant, are barely penalised.
    standard, weights = (inputs - mean) * scale, np.zeros(inputs.shape[1])
    for _ in range(10):
        chance = 1 / (1 + np.exp(-standard @ weights))
        curvature = (standard.T * chance * (1 - chance)) @ standard + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, standard.T @ (chance - truth) + PENALTY * weights)
    weights *= scale
    weights[-1] -= mean @ weights
    np.save(LINKING_WEIGHTS, weights)
