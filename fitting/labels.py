"""Model-labelled pairs, for where WordNet has too few. They are candidates from a whole corpus, with no held-out term
and none from a test set."""

import csv
from pathlib import Path

import numpy as np

from webmine.evidence import Evidence


def labelled_pairs(evidence: Evidence, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Those of a table whose terms the Evidence has, and whether each is in the relation that the table is about."""
    with Path(__file__).with_name(f"{name}_pairs.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, dialect="excel-tab"))[1:]
    terms = evidence.inventory.find(phrase for row in rows for phrase in row[:2]).reshape(-1, 2)
    known = (terms >= 0).all(axis=1)
    return terms[known], np.array([label != "other" for *_, label in rows])[known]
