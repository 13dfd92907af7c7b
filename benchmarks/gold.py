"""Public test sets, and how a scorer of pairs does on them. Designs are chosen on `validation`, never on the rest."""

import csv
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata, spearmanr


def average_precision(scores: np.ndarray, truth: np.ndarray) -> float:
    """Tied scores share the precision at the end of their run, so no order is favoured."""
    ordered, true = np.sort(-scores), np.sort(-scores[truth > 0])
    return float(np.mean(np.searchsorted(true, true, "right") / np.searchsorted(ordered, true, "right")))


def roc_auc(scores: np.ndarray, truth: np.ndarray) -> float:
    positives = int(truth.sum())
    return float((rankdata(scores)[truth > 0].mean() - (positives + 1) / 2) / (len(truth) - positives))


def spearman(scores: np.ndarray, truth: np.ndarray) -> float:
    return float(spearmanr(scores, truth).statistic)


def broader(verdict) -> float:
    return verdict.p_broader


def opposed(verdict) -> float:
    return verdict.p_opposite / ((verdict.p_opposite + verdict.p_equivalent) or 1)


def similar(verdict) -> float:
    return verdict.similarity


class Task(NamedTuple):
    file: str
    measure: Callable[[np.ndarray, np.ndarray], float]
    truth: Callable[[Mapping[str, str]], float]
    score: Callable[..., float]  # of a row that `verify` gives
    target: float

    def rows(self, folder: Path, *, validation: bool) -> tuple[list[tuple[str, str]], np.ndarray]:
        """Where a set has no folds, every fifth row is for validation."""
        with (folder / self.file).open(encoding="utf-8", newline="") as file:
            table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            rows = [row for row in table if row.get("sample", "ppdb") == "ppdb"]
        if "fold" in rows[0]:
            rows = [row for row in rows if row["fold"] == ("val" if validation else "test")]
        else:
            rows = [row for number, row in enumerate(rows) if (number % 5 == 0) == validation]
        return [tuple(row.values())[:2] for row in rows], np.array([self.truth(row) for row in rows], float)

    def result(self, scores: Sequence[float], truth: np.ndarray) -> float:
        return self.measure(np.array(scores, float), truth)


TASKS = {
    "BLESS, average precision": Task("hyp_bless.tsv", average_precision, lambda r: r["label"] == "True", broader, 0.76),
    "EVALution, average precision": Task(
        "hyp_eval.tsv", average_precision, lambda r: r["label"] == "True", broader, 0.5
    ),
    "WBLESS, average precision": Task(
        "hyp_wbless.tsv", average_precision, lambda r: r["label"] == "True", broader, 0.96
    ),
    "Antonyms against synonyms, ROC AUC": Task("antsyn.tsv", roc_auc, lambda r: r["label"] == "antonym", opposed, 0.85),
    "SimLex-999, Spearman": Task("simlex999.tsv", spearman, lambda r: float(r["score"]), similar, 0.56),
    "PPDB 2.0 ratings, Spearman": Task("para_ppdb2_human.tsv", spearman, lambda r: float(r["score"]), similar, 0.5),
}
