"""Gradient boosting for the verdict model's forest, on the network's own loss and both orders of each pair."""

from itertools import cycle, islice

import numpy as np

from fitting.examples import Examples
from fitting.training import SIMILARITY_WEIGHTS
from fitting.wordnet import BROADER, EQUIVALENT, OPPOSITE, SIBLING, SIMILARITY, UNCONFIRMED, VARIANT
from webmine.evidence.loops import compiled
from webmine.verdicts.forest import Forest, reversed_columns
from webmine.verdicts.model import REVERSED

BINS = 24
# The outputs that trees are grown for, in turn. A tree for `broader` serves `narrower` on the reversed pair.
TURNS = (UNCONFIRMED, EQUIVALENT, BROADER, SIBLING, OPPOSITE, SIMILARITY, EQUIVALENT, BROADER, SIBLING, VARIANT)


def boost(
    examples: Examples,
    *,
    trees: int = 1_500,
    depth: int = 5,
    rate: float = 0.12,
    ridge: float = 20,
    features_tried: int = 80,
    rows_tried: int = 20_000,
) -> Forest:
    random, size = np.random.default_rng(0), len(examples.weight)
    turned = reversed_columns(examples.shared.shape[1], examples.forward.shape[1])
    thresholds, bins = _binned(examples, turned, random)
    targets, logits, grown = examples.targets.T.copy(), np.zeros((len(REVERSED), size), np.float32), []
    odds, graded = np.ones_like(logits), examples.weight * (examples.targets[:, :-1] @ SIMILARITY_WEIGHTS)
    for output in islice(cycle(TURNS), trees):
        both = [output, REVERSED[output]]
        whole, weight = (odds[-1] + 1, graded) if output == SIMILARITY else (odds[:-1].sum(axis=0), examples.weight)
        chances = odds[both] / whole
        slopes, curves = (chances - targets[both]) * weight, chances * (1 - chances) * weight

        # Splits are sought on a sample that favours the examples with most to teach.
        merit = (np.abs(slopes) + curves).sum(axis=0)
        merit = np.minimum(merit * (rows_tried / merit.sum()), 1)
        rows = np.flatnonzero(random.random(size, np.float32) < merit)
        tried = random.permutation(len(bins))[:features_tried]
        sample = np.array([np.r_[bins[column][rows], bins[turned[column]][rows]] for column in tried]).T.copy()
        moments = ((part[:, rows] / merit[rows]).ravel() for part in (slopes, curves))
        places, cuts = _splits(sample, *moments, depth, ridge)

        columns = tried[places]
        leaf = np.array([_leaves_of(bins[asked], cuts) for asked in (columns, turned[columns])])
        slope, curve = (np.bincount(leaf.ravel(), part.ravel(), 1 << depth) for part in (slopes, curves))
        leaves = (-rate * slope / (curve + ridge)).astype(np.float32)
        for number, reached in zip(both, leaf, strict=True):
            logits[number] += leaves[reached]
        odds[both] = np.exp(logits[both])
        grown.append((output, columns, thresholds[columns, cuts], leaves))
    return Forest(*map(np.array, zip(*grown, strict=True)))


def _binned(examples: Examples, turned: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For each feature, the thresholds that may be tried, and how many of them each example passes."""
    columns = [column for part in examples[:3] for column in part.T.copy()]
    related = 1.2 - examples.targets[:, UNCONFIRMED].astype(float)
    rows = random.choice(len(related), 20_000, p=related / related.sum())
    levels = (1 - np.cos(np.linspace(0, np.pi, BINS + 1)[1:-1])) / 2  # closer together in the tails
    thresholds = np.empty((len(columns), BINS - 1), np.float32)
    for number, other in enumerate(turned):
        values = np.sort(np.r_[columns[number][rows], columns[other][rows]].astype(np.float32))
        # Many features are mostly at their least. A threshold lies midway, where rounding cannot cross it.
        above = np.r_[values[values > values[0]], values[-1]]
        upper = above[(np.r_[0, levels[1:]] * len(above)).astype(int)]
        thresholds[number] = (upper + values[np.maximum(np.searchsorted(values, upper) - 1, 0)]) / 2
    bins = [np.searchsorted(*pair).astype(np.uint8) for pair in zip(thresholds, columns, strict=True)]
    return thresholds, np.array(bins)


def _splits(bins: np.ndarray, slopes: np.ndarray, curves: np.ndarray, depth: int, ridge: float) -> np.ndarray:
    """For each level, the column of `bins` and then the cut that lower the loss most."""
    leaf, chosen = np.zeros(len(bins), np.int64), []
    for level in range(depth):
        below = _histograms(bins, leaf, 1 << level, slopes, curves).cumsum(axis=2)
        gains = sum(side[..., 0] ** 2 / (side[..., 1] + ridge) for side in (below, below[:, :, -1:] - below))
        place, cut = divmod(gains.sum(axis=0)[:, :-1].argmax(), BINS - 1)
        leaf = 2 * leaf + (bins[:, place] > cut)
        chosen.append((place, cut))
    return np.array(chosen).T


def _leaves_of(bins: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    leaf = np.zeros(bins.shape[1], np.uint8)
    for row, cut in zip(bins, cuts.tolist(), strict=True):
        leaf = 2 * leaf + (row > cut)
    return leaf


@compiled
def _histograms(bins: np.ndarray, leaf: np.ndarray, leaves: int, slopes: np.ndarray, curves: np.ndarray) -> np.ndarray:
    sums = np.zeros((leaves, bins.shape[1], BINS, 2), np.float32)
    for row in range(len(bins)):
        own, slope, curve = sums[leaf[row]], slopes[row], curves[row]
        for column in range(bins.shape[1]):
            own[column, bins[row, column], 0] += slope
            own[column, bins[row, column], 1] += curve
    return sums
