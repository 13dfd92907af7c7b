"""A small neural network over a pair's features, whose weights are a data file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from webmine.records import RELATIONS, converse

WEIGHTS = Path(__file__).with_name("weights")
FIRST_WEIGHTS, SECOND_WEIGHTS = WEIGHTS / "first.npz", WEIGHTS / "second.npz"
# The outputs are a logit for each relation, then one for similarity. These are the same outputs for the pair reversed.
REVERSED = [*(RELATIONS.index(converse(relation)) for relation in RELATIONS), len(RELATIONS)]


@dataclass
class Model:
    """Runs on both orders of a pair and takes the mean, so that the order cannot matter."""

    shared: np.ndarray
    forward: np.ndarray
    backward: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def layers(self, shared: np.ndarray, forward: np.ndarray, backward: np.ndarray) -> list[np.ndarray]:
        """The two hidden layers, with the pairs and then their reverses as rows, and the logits."""
        # Sums and differences give both orders for the price of one.
        even = shared @ self.shared + (forward + backward) @ ((self.forward + self.backward) / 2) + self.first_bias
        odd = (forward - backward) @ ((self.forward - self.backward) / 2)
        first = np.maximum(np.concatenate([even + odd, even - odd]), 0)
        second = np.maximum(first @ self.second + self.second_bias, 0)
        ahead, reverse = np.split(second @ self.output + self.output_bias, 2)
        return [first, second, (ahead + reverse[:, REVERSED]) / 2]

    def __call__(self, shared: np.ndarray, forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
        """For each pair, the probability of each relation and then the similarity."""
        return squash(self.layers(shared, forward, backward)[-1])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))


def squash(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits[:, :-1] - logits[:, :-1].max(axis=1, keepdims=True))
    return np.column_stack([odds / odds.sum(axis=1, keepdims=True), (1 + np.tanh(logits[:, -1] / 2)) / 2])


@cache
def load_model(path: Path) -> Model:
    with np.load(path) as weights:
        return Model(**weights)
