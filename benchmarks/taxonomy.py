"""Draw random edges, paths, classes and senses to be labelled, and count the labels. Saves results/taxonomy.md.

python benchmarks/taxonomy.py --draw run.db   writes results/taxonomy_sample.tsv, with `right` left to fill in
python benchmarks/taxonomy.py                 counts its labels
"""

import argparse
import csv
import random
from collections.abc import Iterator
from pathlib import Path

import networkx as nx

import webmine
from webmine.session import Session, lookup, meaning

RESULTS = Path(__file__).parent.parent / "results"
SAMPLE = RESULTS / "taxonomy_sample.tsv"
FITTED = RESULTS.parent / "fitting" / "senses.tsv"
SIZE, SHOWN = 50, 5
CRITERIA = {
    "edge": "The first is a kind or an instance of the second.",
    "path": "Two edges in a row: the first phrase is a kind or an instance of the last.",
    "class": f"The name is true of all of {SHOWN} random members, or of all if there are fewer.",
    "senses": "A phrase's first two senses are different meanings of it, not one meaning divided.",
}


def draw(path: Path) -> Iterator[tuple[str, int, str]]:
    """Each item's kind, how many of that kind there are, and its text."""
    chance, graph = random.Random(0), webmine.tree(path)
    if not nx.is_directed_acyclic_graph(graph) or len(nx.transitive_reduction(graph).edges) < len(graph.edges):
        raise SystemExit("The taxonomy has a cycle or an implied edge.")
    edges = sorted(edge[::-1] for edge in graph.edges)
    paths = [(*edge, top) for edge in edges for top in sorted(graph.pred[edge[1]])]
    for kind, chains in ("edge", edges), ("path", paths):
        yield from ((kind, len(chains), " < ".join(chain)) for chain in chance.sample(chains, SIZE))
    with Session(path) as session:
        classes = session.db.execute("SELECT id, name FROM class_names").fetchall()
        for number, name in chance.sample(classes, SIZE):
            members = [key for (key,) in session.db.execute("SELECT member FROM classes WHERE class = ?", [number])]
            yield "class", len(classes), f"{name}: {', '.join(chance.sample(members, min(SHOWN, len(members))))}"
        ambiguous = session.db.execute("SELECT DISTINCT phrase FROM sense_marks WHERE sense > 1").fetchall()
        fitted = {line.split("\t")[0] for line in FITTED.read_text(encoding="utf-8").splitlines()}
        for (key,) in chance.sample([row for row in ambiguous if row[0] not in fitted], SIZE):
            senses = meaning.senses_of(session, lookup.resolve(session, key))[:2]
            listed = (", ".join(pair.alternative for pair in sense.alternations[:SHOWN]) for sense in senses)
            yield "senses", len(ambiguous), f"{key}: {' | '.join(listed)}"


def report() -> str:
    with SAMPLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, dialect="excel-tab"))
    if any(row["right"] not in ("yes", "no") for row in rows):
        raise SystemExit(f"Label every row of {SAMPLE} with yes or no.")
    lines = [
        "# Samples of the taxonomy, classes and senses",
        "",
        "`python benchmarks/taxonomy.py --draw SESSION` draws [taxonomy_sample.tsv](taxonomy_sample.tsv) at random,",
        "after checking that the taxonomy has no cycle and no implied edge. The sample is model-labelled. With samples",
        "of this size, a share may be off by 14 points.",
        "",
        "| Kind | In the session | Right | What counts as right |",
        "|---|--:|--:|---|",
    ]
    for kind, criterion in CRITERIA.items():
        drawn = [row for row in rows if row["kind"] == kind]
        right = sum(row["right"] == "yes" for row in drawn)
        lines.append(f"| {kind} | {int(drawn[0]['of']):,} | {right} of {len(drawn)} | {criterion} |")
    return "\n".join([*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draw", type=Path, metavar="SESSION")
    if session := parser.parse_args().draw:
        rows = [("kind", "of", "item", "right"), *((*row, "") for row in draw(session))]
        with SAMPLE.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, dialect="excel-tab", lineterminator="\n").writerows(rows)
    else:
        (RESULTS / "taxonomy.md").write_text(text := report(), encoding="utf-8")
        print(text)


if __name__ == "__main__":
    main()
