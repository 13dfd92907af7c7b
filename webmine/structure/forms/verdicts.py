"""Variants as verdicts. The model only proposes one: it is verified when, and only when, a rule bears it out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence.loops import pair_keys
from webmine.structure.forms.variants import VARIANT, Variant, Variants
from webmine.verdicts import Verdicts
from webmine.verdicts.support import Quoted
from webmine.verdicts.verdicts import INFERRED, VERIFIED


def with_variants(evidence: Evidence, verdicts: Verdicts, variants: Variants, focus: Sequence[str] | None) -> Verdicts:
    """The verdicts with a blank row for each variant that is borne out, in place of any row on that pair."""
    pairs = variants.pairs[np.array([variant.score > 0 for variant in variants.found], bool)]
    if focus is not None:
        pairs = pairs[np.isin(pairs, evidence.inventory.find(focus)).any(axis=1)]
    stems = evidence.inventory.stems
    kept = verdicts.take(np.flatnonzero(~np.isin(pair_keys(stems[verdicts.pairs]), pair_keys(stems[pairs]))))
    blank = {name: np.zeros((len(pairs), *column.shape[1:]), column.dtype) for name, column in vars(kept).items()}
    return Verdicts(**{name: np.r_[vars(kept)[name], new] for name, new in (blank | {"pairs": pairs}).items()})


def overruled(verdicts: Verdicts, variants: Variants) -> Verdicts:
    rows, found = _borne_out(verdicts, variants)
    relation, score, chances = verdicts.relation.copy(), verdicts.score.copy(), verdicts.probabilities.copy()
    status = np.where((relation == VARIANT) & (verdicts.status == VERIFIED), INFERRED, verdicts.status)
    relation[rows], status[rows], score[rows] = VARIANT, VERIFIED, [variant.score for variant in found]
    chances[rows, VARIANT] = 0
    chances[rows, -1] += 1e-6  # The other relations share what is left, and with none that is "unconfirmed".
    chances[rows] *= ((1 - score[rows]) / chances[rows].sum(axis=1))[:, None]
    chances[rows, VARIANT] = score[rows]
    return replace(verdicts, probabilities=chances, relation=relation, score=score, status=status)


def rule_support(verdicts: Verdicts, variants: Variants) -> Quoted:
    """Each side of a variant in a sentence, under the name of its rule."""
    rows, found = _borne_out(verdicts, variants)
    quotes = [(row, v.rule, s) for row, v in zip(rows, found, strict=True) for s in dict.fromkeys(v[-2:])]
    owner, sentence = (np.array([quote[column] for quote in quotes], np.int64) for column in (0, 2))
    return Quoted(owner, ["rule"] * len(quotes), [rule for _, rule, _ in quotes], sentence)


def _borne_out(verdicts: Verdicts, variants: Variants) -> tuple[np.ndarray, list[Variant]]:
    borne = {key: v for key, v in zip(pair_keys(variants.pairs).tolist(), variants.found, strict=True) if v.score}
    keys = pair_keys(verdicts.pairs)
    rows = np.flatnonzero(np.isin(keys, np.array([*borne], np.int64)))
    return rows, [borne[key] for key in keys[rows].tolist()]
