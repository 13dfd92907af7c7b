"""Fit the weights that tell a sense from a chance cluster, and print them.

    python -m fitting.senses run.db

senses.tsv holds model-labelled clusters of random phrases, each by its first few members. The sample in results/ leaves
those phrases out.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from fitting.logistic import fit, held_out_scores, print_weights
from webmine.evidence import Evidence
from webmine.session import Session
from webmine.session.evidence import load_evidence
from webmine.structure.meaning.clusters import Clusters
from webmine.structure.meaning.graph import graph_of
from webmine.structure.meaning.senses import clustered_pools, clusters_apart
from webmine.verdicts import findings, judge, propose
from webmine.verdicts.selection import DOUBT, FAINT

LABELS = Path(__file__).with_suffix(".tsv")
WEIGHT = 2  # of a label, against the penalty


def labelled(evidence: Evidence, pools: csr_array, cluster: np.ndarray) -> Iterator[tuple[int, tuple[int, bool]]]:
    """The cluster that has most of a row's members, with its term and label."""
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            term, *members = evidence.inventory.find([row["phrase"], *row["members"].split("; ")]).tolist()
            entries = np.arange(pools.indptr[term], pools.indptr[term + 1])
            found = cluster[entries[np.isin(pools.indices[entries], members)]].tolist()
            for number in {number for number in found if 2 * found.count(number) > len(members)}:
                yield number, (term, row["model_label"] == "right")


def print_fit(evidence: Evidence, pools: csr_array, clusters: Clusters) -> None:
    labels = dict(labelled(evidence, pools, clusters.of_member))
    apart, named = clusters_apart(evidence, pools, clusters)
    rows = np.flatnonzero(np.isin(apart, [*labels]))
    terms, right = map(np.array, zip(*(labels[number] for number in apart[rows].tolist()), strict=True))
    features, weight = np.column_stack([*named.values()])[rows], np.full(len(rows), WEIGHT)
    chosen = held_out_scores(features, right, weight, terms) > 0.5
    print(f"# Cross-validated: {right[chosen].sum()} of {chosen.sum()} right; {right.sum()} senses in {len(rows)}")
    print_weights(named, *fit(features, right, weight))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session")
    with Session(parser.parse_args().session) as session:
        evidence = load_evidence(session)
    verdicts = findings(evidence, judge(evidence, propose(evidence), least=FAINT, doubt=DOUBT), None)
    print_fit(evidence, *clustered_pools(evidence, graph_of(verdicts, len(evidence))))


if __name__ == "__main__":
    main()
