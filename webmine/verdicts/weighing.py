"""The model's two passes: a first verdict from a pair's own features, and a second that also reads the first verdicts
on the pairs around it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.loops import distinct, in_blocks, keyed_pairs, pair_keys
from webmine.progress import Progress, silent
from webmine.records import RELATIONS
from webmine.verdicts.candidates import candidates_about, well_seen
from webmine.verdicts.consensus import Consensus
from webmine.verdicts.features import Features
from webmine.verdicts.forest import FOREST_WEIGHTS, load_forest
from webmine.verdicts.linking import Linking, linking_terms
from webmine.verdicts.model import FIRST_WEIGHTS, REVERSED, SECOND_WEIGHTS, Model, load_model

EQUIVALENT, OPPOSITE, UNCONFIRMED = map(RELATIONS.index, ("equivalent", "opposite", "unconfirmed"))
SHARES = 0.15, 0.5, 0.35  # of a verdict: the first network, the second, and the forest
_BLOCK = 1_024


def weigh(evidence: Evidence, pairs: np.ndarray, doubt: float, progress: Progress = silent) -> np.ndarray:
    """The model's outputs for each pair. A pair gets its second verdict if some relation's first chance is at least
    `doubt`, so all do with 0, and none with more than 1."""
    keys = pair_keys(pairs)
    asked = distinct(keys)
    around = pair_keys(surroundings(evidence, pairs)) if doubt <= 1 else asked[:0]
    every = distinct(np.r_[asked, around])
    ordered, rows = keyed_pairs(every), np.searchsorted(every, asked)
    features = Features(evidence, ordered)
    outputs = first_pass(features, load_model(FIRST_WEIGHTS), ordered, progress)

    if len(likely := rows[outputs[rows, :UNCONFIRMED].max(axis=1) >= doubt]):
        consensus = Consensus(len(evidence), keyed_pairs(around), outputs[np.searchsorted(every, around)])
        second, forest = load_model(SECOND_WEIGHTS), load_forest(FOREST_WEIGHTS)

        def reconsider(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            known = consensus.added_to(features(a, b), a, b)
            return np.stack([second(*known), forest(*known)], axis=1)

        again = _by_blocks(reconsider, ordered[likely], partial(progress, "Judging pairs again"))
        outputs[likely] = blend(outputs[likely], again[:, 0], again[:, 1])
    if len(linked := rows[linking_terms(evidence)[ordered[rows]].any(axis=1)]):
        _set_equivalence(outputs, linked, _by_blocks(Linking(features), ordered[linked], partial(silent, "")))

    outputs = outputs[np.searchsorted(every, keys)]
    turned = np.flatnonzero(pairs[:, 0] > pairs[:, 1])
    outputs[turned] = outputs[turned][:, REVERSED]
    return outputs


def blend(*outputs: np.ndarray) -> np.ndarray:
    """The three err apart, so their mean beats each."""
    return np.average(outputs, axis=0, weights=SHARES)


def surroundings(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    """The candidates that share a term with one of the pairs."""
    about = np.bincount(pairs.ravel(), minlength=len(evidence)) > 0
    return candidates_about(evidence, about, well_seen(evidence, None))


def first_pass(features: Features, model: Model, pairs: np.ndarray, progress: Progress = silent) -> np.ndarray:
    if not len(pairs):
        return np.zeros((0, len(REVERSED)), np.float32)
    return _by_blocks(lambda a, b: model(*features(a, b)), pairs, partial(progress, "Judging pairs"))


def _by_blocks(
    score: Callable[[np.ndarray, np.ndarray], np.ndarray], pairs: np.ndarray, report: Callable[[int, int], None]
) -> np.ndarray:
    done = [0]

    def block(start: int, end: int) -> np.ndarray:
        scores = score(*pairs[start:end].T)
        done[0] += end - start
        report(done[0], len(pairs))
        return scores

    return np.concatenate(in_blocks(block, len(pairs), _BLOCK), dtype=np.float32)


def _set_equivalence(outputs: np.ndarray, rows: np.ndarray, equivalence: np.ndarray) -> None:
    """Signs of contrast still count against it, and the other relations share what is left."""
    equivalence = equivalence * (1 - outputs[rows, OPPOSITE])
    outputs[rows, :-1] *= ((1 - equivalence) / np.maximum(1 - outputs[rows, EQUIVALENT], 1e-6))[:, None]
    outputs[rows, EQUIVALENT] = equivalence
