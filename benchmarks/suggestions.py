"""Score the first replacement that `suggest` offers. Saves results/suggestions.md.

python benchmarks/suggestions.py run.db

The sentences and their labels are in results/suggestions_sample.tsv. Replacements with no label yet are listed, and
count as wrong. `--fit` prints weights fitted to the separate sentences of benchmarks/suggestions_tuning.tsv.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from webmine.gather.suggesting import ask_about_fit
from webmine.session import Session
from webmine.sources import DEFAULT_OPTIONS
from webmine.structure.ranking.marked import Marked, split_marked
from webmine.structure.ranking.substitutes import WEIGHTS, Substitution
from webmine.structure.ranking.terms import Terms
from webmine.text import join_tokens

RESULTS = Path(__file__).parent.parent / "results"
TUNING = Path(__file__).with_name("suggestions_tuning.tsv")
PENALTY, FOLDS = 1.0, 5


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


def substitution(terms: Terms, sentence: str, *, ask: bool = True) -> Substitution | None:
    marked = Marked(*split_marked(sentence), terms.inventory.vocabulary, terms.language)
    if (target := terms.find(marked.phrase)) is None:
        return None
    found = Substitution(terms, marked, target)
    if ask:
        ask_about_fit(found, None, DEFAULT_OPTIONS)
    return found


def first(found: Substitution | None) -> str:
    return found.suggestions(1)[0].replacement.lower() if found and len(found.candidates) else ""


def first_equivalent(found: Substitution | None) -> str:
    """The phrase's surest equivalent, which knows nothing of the sentence but the inflection that it needs."""
    if not found or not len(found.candidates):
        return ""
    return join_tokens(found.wordings[int(found.features["equivalence"].argmax())])


def report(terms: Terms) -> str:
    rows, lines = read(RESULTS / "suggestions_sample.tsv"), []
    answers: dict[str, list[str]] = {}
    for row in rows:
        found, alone = substitution(terms, row["sentence"]), f"[{split_marked(row['sentence'])[1]}]"
        for name, answer in {
            "`suggest`": first(found),
            "`suggest --max-queries 0`, from the session alone": first(substitution(terms, row["sentence"], ask=False)),
            "Context-free: the surest equivalent, inflected": first_equivalent(found),
            "Context-free: `suggest` on the bracketed phrase alone": first(substitution(terms, alone)),
        }.items():
            answers.setdefault(name, []).append(answer)
    ambiguous, unlabelled = np.array([row["ambiguous"] == "yes" for row in rows]), 0
    for row, given in zip(rows, zip(*answers.values(), strict=True), strict=True):
        if new := sorted({*given} - {"", *row["right"].split("; "), *row["wrong"].split("; ")}):
            print("No label:", row["sentence"], "; ".join(new), sep="\t")
            unlabelled += len(new)
    for name, given in answers.items():
        right = np.array(
            [bool(text) and text in row["right"].split("; ") for row, text in zip(rows, given, strict=True)]
        )
        lines.append(
            f"| {name} | {right.mean():.0%} | {right[ambiguous].mean():.0%} | {right[~ambiguous].mean():.0%} |"
        )
    table = "\n".join(lines)
    return f"""# Replacements that fit a sentence

`python benchmarks/suggestions.py SESSION`, on a mined session with {len(terms.seen):,} terms and its index at hand.

The {len(rows)} sentences of [suggestions_sample.tsv](suggestions_sample.tsv) are model-written, and none was used to
fit weights. The replacements are model-labelled. One is right if the sentence stays grammatical and natural and keeps
its meaning; a vaguer or narrower word is wrong. Answers with no label, counted as wrong: {unlabelled}.

| First replacement | Right, of all | Of {ambiguous.sum()} ambiguous words | Of the {(~ambiguous).sum()} others |
|---|--:|--:|--:|
{table}

The targets are 70% of all, and on ambiguous words 1.5 times the better context-free share.
"""


def tuning_cases(terms: Terms, names: list[str]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each sentence's candidates as rows of features, and which of them are right."""
    cases = []
    for row in read(TUNING):
        if found := substitution(terms, row["sentence"]):
            stems, gold = terms.inventory.stems, terms.inventory.find(row["right"].split("; "))
            features = [found.features.get(name, np.zeros(len(found.candidates))) for name in names]
            cases.append((np.column_stack(features), np.isin(stems[found.candidates], stems[gold[gold >= 0]])))
    return cases


def fit(cases: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Weights that make some right candidate likely, and in equal measure each of them."""
    spread = np.concatenate([x - x.mean(axis=0) for x, _ in cases]).std(axis=0) + 1e-9
    scaled = [(x / spread, right) for x, right in cases if right.any()]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for x, right in scaled:
            logs = log_softmax(x @ weights)
            total -= (np.logaddexp.reduce(logs[right]) + logs[right].mean()) / 2
            slope += np.exp(logs) @ x - (softmax(logs[right]) + 1 / right.sum()) / 2 @ x[right]
        return total, slope

    return minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x / spread


def cross_validate(cases: list[tuple[np.ndarray, np.ndarray]]) -> float:
    weights = [fit([case for n, case in enumerate(cases) if n % FOLDS != fold]) for fold in range(FOLDS)]
    return float(np.mean([right[(x @ weights[n % FOLDS]).argmax()] for n, (x, right) in enumerate(cases)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session", type=Path, help="a mined session whose index is still in place")
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    with Session(given.session) as session:
        terms = Terms(session)
        if given.fit:
            cases = tuning_cases(terms, [*WEIGHTS])
            print("WEIGHTS =", dict(zip(WEIGHTS, fit(cases).round(2).tolist(), strict=True)))
            print(f"First replacement right, cross-validated: {cross_validate(cases):.0%}")
        else:
            (RESULTS / "suggestions.md").write_text(text := report(terms), encoding="utf-8")
            print(text)


if __name__ == "__main__":
    main()
