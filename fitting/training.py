"""Gradient descent for the verdict model: Adam with weight decay, dropout on the features, and averaged weights."""

from dataclasses import replace

import numpy as np

from fitting.examples import Examples
from webmine.verdicts.forest import Forest
from webmine.verdicts.model import REVERSED, Model, squash

BATCH = 512
TERM_FEATURES = (
    60  # The first directed features describe one term, and are dropped more, lest terms be learnt by heart.
)
# People ask how similar two phrases are when they seem related, so that output is fitted mostly on related pairs.
SIMILARITY_WEIGHTS = np.array([2, 1, 1, 1, 1, 6, 0.15], np.float32)  # by relation


def train(
    examples: Examples,
    *,
    hidden: tuple[int, int] = (256, 64),
    epochs: int = 6,
    rate: float = 2e-3,
    decay: float = 0.5,
    dropout: float = 0.1,
    term_dropout: float = 0.25,
    seed: int = 0,
) -> Model:
    random = np.random.default_rng(seed)
    sample = examples.take(random.integers(len(examples.weight), size=50_000))
    columns = sample.shared.astype(np.float32), np.r_[sample.forward, sample.backward].astype(np.float32)
    (shared_mean, shared_scale), (mean, scale) = (
        (part.mean(axis=0), 1 / (part.std(axis=0) + 0.05)) for part in columns
    )

    def start(rows: int, width: int, inputs: int) -> np.ndarray:
        return random.standard_normal((rows, width), np.float32) * np.float32(inputs**-0.5)

    (first, second), inputs, outputs = hidden, len(shared_mean) + 2 * len(mean), len(REVERSED)
    model = Model(
        *(start(len(part), first, inputs) for part in (shared_mean, mean, mean)),
        np.zeros(first, np.float32),
        start(first, second, first),
        np.zeros(second, np.float32),
        start(second, outputs, second),
        np.zeros(outputs, np.float32),
    )
    weights = list(vars(model).values())
    speeds, sizes = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = epochs * (len(examples.weight) // BATCH)
    order = np.concatenate([random.permutation(len(examples.weight)) for _ in range(epochs)])
    dropped = np.full(len(shared_mean) + len(mean), dropout, np.float32)
    dropped[len(shared_mean) :][:TERM_FEATURES] = term_dropout
    masks = (random.random((64 * BATCH, len(dropped))) >= dropped) / (1 - dropped)
    for step in range(steps):
        batch = examples.take(order[step * BATCH : (step + 1) * BATCH])
        at = random.integers(len(masks) - BATCH)
        keep = np.split(masks[at : at + BATCH], [len(shared_mean), len(shared_mean) + len(mean)], axis=1)
        features = [
            (batch.shared - shared_mean) * shared_scale * keep[0],
            (batch.forward - mean) * scale * keep[1],
            (batch.backward - mean) * scale * keep[1],
        ]
        pace = np.float32(rate * min(step / 200 + 0.01, 1 - step / steps))
        for weight, speed, size, slope in zip(weights, speeds, sizes, gradients(model, features, batch), strict=True):
            speed += 0.1 * (slope - speed)
            size += max(0.002, 1 / (step + 1)) * (slope**2 - size)
            weight -= pace * (speed / (np.sqrt(size) + 1e-8) + decay * weight * (weight.ndim > 1))

    # Fold the standardisation into the first layer.
    scaled = model.shared * shared_scale[:, None], model.forward * scale[:, None], model.backward * scale[:, None]
    bias = model.first_bias - shared_mean @ scaled[0] - mean @ (scaled[1] + scaled[2])
    return replace(model, shared=scaled[0], forward=scaled[1], backward=scaled[2], first_bias=bias)


def predict(model: Model | Forest, examples: Examples) -> np.ndarray:
    blocks = np.array_split(np.arange(len(examples.weight)), len(examples.weight) // 8_192 + 1)
    return np.concatenate([model(*(part[rows].astype(np.float32) for part in examples[:3])) for rows in blocks])


def gradients(model: Model, features: list[np.ndarray], batch: Examples) -> list[np.ndarray]:
    """Of the weighted cross-entropy, for each of the model's arrays in order."""
    shared, forward, backward = features
    first, second, logits = model.layers(shared, forward, backward)
    error = (squash(logits) - batch.targets) * (batch.weight / (2 * len(logits)))[:, None]
    error[:, -1] *= batch.targets[:, :-1] @ SIMILARITY_WEIGHTS
    at_output = np.r_[error, error[:, REVERSED]]
    at_second = at_output @ model.output.T * (second > 0)
    at_first = at_second @ model.second.T * (first > 0)
    ahead, reverse = np.split(at_first, 2)
    even, odd = (forward + backward).T @ (ahead + reverse) / 2, (forward - backward).T @ (ahead - reverse) / 2
    return [
        shared.T @ (ahead + reverse),
        even + odd,
        even - odd,
        at_first.sum(axis=0),
        first.T @ at_second,
        at_second.sum(axis=0),
        second.T @ at_output,
        at_output.sum(axis=0),
    ]
