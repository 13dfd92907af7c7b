"""The logistic regression behind the few weights that are written in the source."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

PENALTY = 2
FOLDS = 6


def fit(features: np.ndarray, right: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-9
    scaled = np.c_[(features - mean) / spread, np.ones(len(features))]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, penalised = scaled @ weights, np.r_[weights[:-1], 0]
        value = weight @ (np.logaddexp(0, logits) - right * logits) + PENALTY * penalised @ penalised
        return value, scaled.T @ (weight * (expit(logits) - right)) + 2 * PENALTY * penalised

    *weights, bias = minimize(loss, np.zeros(scaled.shape[1]), jac=True, method="L-BFGS-B").x
    return weights / spread, bias - weights @ (mean / spread)


def held_out_scores(features: np.ndarray, right: np.ndarray, weight: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each row's score by a fit that saw no row of its group."""
    fold, scores = np.unique(group, return_inverse=True)[1] % FOLDS, np.zeros(len(group))
    for held in (fold == number for number in range(FOLDS)):
        weights, bias = fit(features[~held], right[~held], weight[~held])
        scores[held] = expit(features[held] @ weights + bias)
    return scores


def print_weights(names: Iterable[str], weights: np.ndarray, bias: float, prefix: str = "") -> None:
    print(f"{prefix}BIAS = {bias:.2f}\n{prefix}WEIGHTS = {{")
    print(*(f'    "{name}": {value:.2f},' for name, value in zip(names, weights, strict=True)), "}", sep="\n")
