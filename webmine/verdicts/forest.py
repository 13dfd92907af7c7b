"""Boosted decision trees over a pair's features. They err in other places than a network does."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from webmine.evidence.loops import compiled
from webmine.verdicts.model import REVERSED, WEIGHTS, squash

FOREST_WEIGHTS = WEIGHTS / "forest.npz"


@dataclass
class Forest:
    """A tree asks one question at each level, whatever the earlier answers, so the answers spell a leaf's number."""

    outputs: np.ndarray  # the logit that each tree adds to
    columns: np.ndarray  # tree × level: the feature that is asked about
    thresholds: np.ndarray
    leaves: np.ndarray  # tree × leaf

    def __call__(self, shared: np.ndarray, forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
        """The same outputs as a `Model`. Both orders of a pair add to them, so that the order cannot matter."""
        features = np.ascontiguousarray(np.concatenate([shared, forward, backward], axis=1).T, np.float32)
        turned = reversed_columns(shared.shape[1], forward.shape[1])[self.columns]
        logits = np.zeros((2, len(REVERSED), len(shared)), np.float32)
        for sums, columns in zip(logits, (self.columns, turned), strict=True):
            _add_leaves(features, self.outputs, columns, self.thresholds, self.leaves, sums)
        return squash((logits[0] + logits[1, REVERSED]).T)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))


def reversed_columns(shared: int, directed: int) -> np.ndarray:
    """Where each feature lies once the pair is turned round."""
    return np.r_[:shared, shared + directed : shared + 2 * directed, shared : shared + directed]


@cache
def load_forest(path: Path) -> Forest:
    with np.load(path) as weights:
        return Forest(**weights)


@compiled
def _add_leaves(
    features: np.ndarray,
    outputs: np.ndarray,
    columns: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    logits: np.ndarray,
) -> None:
    leaf = np.empty(features.shape[1], np.uint32)
    for tree in range(len(columns)):
        leaf[:] = 0
        for level in range(columns.shape[1]):
            values, threshold = features[columns[tree, level]], thresholds[tree, level]
            for pair in range(len(leaf)):
                leaf[pair] = 2 * leaf[pair] + (values[pair] > threshold)
        sums, added = logits[outputs[tree]], leaves[tree]
        for pair in range(len(leaf)):
            sums[pair] += added[leaf[pair]]
